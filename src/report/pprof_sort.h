#ifndef REPORT_PPROF_SORT_H
#define REPORT_PPROF_SORT_H

#include "report/pprof_data.h"

enum { PPROF_ROWS_AHEAD = 12 };

/* The names of sorted rows are scattered over memory, so a walk asks for them early. */
static inline void pprof_fetch_ahead(const pprof_rows *rows, size_t row) {
    const char *name = (const char *)rows->items[MIN(row + PPROF_ROWS_AHEAD, rows->count - 1)].name;
    __builtin_prefetch(name);
    __builtin_prefetch(name + 48);
}

/* Sorts data->timers. In either direction ties go by name, or stay as they are if `keeps_ties`. */
void pprof_sort(struct pprof_data *data, enum pprof_order order, bool keeps_ties);

#endif
