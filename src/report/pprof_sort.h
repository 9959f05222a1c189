#ifndef REPORT_PPROF_SORT_H
#define REPORT_PPROF_SORT_H

#include "report/pprof_data.h"

/* Sorts data->timers. In either direction ties go by name, or stay as they are if `keeps_ties`. */
void pprof_sort(struct pprof_data *data, enum pprof_order order, bool keeps_ties);

#endif
