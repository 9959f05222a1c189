/* The page's tree, its flat table, and the calls between its regions. */
#include "report/html/page.h"

#include "analysis/call_graph.h"
#include "report/text/marks.h"

enum { MOST_NODES = 3000, MOST_BY_SELF_TIME = 1000, MOST_EDGES = 6000 };

static uint32_t add_region(struct page *page, uint32_t row) {
    if (page->region_of.items[row] == 0) {
        VEC_PUSH(page->regions, row);
        page->region_of.items[row] = (uint32_t)page->regions.count;
    }
    return page->region_of.items[row] - 1;
}

void page_region(struct page *page, const char *key, uint32_t name) {
    const uint32_t row = name == NONE ? NONE : page->flat.row_of.items[name];
    json_index(&page->json, key, row == NONE ? NONE : add_region(page, row));
}

static void put_calls(struct page *page, uint64_t calls, uint32_t flags) {
    json_figure(&page->json, "calls", is_only_sampled(calls, flags) ? UNAVAILABLE : calls);
}

static void put_marks(struct page *page, uint32_t index) {
    const struct run_node *node = &page->outline.run.nodes.items[index];
    struct marks marks = {0};
    struct legend unused = {0};
    mark_series(&marks, &page->outline, index, &unused);
    mark_shared(&marks, &page->outline, index, &unused);
    if (node->threads > 1 && !(node->flags & NODE_SAMPLED))
        add_mark(&marks, "%u threads", node->threads);
    mark_flags(&marks, node->flags, &unused);
    if (marks.text[0])
        json_text(&page->json, "marks", text_trim(text_of(marks.text), " "));
}

static void put_metrics(struct page *page, const struct columns *columns, size_t row, bool is_self) {
    if (page->run->metrics.count == 0)
        return;
    json_array(&page->json, "metrics");
    for (uint32_t i = 0; i < page->run->metrics.count; i++) {
        const struct run_metric *metric = &page->run->metrics.items[i];
        const struct amounts amounts = columns_at(columns, i, row);
        json_real(
            &page->json, NULL,
            round(metric_over_ranks(metric, is_self ? amounts.self : metric_over_threads(metric, amounts))));
    }
    json_end_array(&page->json);
}

/* A search for one member finds its series by these. */
static void put_numbers(struct page *page, const struct outline_node *series) {
    const struct region *names = page->run->regions.by_name.items;
    if (series->members == 0)
        return;
    json_real(&page->json, "lowest", names[series->lowest].number);
    json_real(&page->json, "highest", names[series->highest].number);
}

static void put_node(struct page *page, uint32_t index, uint32_t parent_id) {
    const struct run_node *node = &page->outline.run.nodes.items[index];
    json_object(&page->json, NULL);
    json_index(&page->json, "parent", parent_id);
    page_region(page, "region", node->name);
    put_calls(page, node->calls, node->flags);
    page_time(page, "total", node->time.busiest_total);
    page_time(page, "self", node->time.busiest_self);
    put_metrics(page, &page->outline.run.columns, index, false);
    put_marks(page, index);
    put_numbers(page, &page->outline.nodes.items[index]);
    json_end_object(&page->json);
}

static void put_rest(struct page *page, const struct hidden_children *rest, uint32_t parent_id) {
    json_object(&page->json, NULL);
    json_index(&page->json, "parent", parent_id);
    json_unsigned(&page->json, "folded", rest->count);
    json_unsigned(&page->json, "calls", rest->calls);
    page_time(page, "total", rest->ns);
    json_end_object(&page->json);
}

