#include "profile/tau/rows.h"

static const struct profile_node *node_at(const struct tau_rows *rows, uint32_t node) {
    return &rows->profile->nodes.items[node];
}

static bool is_root(const struct tau_rows *rows, uint32_t node) {
    return node_at(rows, node)->parent == NONE;
}

static bool opens_phase(const struct tau_rows *rows, uint32_t node) {
    return is_root(rows, node) || (node_at(rows, node)->flags & NODE_PHASE);
}

static bool trace(struct tau_rows *rows, uint32_t node, uint32_t most) {
    rows->path.count = 0;
    for (; node != NONE && rows->path.count < most; node = node_at(rows, node)->parent)
        if (!VEC_PUSH(rows->path, node))
            return false;
    return true;
}

/* A number that equal paths share, or NONE when memory has run out. */
static uint32_t path_id(struct tau_rows *rows, uint32_t node, uint32_t most) {
    if (!trace(rows, node, most))
        return NONE;
    uint32_t id = 0;
    for (size_t i = rows->path.count; i > 0 && id != NONE; i--) {
        const uint64_t key = map_key(id, node_at(rows, rows->path.items[i - 1])->name);
        id = map_number(&rows->path_ids, key, rows->path_ids.count + 1);
    }
    return id;
}

/* Equal for nodes that share an "a => b" row, given equal names. */
static uint32_t context_of(const struct tau_rows *rows, uint32_t node) {
    return is_root(rows, node) ? 0 : rows->children.items[node_at(rows, node)->parent].context;
}

/* NONE when memory has run out. */
static uint32_t context_below(struct tau_rows *rows, uint32_t node) {
    if (rows->layout.paths == TAU_PATHS_CALL)
        return path_id(rows, node, rows->layout.depth - 1);
    return opens_phase(rows, node) ? node_at(rows, node)->name : context_of(rows, node);
}

static bool sum_children(struct tau_rows *rows) {
    for (uint32_t node = 0; node < rows->profile->nodes.count; node++) {
        if (is_root(rows, node))
            continue;
        const uint32_t parent = node_at(rows, node)->parent;
        struct tau_children *children = &rows->children.items[parent];
        if (children->count++ == 0)
            children->context = context_below(rows, parent);
        if (children->context == NONE)
            return false;
        children->calls += node_at(rows, node)->calls;
        children->total += node_total(rows->profile, rows->metric, node);
    }
    return true;
}

static void empty_all(struct tau_rows *rows, void (*empty)(struct vec *vec)) {
    struct vec *const vecs[] = {
        &rows->children.raw,       &rows->outer.raw,          &rows->next_namesake.raw,
        &rows->first_namesake.raw, &rows->row_of_context.raw, &rows->first_event.raw,
        &rows->next_event.raw,     &rows->path.raw,           &rows->path_rows.raw,
        &rows->events.raw,
    };
    for (size_t i = 0; i < COUNT_OF(vecs); i++)
        empty(vecs[i]);
    map_free(&rows->path_ids);
}

static void drop_items(struct vec *vec) {
    vec->count = 0;
}

bool tau_rows_prepare(struct tau_rows *rows, const struct profile *profile, struct tau_layout layout,
                      uint32_t metric) {
    rows->profile = profile;
    rows->layout = layout;
    rows->metric = metric;
    empty_all(rows, drop_items);
    const size_t nodes = profile->nodes.count;
    if (!VEC_RESIZE(rows->children, nodes) || !VEC_RESIZE(rows->next_namesake, nodes) ||
        !VEC_RESIZE(rows->first_namesake, profile->names.count) ||
        !VEC_RESIZE(rows->first_event, profile->threads.count) ||
        !VEC_RESIZE(rows->next_event, profile->events.count))
        return false;
    for (uint32_t event = (uint32_t)profile->events.count; event-- > 0;) {
        uint32_t *first =
            &rows->first_event.items[profile_thread_of(profile, profile->events.items[event].node)];
        rows->next_event.items[event] = *first;
        *first = event + 1;
    }
    return sum_children(rows) &&
           VEC_RESIZE(rows->row_of_context, MAX(profile->names.count, rows->path_ids.count + 1));
}

void tau_rows_free(struct tau_rows *rows) {
    empty_all(rows, vec_free);
}

/* A row's inclusive time counts only its outermost activations. */
static bool is_outermost(const struct tau_rows *rows, uint32_t node, bool in_path_row) {
    uint32_t outer = rows->outer.count > 0 ? rows->outer.items[node] : NONE;
    while (in_path_row && outer != NONE && context_of(rows, outer) != context_of(rows, node))
        outer = rows->outer.items[outer];
    return outer == NONE;
}

