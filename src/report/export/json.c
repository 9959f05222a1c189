/* Everything, for scripts: each rank as it is read, and then the merged run. docs/export.schema.json
 * describes it.
 */
#include "report/export.h"

#include "analysis/call_graph.h"
#include "analysis/code/lines.h"
#include "analysis/parallel/transfer.h"
#include "phase.h"
#include "profile/run/places.h"
#include "report/export/json_heap.h"
#include "report/export/json_parallel.h"
#include "report/export/json_rank.h"
#include "report/findings/findings.h"

/* Rises when a key goes or changes its meaning. New keys leave it alone. */
enum { SCHEMA_VERSION = 1 };

struct document {
    struct json json;
    struct rank_writer ranks;
};

static void put_rank(const struct export_job *job, const struct run *run, const struct merged_rank *rank) {
    struct document *document = job->state;
    struct json *json = &document->json;
    if (run->ranks == 1) {
        json->output = job->output;
        json_object(json, NULL);
        json_string(json, "schema", "libphase-export");
        json_unsigned(json, "schema_version", SCHEMA_VERSION);
        json_string(json, "libphase_version", PHASE_VERSION);
        json_string(json, "filters", job->filters);
        json_array(json, "ranks");
    }
    json_rank(json, &document->ranks, rank, job->options);
}

static void put_places(struct json *json, const struct run *run, const struct rank_writer *ranks) {
    struct places places = {.run = run};
    for (size_t i = 0; i < ranks->places.count; i++)
        places_ask(&places, ranks->places.items[i]);
    places_resolve(&places);
    tell_hints(places.hints.items, places.hints.count);
    json_array(json, "places");
    for (size_t i = 0; i < ranks->places.count; i++) {
        const struct place place = ranks->places.items[i];
        const struct source_place *source = places_find(&places, place);
        json_object(json, NULL);
        json_text(json, "module", run_text(run, run->modules.items[place.module].path));
        json_unsigned(json, "address", place.address);
        json_string(json, "routine", source->routine);
        json_string(json, "file", source->file);
        json_index(json, "line", source->file ? source->line : NONE);
        json_end_object(json);
    }
    json_end_array(json);
    places_free(&places);
}

static void put_tree(struct json *json, const struct outline *outline, const struct view_options *options) {
    const struct run *run = &outline->run;
    SCOPED_VEC pruning pruned = {0};
    SCOPED_VEC index_vec ids = {0};
    prune_outline(&pruned, outline, options);
    number_kept_nodes(&pruned, &ids);
    json_array(json, "tree");
    for (uint32_t i = 0; i < pruned.count; i++) {
        const struct run_node *node = &run->nodes.items[i];
        if (!is_kept(&pruned, i))
            continue;
        json_object(json, NULL);
        json_unsigned(json, "id", ids.items[i]);
        json_index(json, "parent", node->parent == NONE ? NONE : ids.items[node->parent]);
        json_unsigned(json, "depth", pruned.items[i].depth);
        json_text(json, "name", run_text(run, node->name));
        json_node_flags(json, node->flags);
        json_unsigned(json, "ranks", node->ranks);
        json_unsigned(json, "threads", node->threads);
        json_unsigned(json, "calls", node->calls);
        json_unsigned(json, "total_ns", node->time.total);
        json_unsigned(json, "self_ns", node->time.self);
        json_unsigned(json, "elapsed_ns", node->time.busiest_total);
        json_metrics(json, run, &run->columns, i);
        json_end_object(json);
    }
    json_end_array(json);
}

static void put_code_parts(struct json *json, const struct code_parts *code) {
    const struct {
        const char *key;
        struct text text;
    } parts[] = {{"routine", code->routine}, {"module", code->module}, {"file", code->file}};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (parts[i].text.length > 0)
            json_text(json, parts[i].key, parts[i].text);
    if (code->first_line > 0)
        json_unsigned(json, "line", code->first_line);
}

static void put_cpu_time(struct json *json, const struct run *run, const struct columns *columns,
                         size_t row) {
    for (uint32_t i = 0; i < run->metrics.count; i++) {
        if (text_is(run_text(run, run->metrics.items[i].declared.name), cpu_time_metric.name)) {
            json_unsigned(json, "cpu_ns", columns_at(columns, i, row).total);
            return;
        }
    }
    json_null(json, "cpu_ns");
}

static void put_region(struct json *json, const struct run *run, const struct flat *flat, size_t index,
                       const call_totals_vec *calls) {
    const struct flat_row *row = &flat->rows.items[index];
    json_object(json, NULL);
    json_text(json, "name", run_text(run, row->name));
    json_unsigned(json, "calls", row->calls);
    json_unsigned(json, "recursive_calls", row->recursive_calls);
    json_unsigned(json, "total_ns", row->time.total);
    json_unsigned(json, "self_ns", row->time.self);
    json_figure(json, "shortest_ns", row->shortest_ns);
    json_figure(json, "longest_ns", row->shortest_ns == UNAVAILABLE ? UNAVAILABLE : row->longest_ns);
    json_node_flags(json, row->flags);
    put_cpu_time(json, run, &flat->columns, index);
    json_metrics(json, run, &flat->columns, index);
    if (region_code(&run->regions, row->name))
        put_code_parts(json, region_code(&run->regions, row->name));
    if ((row->flags & NODE_MPI) && row->name < calls->count) {
        json_unsigned(json, "wait_ns", (uint128)calls->items[row->name].wait_ns);
        json_unsigned(json, "bytes_sent", calls->items[row->name].bytes_sent);
    }
    json_end_object(json);
}

