#include "report/pprof_sort.h"

#include <math.h>
#include <stdlib.h>

static double key_of(const struct tau_figures *figures, enum pprof_order order) {
    switch (order) {
    case PPROF_BY_SELF:
        return figures->self;
    case PPROF_BY_CALLS:
        return figures->calls;
    case PPROF_BY_CHILD_CALLS:
        return figures->child_calls;
    case PPROF_BY_SELF_PER_CALL:
        return figures->calls > 0 ? figures->self / figures->calls : -INFINITY;
    case PPROF_BY_TOTAL_PER_CALL:
        return figures->calls > 0 ? figures->total / figures->calls : -INFINITY;
    case PPROF_BY_DEVIATION:
        return figures->deviation;
    default:
        return figures->total;
    }
}

static int by_key(const void *a, const void *b) {
    const struct pprof_key *ours = a, *theirs = b;
    if (ours->value < theirs->value || ours->value > theirs->value)
        return ours->value < theirs->value ? -1 : 1;
    return ours->name ? name_order(ours->name, theirs->name)
                      : (ours->row > theirs->row) - (ours->row < theirs->row);
}

void pprof_sort(struct pprof_data *data, enum pprof_order order, bool keeps_ties) {
    const size_t count = data->timers.count;
    if (count == 0)
        return;
    VEC_RESIZE(data->keys, count);
    for (uint32_t i = 0; i < count; i++) {
        const struct pprof_row *row = &data->timers.items[i];
        const double value = key_of(&row->figures, order);
        data->keys.items[i] = (struct pprof_key){data->options->is_ascending ? value : -value,
                                                 keeps_ties ? NULL : row->name, i};
    }
    qsort(data->keys.items, count, sizeof *data->keys.items, by_key);
    VEC_RESIZE(data->sorted, count);
    for (size_t i = 0; i < count; i++)
        data->sorted.items[i] = data->timers.items[data->keys.items[i].row];
    const pprof_rows unsorted = data->timers;
    data->timers = data->sorted;
    data->sorted = unsorted;
}
