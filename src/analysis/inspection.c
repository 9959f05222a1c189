#include "analysis/inspection.h"

struct inspector {
    const struct outline *outline;
    const struct run *source;
    index_vec members; /* the source's nodes that are outliers, or are set beside one */
    VEC(struct inspected_part) parts;
    struct map part_of; /* by the outline's node */
};

/* The member in which a rank was slow is not ordinary, even if its own time hides that. */
static uint32_t nearest_ordinary(const struct series *series, const struct series_outlier *outlier) {
    for (size_t gap = 1; gap < series->points.count; gap++) {
        const size_t sides[] = {outlier->point - gap, outlier->point + gap};
        for (size_t i = 0; i < COUNT_OF(sides); i++)
            if (sides[i] < series->points.count && !series->points.items[sides[i]].is_outlier &&
                (outlier->slow_rank == NONE || sides[i] != outlier->slow_point))
                return (uint32_t)sides[i];
    }
    return NONE;
}

/* One pass serves all outliers, since a series may have a million members. */
static void find_members(struct inspector *inspector, uint32_t node, const struct map *is_wanted) {
    const struct outline *outline = inspector->outline;
    for (uint32_t i = outline->nodes.items[node].source; i != NONE; i = outline->next_source.items[i]) {
        const struct run_node *member = &inspector->source->nodes.items[i];
        if (map_get(is_wanted, member->name) && outline->node_of.items[member->parent] != node)
            VEC_PUSH(inspector->members, i);
    }
}

static struct inspected_part *part_for(struct inspector *inspector, uint32_t node) {
    const uint32_t index = map_number(&inspector->part_of, node, inspector->parts.count);
    if (index == inspector->parts.count)
        VEC_PUSH(inspector->parts, {node});
    return &inspector->parts.items[index];
}

static void add_member(struct inspector *inspector, uint32_t name, bool is_ordinary) {
    const struct run_node *sources = inspector->source->nodes.items;
    const uint32_t *node_of = inspector->outline->node_of.items;
    SCOPED_VEC index_vec pending = {0};
    for (size_t i = 0; i < inspector->members.count; i++)
        if (sources[inspector->members.items[i]].name == name)
            VEC_PUSH(pending, inspector->members.items[i]);
    while (pending.count > 0) {
        const uint32_t parent = pending.items[--pending.count];
        for (uint32_t child = sources[parent].first_child; child != NONE;
             child = sources[child].next_sibling) {
            if (node_of[child] == node_of[parent]) /* it lies below --depth */
                continue;
            struct inspected_part *part = part_for(inspector, node_of[child]);
            *(is_ordinary ? &part->ordinary_ns : &part->ns) += sources[child].time.busiest_total;
            VEC_PUSH(pending, child);
        }
    }
}

static void keep_largest_changes(struct inspector *inspector, struct inspection *inspection, size_t most) {
    SCOPED_VEC candidate_vec changes = {0};
    for (uint32_t i = 0; i < inspector->parts.count; i++) {
        const struct inspected_part *part = &inspector->parts.items[i];
        VEC_PUSH(changes, {i, part->node, .weight = fabs((double)part->ns - (double)part->ordinary_ns)});
    }
    const size_t count = choose_rows(&changes, &USUAL_VIEW_OPTIONS, most);
    for (size_t i = 0; i < count; i++)
        VEC_PUSH(inspection->parts, inspector->parts.items[changes.items[i].item]);
}

void inspect_outliers(inspections *list, const struct series *series, const struct outline *outline,
                      const struct run *source, uint32_t node, size_t most_parts) {
    const struct series_point *points = series->points.items;
    struct inspector inspector = {outline, source};
    SCOPED_MAP struct map is_wanted = {0};
    for (size_t i = 0; i < series->outliers.count; i++) {
        const uint32_t ordinary = nearest_ordinary(series, &series->outliers.items[i]);
        VEC_PUSH(*list, {ordinary});
        map_put(&is_wanted, points[series->outliers.items[i].point].name, 1);
        if (ordinary != NONE)
            map_put(&is_wanted, points[ordinary].name, 1);
    }
    if (list->count > 0)
        find_members(&inspector, node, &is_wanted);
    for (size_t i = 0; i < list->count; i++) {
        struct inspection *inspection = &list->items[i];
        add_member(&inspector, points[series->outliers.items[i].point].name, false);
        if (inspection->ordinary_point != NONE)
            add_member(&inspector, points[inspection->ordinary_point].name, true);
        keep_largest_changes(&inspector, inspection, most_parts);
        inspector.parts.count = 0;
        map_free(&inspector.part_of);
    }
    VEC_FREE(inspector.members);
    VEC_FREE(inspector.parts);
}

void inspections_free(inspections *list) {
    for (size_t i = 0; i < list->count; i++)
        VEC_FREE(list->items[i].parts);
    VEC_FREE(*list);
}
