#include "analysis/outline.h"

/* Parents are numbered from 1 in these stamps, so that zeroed memory means "not yet". */
struct name_state {
    uint32_t counted_under;
    uint32_t placed_under;
    uint32_t node;
};

struct series_state {
    struct name_state place;
    struct outline_node detail; /* its members under the present parent */
    uint32_t matches;
    uint32_t pattern; /* its name; 0 until it has one */
};

/* The name is here to spare a pass over the source's nodes, which are large. */
struct child {
    uint32_t source;
    uint32_t name;
};

struct builder {
    struct outline *outline;
    const struct run *source;
    struct outline_rules rules;
    VEC(struct name_state) names;
    VEC(struct series_state) series;
    index_vec last_source;      /* by the outline's node */
    VEC(struct child) children; /* the source's nodes below the present parent */
    index_vec members_below;    /* by the source's node: how deep its own series goes on inside it */
    char_vec buffer;
};

struct outline_rules usual_outline_rules(const struct view_options *options) {
    return (struct outline_rules){.fewest_members = wants_every_row(options) ? UINT32_MAX : LONG_SERIES,
                                  .depth = options->depth,
                                  .options = options};
}

static uint32_t add_node(struct builder *builder, uint32_t parent, uint32_t name,
                         struct outline_node detail) {
    struct outline *outline = builder->outline;
    const uint32_t node = (uint32_t)outline->nodes.count;
    if (parent != NONE && outline->run.nodes.items[parent].first_child == NONE)
        outline->run.nodes.items[parent].first_child = node;
    else if (parent != NONE)
        outline->run.nodes.items[node - 1].next_sibling = node;
    detail.source = NONE;
    detail.depth = parent == NONE ? 0 : outline->nodes.items[parent].depth + 1;
    VEC_PUSH(outline->run.nodes, {parent, name, NONE, NONE, .shortest_ns = UNAVAILABLE});
    VEC_PUSH(outline->nodes, detail);
    VEC_PUSH(builder->last_source, NONE);
    return node;
}

static void link_source(struct builder *builder, uint32_t node, uint32_t source) {
    struct outline *outline = builder->outline;
    uint32_t *last = &builder->last_source.items[node];
    *(*last == NONE ? &outline->nodes.items[node].source : &outline->next_source.items[*last]) = source;
    *last = source;
    outline->next_source.items[source] = NONE;
    outline->node_of.items[source] = node;
}

static void add_source(struct builder *builder, uint32_t node, uint32_t source, enum nesting nesting) {
    struct run_node *into = &builder->outline->run.nodes.items[node];
    const struct run_node *from = &builder->source->nodes.items[source];
    link_source(builder, node, source);
    into->flags |= from->flags;
    into->ranks = MAX(into->ranks, from->ranks);
    into->threads = MAX(into->threads, from->threads);
    into->calls += from->calls;
    into->shortest_ns = MIN(into->shortest_ns, from->shortest_ns);
    into->longest_ns = MAX(into->longest_ns, from->longest_ns);
    amounts_add(&into->time, &from->time, nesting);
    columns_add(&builder->outline->run.columns, node, &builder->source->columns, source, nesting);
}

static void count_member(struct builder *builder, uint32_t parent, uint32_t name) {
    const struct region *numbered = builder->outline->run.regions.by_name.items;
    if (numbered[name].series == NONE || builder->names.items[name].counted_under == parent + 1)
        return;
    builder->names.items[name].counted_under = parent + 1;
    struct series_state *series = &builder->series.items[numbered[name].series];
    if (series->place.counted_under != parent + 1) {
        series->place.counted_under = parent + 1;
        series->detail = (struct outline_node){.lowest = name, .highest = name};
        series->matches = 0;
    }
    series->detail.members++;
    const struct view_options *options = builder->rules.options;
    series->matches +=
        options && options->match && name_matches(options, builder->source->names.items[name]->text);
    if (numbered[name].number < numbered[series->detail.lowest].number)
        series->detail.lowest = name;
    if (numbered[name].number > numbered[series->detail.highest].number)
        series->detail.highest = name;
}

/* NULL unless the name belongs to a series that folds under the present parent. */
static struct series_state *folding_series(const struct builder *builder, uint32_t name) {
    const uint32_t index = builder->outline->run.regions.by_name.items[name].series;
    struct series_state *series = index == NONE ? NULL : &builder->series.items[index];
    if (!series || series->detail.members < builder->rules.fewest_members)
        return NULL;
    return series->matches == 0 || series->matches == series->detail.members ? series : NULL;
}

