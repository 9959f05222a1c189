#include "analysis/memory/numbered_labels.h"

struct group {
    uint32_t members;
    uint32_t kept_at; /* its place in the list, or NONE */
};

static struct text pattern_of(const struct run *run, const struct run_memory_point *point, char_vec *buffer) {
    const struct text label = run_text(run, point->all.source.label);
    struct spans spans;
    find_numbers(label, &spans);
    return spans.count > 0 ? replace_numbers(label, spans.at, spans.count, text_of("#"), buffer)
                           : text_of("");
}

/* The padding of a number does not tell labels apart, but a name reads better with one blank of it. */
static struct text name_of(const struct run *run, const struct run_memory_point *point, char_vec *buffer) {
    const struct text label = run_text(run, point->all.source.label);
    struct spans spans;
    find_numbers(label, &spans);
    for (uint32_t i = 0; i < spans.count; i++)
        spans.at[i].padding += spans.at[i].padding < spans.at[i].start;
    return replace_numbers(label, spans.at, spans.count, text_of("#"), buffer);
}

void memory_fold_numbered_labels(const struct run *run, point_vec *rows, candidate_vec *list,
                                 struct arena *storage) {
    SCOPED_MAP struct map group_index = {0};
    SCOPED_VEC VEC(struct group) groups = {0};
    SCOPED_VEC index_vec group_of = {0};
    SCOPED_VEC char_vec buffer = {0};
    for (size_t i = 0; i < list->count; i++) {
        const struct text pattern = pattern_of(run, &rows->items[list->items[i].item], &buffer);
        VEC_PUSH(group_of, map_number(&group_index, hash_bytes(pattern.start, pattern.length), groups.count));
        if (VEC_LAST(group_of) == groups.count)
            VEC_PUSH(groups, {0, NONE});
        groups.items[VEC_LAST(group_of)].members += pattern.length > 0;
    }
    uint32_t kept = 0;
    for (size_t i = 0; i < group_of.count; i++) {
        struct group *group = &groups.items[group_of.items[i]];
        struct candidate row = list->items[i];
        if (group->kept_at != NONE) {
            struct candidate *first = &list->items[group->kept_at];
            run_memory_point_add(&rows->items[first->item], &rows->items[row.item].all);
            first->weight = fmax(first->weight, row.weight);
            first->percent = fmax(first->percent, row.percent);
            continue;
        }
        if (group->members >= LONG_SERIES) {
            const struct text pattern = name_of(run, &rows->items[row.item], &buffer);
            row.name = name_new(storage, pattern.start, pattern.length, row.item);
            group->kept_at = kept;
        }
        list->items[kept++] = row;
    }
    list->count = kept;
}