void page_put_tree(struct page *page) {
    const struct run *tree = &page->outline.run;
    SCOPED_VEC pruning shown = {0};
    SCOPED_VEC index_vec ids = {0}; /* by node: its place on the page */
    VEC_RESIZE(shown, page->pruned.count);
    memcpy(shown.items, page->pruned.items, shown.count * sizeof *shown.items);
    prune_to_fit(&shown, &page->outline,
                 (struct tree_room){UINT32_MAX, page->options->min_percent, MOST_NODES});
    number_kept_nodes(&shown, &ids);
    json_array(&page->json, "nodes");
    for (uint32_t node = 0; node < shown.count; node++)
        if (is_kept(&shown, node))
            put_node(page, node, node == RUN_ROOT ? NONE : ids.items[tree->nodes.items[node].parent]);
    for (uint32_t node = 0; node < shown.count; node++) {
        const struct hidden_children hidden =
            is_kept(&shown, node) ? hidden_children_of(&shown, tree, node) : (struct hidden_children){0};
        if (hidden.count > 0)
            put_rest(page, &hidden, ids.items[node]);
    }
    json_end_array(&page->json);
}

/* A region can matter by its sum although each of its nodes is too small for the tree. */
static void add_busiest_regions(struct page *page) {
    SCOPED_VEC candidate_vec rows = {0};
    for (uint32_t i = 0; i < page->flat.rows.count; i++) {
        const double self_ns = (double)page->flat.rows.items[i].time.self;
        if (percent_of(self_ns, (double)page->flat.thread_ns) >= page->options->min_percent)
            VEC_PUSH(rows, {i, i, .weight = self_ns});
    }
    const size_t count = choose_rows(&rows, &USUAL_VIEW_OPTIONS, MOST_BY_SELF_TIME);
    for (size_t i = 0; i < count; i++)
        add_region(page, rows.items[i].item);
}

static void put_edges(struct page *page) {
    const uint32_t *region_of = page->region_of.items;
    struct call_graph graph = {0};
    SCOPED_VEC candidate_vec edges = {0};
    call_graph_build(&graph, &page->outline.run, &page->flat);
    for (uint32_t i = 0; i < graph.edges.count; i++)
        if (region_of[graph.edges.items[i].caller] && region_of[graph.edges.items[i].callee])
            VEC_PUSH(edges, {i, i, .weight = (double)graph.edges.items[i].time.total});
    const size_t count = choose_rows(&edges, &USUAL_VIEW_OPTIONS, MOST_EDGES);
    json_array(&page->json, "edges");
    for (size_t i = 0; i < count; i++) {
        const struct call_edge *edge = &graph.edges.items[edges.items[i].item];
        json_object(&page->json, NULL);
        json_unsigned(&page->json, "caller", region_of[edge->caller] - 1);
        json_unsigned(&page->json, "callee", region_of[edge->callee] - 1);
        put_calls(page, edge->calls, edge->flags);
        page_time(page, "total", edge->time.total);
        json_end_object(&page->json);
    }
    json_end_array(&page->json);
    call_graph_free(&graph);
}

void page_put_regions(struct page *page) {
    add_busiest_regions(page);
    put_edges(page);
    json_unsigned(&page->json, "regionCount", page->flat.rows.count);
    json_array(&page->json, "regions");
    for (size_t i = 0; i < page->regions.count; i++) {
        const struct flat_row *row = &page->flat.rows.items[page->regions.items[i]];
        json_object(&page->json, NULL);
        page_name(page, &page->outline, row->node);
        page_full_name(page, &page->outline, row->node);
        put_calls(page, row->calls, row->flags);
        page_time(page, "total", row->time.total);
        page_time(page, "self", row->time.self);
        page_time(page, "elapsedSelf", row->time.busiest_self);
        json_figure(&page->json, "shortest", row->shortest_ns);
        json_figure(&page->json, "longest", row->shortest_ns == UNAVAILABLE ? UNAVAILABLE : row->longest_ns);
        if (row->flags & NODE_ESTIMATED)
            json_string(&page->json, "marks", "(estimated)");
        put_metrics(page, &page->flat.columns, page->regions.items[i], true);
        json_end_object(&page->json);
    }
    json_end_array(&page->json);
}