struct text series_label(const struct run *run, uint32_t member, char_vec *buffer) {
    const struct text label = run_label(run, member);
    struct spans spans;
    find_numbers(label, &spans);
    const bool is_code = region_code(&run->regions, member);
    return numbered_pattern(label, is_code ? spans.count - 1 : run->regions.by_name.items[member].position,
                            buffer);
}

static uint32_t pattern_of(struct builder *builder, struct series_state *series) {
    struct outline *outline = builder->outline;
    if (series->pattern == 0) {
        const uint32_t member = series->detail.lowest;
        const struct text text =
            numbered_pattern(run_text(builder->source, member),
                             outline->run.regions.by_name.items[member].position, &builder->buffer);
        series->pattern = (uint32_t)outline->run.names.count;
        VEC_PUSH(outline->run.names, name_new(&outline->storage, text.start, text.length, series->pattern));
        if (outline->run.labels.count > 0) {
            const struct text label = series_label(builder->source, member, &builder->buffer);
            VEC_PUSH(outline->run.labels,
                     name_new(&outline->storage, label.start, label.length, series->pattern));
        }
    }
    return series->pattern;
}

static uint32_t series_of(const struct builder *builder, uint32_t source) {
    return builder->outline->run.regions.by_name.items[builder->source->nodes.items[source].name].series;
}

/* A loop that starts its phases and does not stop them nests each member inside the one before. */
static void measure_nesting(struct builder *builder) {
    const struct run_node *sources = builder->source->nodes.items;
    VEC_RESIZE(builder->members_below, builder->source->nodes.count);
    uint32_t *below = builder->members_below.items;
    for (uint32_t i = (uint32_t)builder->source->nodes.count; --i > RUN_ROOT;) {
        const uint32_t parent = sources[i].parent;
        if (series_of(builder, i) != NONE && series_of(builder, i) == series_of(builder, parent))
            below[parent] = MAX(below[parent], below[i] + (sources[i].name != sources[parent].name));
    }
}

static bool starts_nested_series(const struct builder *builder, const struct outline_node *detail) {
    const struct view_options *options = builder->rules.options;
    return builder->rules.merges_recursion && !(options && options->match) && detail->members == 0 &&
           builder->members_below.items[detail->source] + 1 >= builder->rules.fewest_members;
}

static void name_nested_series(struct builder *builder, uint32_t node) {
    struct outline *outline = builder->outline;
    struct outline_node *detail = &outline->nodes.items[node];
    struct series_state *series = &builder->series.items[series_of(builder, detail->source)];
    for (uint32_t source = detail->source; source != NONE; source = outline->next_source.items[source])
        count_member(builder, node, builder->source->nodes.items[source].name);
    outline->run.nodes.items[node].name = pattern_of(builder, series);
    detail->members = series->detail.members;
    detail->lowest = series->detail.lowest;
    detail->highest = series->detail.highest;
}

/* Lists the children of all the node's sources. Those that merge into it become its sources too. */
static void gather_children(struct builder *builder, uint32_t node) {
    struct outline *outline = builder->outline;
    const struct run_node *sources = builder->source->nodes.items;
    struct run_node *into = &outline->run.nodes.items[node];
    struct outline_node *detail = &outline->nodes.items[node];
    const bool is_nested_series =
        detail->depth < builder->rules.depth && starts_nested_series(builder, detail);
    builder->children.count = 0;
    for (uint32_t source = detail->source; source != NONE; source = outline->next_source.items[source]) {
        for (uint32_t child = sources[source].first_child; child != NONE;
             child = sources[child].next_sibling) {
            if (detail->depth >= builder->rules.depth) {
                link_source(builder, node, child);
                into->time.self += sources[child].time.self;
                columns_add(&outline->run.columns, node, &builder->source->columns, child, NESTED);
                into->time.busiest_self = into->time.busiest_total;
            } else if (is_nested_series
                           ? series_of(builder, child) == series_of(builder, source)
                           : builder->rules.merges_recursion && sources[child].name == sources[source].name) {
                add_source(builder, node, child, NESTED);
                detail->is_recursive |= node_ran(&sources[child]);
            } else {
                VEC_PUSH(builder->children, {child, sources[child].name});
            }
        }
    }
    if (is_nested_series)
        name_nested_series(builder, node);
}