static void add_node(const struct tau_rows *rows, uint32_t node, struct tau_row *row) {
    const struct tau_children *children = &rows->children.items[node];
    const uint64_t total = node_total(rows->profile, rows->metric, node);
    row->is_phase |= opens_phase(rows, node);
    row->is_throttled |= (node_at(rows, node)->flags & NODE_THROTTLED) != 0;
    row->is_estimated |= (node_at(rows, node)->flags & NODE_ESTIMATED) != 0;
    row->calls += node_at(rows, node)->calls;
    row->child_calls += children->calls;
    row->self += total - MIN(total, children->total);
    if (is_outermost(rows, node, row->is_path))
        row->total += total;
}

/* Adds up the nodes of one name into `flat` and rows->path_rows. */
static bool add_namesakes(struct tau_rows *rows, struct tau_row *flat) {
    const bool may_recurse = rows->next_namesake.items[flat->node] != 0;
    if (may_recurse && rows->outer.count == 0 && !derive_recursion(TREE_SHAPE(*rows->profile), &rows->outer))
        return false;
    rows->path_rows.count = 0;
    for (uint32_t link = flat->node + 1; link != 0; link = rows->next_namesake.items[link - 1]) {
        const uint32_t node = link - 1;
        add_node(rows, node, flat);
        if (rows->layout.paths == TAU_PATHS_NONE || is_root(rows, node))
            continue;
        uint32_t *row = &rows->row_of_context.items[context_of(rows, node)];
        if (*row == 0) {
            if (!VEC_PUSH(rows->path_rows, {.node = node, .is_path = true}))
                return false;
            *row = (uint32_t)rows->path_rows.count;
        }
        add_node(rows, node, &rows->path_rows.items[*row - 1]);
    }
    return true;
}

bool tau_rows_each(struct tau_rows *rows, uint32_t thread, tau_row_visitor *visit, void *context) {
    const uint32_t root = rows->profile->threads.items[thread].root;
    const uint32_t end = root + rows->profile->threads.items[thread].node_count;
    for (uint32_t node = end; node-- > root;) {
        uint32_t *first = &rows->first_namesake.items[node_at(rows, node)->name];
        if (*first != 0)
            rows->next_namesake.items[node] = *first;
        *first = node + 1;
    }
    for (uint32_t node = root; node < end; node++) {
        uint32_t *first = &rows->first_namesake.items[node_at(rows, node)->name];
        if (*first == 0)
            continue;
        *first = 0;
        if (rows->filter && !rows->filter->passes(node_at(rows, node)->name, rows->filter->context))
            continue;
        struct tau_row flat = {.node = node};
        if (!add_namesakes(rows, &flat))
            return false;
        if (flat.calls > 0 || flat.total > 0)
            visit(rows, &flat, context);
        for (size_t i = 0; i < rows->path_rows.count; i++) {
            const struct tau_row *row = &rows->path_rows.items[i];
            rows->row_of_context.items[context_of(rows, row->node)] = 0;
            if (row->calls > 0 || row->total > 0)
                visit(rows, row, context);
        }
    }
    return true;
}

static bool add_event(struct tau_rows *rows, struct map *row_ids, const struct event *event, uint32_t node) {
    const uint32_t path = node == NONE ? 0 : path_id(rows, node, UINT32_MAX);
    const uint32_t row =
        path == NONE ? NONE : map_number(row_ids, map_key(path, event->name), rows->events.count);
    if (row == NONE ||
        (row == rows->events.count && !VEC_PUSH(rows->events, {.name = event->name, .node = node})))
        return false;
    statistics_merge(&rows->events.items[row].values, &event->values);
    return true;
}

bool tau_rows_collect_events(struct tau_rows *rows, uint32_t thread) {
    struct map row_ids = {0};
    bool fits = true;
    rows->events.count = 0;
    for (uint32_t link = rows->first_event.items[thread]; link != 0 && fits;
         link = rows->next_event.items[link - 1]) {
        const struct event *event = &rows->profile->events.items[link - 1];
        if (!(event->flags & EVENT_CONTEXT_ONLY))
            fits = add_event(rows, &row_ids, event, NONE);
        if (fits && (event->flags & (EVENT_WITH_CONTEXT | EVENT_CONTEXT_ONLY)))
            fits = add_event(rows, &row_ids, event, event->node);
    }
    map_free(&row_ids);
    return fits;
}

bool tau_rows_trace(struct tau_rows *rows, const struct tau_row *row) {
    if (!row->is_path || rows->layout.paths == TAU_PATHS_CALL)
        return trace(rows, row->node, row->is_path ? rows->layout.depth : 1);
    uint32_t phase = node_at(rows, row->node)->parent;
    while (!opens_phase(rows, phase))
        phase = node_at(rows, phase)->parent;
    return trace(rows, row->node, 1) && VEC_PUSH(rows->path, phase);
}

bool tau_rows_trace_event(struct tau_rows *rows, const struct tau_event_row *row) {
    if (!trace(rows, row->node, UINT32_MAX))
        return false;
    if (rows->path.count > 1) /* the root is named only when it stands alone */
        rows->path.count--;
    return true;
}
