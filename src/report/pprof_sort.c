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

static uint64_t ordered_bits(double value) {
    const uint64_t sign = UINT64_C(1) << 63;
    uint64_t bits;
    value = value == 0 ? 0 : value; /* not minus zero */
    memcpy(&bits, &value, sizeof bits);
    return bits & sign ? ~bits : bits | sign;
}

/* A stable radix sort between `keys` and `spare`. Gives the one that has the result. */
static struct pprof_key *sort_by_value(struct pprof_key *keys, struct pprof_key *spare, size_t count) {
    uint64_t varying = 0;
    bool is_sorted = true;
    for (size_t i = 1; i < count; i++) {
        varying |= keys[i].value ^ keys[0].value;
        is_sorted &= keys[i - 1].value <= keys[i].value;
    }
    for (uint32_t shift = 0; shift < 64 && !is_sorted; shift += 8) {
        if ((uint8_t)(varying >> shift) == 0)
            continue;
        uint32_t next[256 + 1] = {0};
        for (size_t i = 0; i < count; i++)
            next[(uint8_t)(keys[i].value >> shift) + 1]++;
        for (size_t byte = 1; byte < 256; byte++)
            next[byte] += next[byte - 1];
        for (size_t i = 0; i < count; i++)
            spare[next[(uint8_t)(keys[i].value >> shift)]++] = keys[i];
        struct pprof_key *const sorted = spare;
        spare = keys;
        keys = sorted;
    }
    return keys;
}

static int by_name(const void *a, const void *b) {
    return name_order(((const struct pprof_row *)a)->name, ((const struct pprof_row *)b)->name);
}

void pprof_sort(struct pprof_data *data, enum pprof_order order, bool keeps_ties) {
    const size_t count = data->timers.count;
    if (count == 0)
        return;
    VEC_RESIZE(data->keys, 2 * count);
    for (size_t i = 0; i < count; i++) {
        const struct pprof_row *row = &data->timers.items[i];
        const double value = key_of(&row->figures, order);
        data->keys.items[i] =
            (struct pprof_key){ordered_bits(data->options->is_ascending ? value : -value), row};
    }
    const struct pprof_key *keys = sort_by_value(data->keys.items, data->keys.items + count, count);
    VEC_RESIZE(data->sorted, count);
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(keys[MIN(i + PPROF_ROWS_AHEAD, count - 1)].row);
        data->sorted.items[i] = *keys[i].row;
    }
    for (size_t first = 0, end = 0; first < count; first = end) {
        for (; end < count && keys[end].value == keys[first].value; end++)
            pprof_fetch_ahead(&data->sorted, end);
        if (!keeps_ties && end - first > 1)
            qsort(&data->sorted.items[first], end - first, sizeof *data->sorted.items, by_name);
    }
    const pprof_rows unsorted = data->timers;
    data->timers = data->sorted;
    data->sorted = unsorted;
}