static void place_child(struct builder *builder, uint32_t parent, struct child child) {
    const uint32_t name = child.name;
    struct series_state *series = folding_series(builder, name);
    struct name_state *place = series ? &series->place : &builder->names.items[name];
    if (place->placed_under != parent + 1) {
        place->placed_under = parent + 1;
        place->node = series ? add_node(builder, parent, pattern_of(builder, series), series->detail)
                             : add_node(builder, parent, name, (struct outline_node){0});
    }
    add_source(builder, place->node, child.source, SIDE_BY_SIDE);
}

static void scale_busiest(struct amounts *amounts, double scale) {
    amounts->busiest_total = (uint128)((double)amounts->busiest_total * scale);
    amounts->busiest_self = (uint128)((double)amounts->busiest_self * scale);
}

/* Members that ran side by side on different threads add up to more than the time they had. Such a series,
 * and all below it, is scaled down to that time. */
static void fit_shared_series(struct outline *outline) {
    SCOPED_VEC VEC(double) scales = {0};
    VEC_PUSH(scales, 1);
    for (size_t i = RUN_ROOT + 1; i < outline->nodes.count; i++) {
        struct run_node *node = &outline->run.nodes.items[i];
        const struct run_node *parent = &outline->run.nodes.items[node->parent];
        const double room_ns = (double)time_in_children(parent);
        double scale = scales.items[node->parent];
        if (outline->nodes.items[i].members > 0 &&
            (double)node->time.busiest_total * scale > room_ns * 1.01) {
            scale = room_ns / (double)node->time.busiest_total;
            outline->nodes.items[i].is_shared = true;
        }
        VEC_PUSH(scales, scale);
        if (scale == 1)
            continue;
        scale_busiest(&node->time, scale);
        for (uint32_t metric = 0; metric < outline->run.columns.count; metric++)
            scale_busiest(columns_cell(&outline->run.columns, metric, i), scale);
    }
}

void outline_build(struct outline *outline, const struct run *source, struct outline_rules rules) {
    struct builder builder = {outline, source, rules};
    outline->run = (struct run){.ranks = source->ranks,
                                .threads = source->threads,
                                .process_flags = source->process_flags,
                                .metrics = source->metrics,
                                .regions = source->regions};
    for (size_t i = 0; i < source->names.count; i++)
        VEC_PUSH(outline->run.names, source->names.items[i]);
    for (size_t i = 0; i < source->labels.count; i++)
        VEC_PUSH(outline->run.labels, source->labels.items[i]);
    VEC_RESIZE(outline->node_of, source->nodes.count);
    VEC_RESIZE(outline->next_source, source->nodes.count);
    VEC_RESIZE(builder.names, source->names.count);
    VEC_RESIZE(builder.series, outline->run.regions.series_count);
    if (rules.merges_recursion)
        measure_nesting(&builder);
    add_source(&builder,
               add_node(&builder, NONE, source->nodes.items[RUN_ROOT].name, (struct outline_node){0}),
               RUN_ROOT, SIDE_BY_SIDE);
    for (uint32_t node = RUN_ROOT; node < outline->nodes.count; node++) {
        gather_children(&builder, node);
        for (size_t i = 0; i < builder.children.count; i++)
            count_member(&builder, node, builder.children.items[i].name);
        for (size_t i = 0; i < builder.children.count; i++)
            place_child(&builder, node, builder.children.items[i]);
    }
    if (source->threads > 1)
        fit_shared_series(outline);
    VEC_FREE(builder.names);
    VEC_FREE(builder.series);
    VEC_FREE(builder.last_source);
    VEC_FREE(builder.children);
    VEC_FREE(builder.members_below);
    VEC_FREE(builder.buffer);
}

void outline_free(struct outline *outline) {
    VEC_FREE(outline->run.names);
    VEC_FREE(outline->run.labels);
    VEC_FREE(outline->run.nodes);
    VEC_FREE(outline->nodes);
    VEC_FREE(outline->node_of);
    VEC_FREE(outline->next_source);
    columns_free(&outline->run.columns);
    arena_free(&outline->storage);
}

bool outline_node_matches(const struct outline *outline, uint32_t node, const struct view_options *options) {
    const struct outline_node *detail = &outline->nodes.items[node];
    const struct name *const *names = outline->run.names.items;
    return !options->match || name_matches(options, names[outline->run.nodes.items[node].name]->text) ||
           (detail->members > 0 && name_matches(options, names[detail->lowest]->text));
}

void outline_list_sources(const struct outline *outline, uint32_t node, index_vec *sources) {
    sources->count = 0;
    for (uint32_t i = outline->nodes.items[node].source; i != NONE; i = outline->next_source.items[i])
        VEC_PUSH(*sources, i);
}