static void put_edges(struct json *json, const struct run *run, const struct flat *flat,
                      const bool *is_listed) {
    struct call_graph graph = {0};
    call_graph_build(&graph, run, flat);
    json_array(json, "edges");
    for (size_t i = 0; i < graph.edges.count; i++) {
        const struct call_edge *edge = &graph.edges.items[i];
        if (!is_listed[edge->callee])
            continue;
        json_object(json, NULL);
        json_text(json, "caller", run_text(run, flat->rows.items[edge->caller].name));
        json_text(json, "callee", run_text(run, flat->rows.items[edge->callee].name));
        json_unsigned(json, "calls", edge->calls);
        json_unsigned(json, "recursive_calls", edge->recursive_calls);
        json_unsigned(json, "total_ns", edge->time.total);
        json_unsigned(json, "self_ns", edge->time.self);
        json_end_object(json);
    }
    json_end_array(json);
    call_graph_free(&graph);
}

static void put_regions_and_edges(struct json *json, const struct run *run, const call_totals_vec *calls,
                                  const struct view_options *options) {
    struct flat flat = {0};
    SCOPED_VEC candidate_vec rows = {0};
    SCOPED_VEC VEC(bool) is_listed = {0};
    flat_build(&flat, run);
    VEC_RESIZE(is_listed, flat.rows.count);
    for (uint32_t i = 0; i < flat.rows.count; i++) {
        const struct flat_row *row = &flat.rows.items[i];
        const struct name *name = run->names.items[row->name];
        is_listed.items[i] =
            name_matches(options, name->text) &&
            percent_of((double)row->time.total, (double)flat.thread_ns) >= options->min_percent;
        if (is_listed.items[i])
            VEC_PUSH(rows,
                     {i, i, name, sort_weight(options->sort, row->time.total, row->time.self, row->calls)});
    }
    order_rows(rows.items, rows.count, options->sort);
    json_array(json, "regions");
    for (size_t i = 0; i < rows.count; i++)
        put_region(json, run, &flat, rows.items[i].item, calls);
    json_end_array(json);
    put_edges(json, run, &flat, is_listed.items);
    flat_free(&flat);
}

static void put_lines(struct json *json, struct sampled *sampled) {
    SCOPED_VEC line_times lines = {0};
    line_times_build(&lines, sampled);
    json_array(json, "lines");
    for (size_t i = 0; i < lines.count; i++) {
        const struct line_time *line = &lines.items[i];
        json_object(json, NULL);
        json_string(json, "file", line->file);
        json_unsigned(json, "line", line->line);
        json_string(json, "routine", line->routine);
        json_unsigned(json, "self_ns", line->self_ns);
        json_unsigned(json, "library_ns", line->library_ns);
        json_unsigned(json, "total_ns", (uint128)round(line->total_ns));
        json_end_object(json);
    }
    json_end_array(json);
}

static void put_findings(struct json *json, const struct sampled *sampled, const struct heap *heap) {
    const struct run *run = sampled->run;
    struct findings findings;
    findings_make(&findings, run, sampled, heap);
    json_array(json, "findings");
    for (size_t i = 0; i < findings.count; i++) {
        const struct finding *finding = &findings.at[i];
        json_object(json, NULL);
        json_string(json, "kind", finding->kind);
        json_string(json, "text", finding_line(finding).text);
        json_unsigned(json, "value", (uint128)finding->value);
        json_string(json, "unit", finding->unit);
        json_real(json, "cost", finding->cost);
        json_string(json, "region",
                    finding->node == NONE ? NULL : run_text(run, run->nodes.items[finding->node].name).start);
        json_string(json, "place", finding->place.text[0] ? finding->place.text : NULL);
        json_end_object(json);
    }
    json_end_array(json);
}

static void finish(const struct export_job *job, const struct run *run) {
    struct document *document = job->state;
    struct json *json = &document->json;
    json_end_array(json);
    put_places(json, run, &document->ranks);
    rank_writer_free(&document->ranks);
    struct outline outline = {0};
    outline_build(&outline, run,
                  (struct outline_rules){.fewest_members = UINT32_MAX, .depth = job->options->depth});
    put_tree(json, &outline, job->options);
    SCOPED_VEC call_totals_vec calls = {0};
    total_calls_by_name(&calls, run);
    put_regions_and_edges(json, &outline.run, &calls, job->options);
    struct heap heap;
    heap_build(&heap, run);
    json_heap(json, &heap, &outline, job->options);
    outline_free(&outline);
    json_parallel(json, run, job->options);
    struct sampled sampled;
    sampled_load(&sampled, run);
    put_lines(json, &sampled);
    put_findings(json, &sampled, &heap);
    heap_free(&heap);
    sampled_free(&sampled);
    json_notes(json, run);
    json_end_object(json);
    put_char(job->output, '\n');
}

static const struct export_format json_format = {
    .name = "json",
    .suffix = ".json",
    .summary = "everything, for scripts",
    .state_size = sizeof(struct document),
    .visit = put_rank,
    .finish = finish,
};
REGISTER(export_format, json_format);
