/* The call graph in Callgrind's format, for KCachegrind.
 *
 * Regions are functions whose first event is measured time. Samples are a second event: each sampled routine
 * is a function with line costs, and each stack is a chain of calls from the region in which its sample fell.
 * So neither total disturbs the other. Each metric is one more event. */
#include "report/export.h"

#include "analysis/call_graph.h"
#include "analysis/code/sampled_paths.h"
#include "analysis/pruning.h"
#include "analysis/sums.h"
#include "phase.h"
#include "report/text/spelling.h"

#include <stdlib.h>

static const spelling as_it_is = {0}, in_event = {[' '] = "_"};

typedef VEC(uint128) sum_vec;

/* The samples of one line within one region, or of one call that the region makes. */
struct line_cost {
    uint32_t row;
    struct sampled_row line;
};

typedef VEC(struct line_cost) line_costs;

/* The samples in which a line was running, or was waiting for one of its callees. */
struct step {
    struct sampled_row line;
    struct sampled_row callee;
    bool is_call;
};

struct writer {
    struct output *output;
    struct outline outline;
    struct flat flat;
    struct call_graph graph;
    struct sampled sampled;
    line_costs entries; /* by row */
    VEC(struct step) steps;
    struct map entry_index;
    struct map step_index;
    index_vec kept;
    VEC(const char *) homes;   /* by row: the file with its costliest line in the program, or NULL */
    struct sums sampled_below; /* by caller and callee */
    struct map file_ids;       /* by path */
    struct map routine_ids;
    VEC(bool) is_named; /* by row */
};

static int by_row_and_cost(const void *a, const void *b) {
    const struct line_cost *ours = a, *theirs = b;
    if (ours->row != theirs->row)
        return ours->row < theirs->row ? -1 : 1;
    return ORDER(theirs->line.cpu_ns, ours->line.cpu_ns);
}

static void sum_samples_by_edge(struct writer *writer, sum_vec *sampled_ns) {
    const struct run_node *nodes = writer->outline.run.nodes.items;
    const uint32_t *row_of = writer->flat.row_of.items;
    for (size_t i = sampled_ns->count; i-- > RUN_ROOT + 1;) {
        const uint64_t edge = map_key(row_of[nodes[nodes[i].parent].name], row_of[nodes[i].name]);
        sampled_ns->items[nodes[i].parent] += sampled_ns->items[i];
        if (sampled_ns->items[i] > 0 && writer->flat.outer.items[i] == NONE)
            sums_add(&writer->sampled_below, edge, sampled_ns->items[i]);
    }
}

/* NONE if the sample fell in a region that was filtered out. */
static uint32_t row_of_sample(const struct writer *writer, const struct run_sample *sample) {
    const uint32_t node = writer->outline.node_of.items[sample->node];
    const struct run_node *region = &writer->outline.run.nodes.items[node];
    return node == RUN_ROOT || node_ran(region) ? writer->flat.row_of.items[region->name] : NONE;
}

static void sort_costs(line_costs *costs) {
    if (costs->count > 0)
        qsort(costs->items, costs->count, sizeof *costs->items, by_row_and_cost);
}

static void gather_samples(struct writer *writer, const struct run *run) {
    SCOPED_VEC sum_vec sampled_ns = {0};
    SCOPED_VEC line_costs costs = {0};
    VEC_RESIZE(sampled_ns, writer->outline.nodes.count);
    for (size_t i = 0; i < run->code.samples.count; i++) {
        const struct run_sample *sample = &run->code.samples.items[i];
        if (row_of_sample(writer, sample) == NONE)
            continue;
        VEC_PUSH(costs, {row_of_sample(writer, sample), sampled_row_of(&writer->sampled, sample, BY_LINE)});
        sampled_ns.items[writer->outline.node_of.items[sample->node]] += sample->cpu_ns;
    }
    sort_costs(&costs);
    for (size_t i = costs.count; i-- > 0;)
        if (costs.items[i].line.file && !costs.items[i].line.is_in_library)
            writer->homes.items[costs.items[i].row] = costs.items[i].line.file;
    sum_samples_by_edge(writer, &sampled_ns);
}

static uint64_t key_of_function(const struct sampled_row *frame) {
    return hash_pair(frame_identity(frame), (uintptr_t)frame->file);
}

static void add_share(struct sampled_row *sum, const struct sampled_path *path) {
    sum->count += (uint64_t)round((double)path->sample->count * path->part);
    sum->cpu_ns += (uint128)round((double)path->sample->cpu_ns * path->part);
}

static void add_path(void *context, const struct sampled_path *path) {
    struct writer *writer = context;
    const uint32_t row = row_of_sample(writer, path->sample);
    if (row == NONE)
        return;
    sampled_path_fold(path, &writer->kept);
    const struct sampled_row *first = &path->frames[writer->kept.items[0]];
    const uint32_t entry =
        map_number(&writer->entry_index, hash_pair(key_of_function(first), row), writer->entries.count);
    if (entry == writer->entries.count)
        VEC_PUSH(writer->entries, {row, *first});
    add_share(&writer->entries.items[entry].line, path);
    for (size_t i = 0; i < writer->kept.count; i++) {
        const struct sampled_row *line = &path->frames[writer->kept.items[i]];
        const bool is_call = i + 1 < writer->kept.count;
        const struct sampled_row *callee = is_call ? &path->frames[writer->kept.items[i + 1]] : line;
        const uint64_t key = hash_pair(hash_pair(key_of_function(line), map_key(line->line, is_call)),
                                       key_of_function(callee));
        const uint32_t step = map_number(&writer->step_index, key, writer->steps.count);
        if (step == writer->steps.count)
            VEC_PUSH(writer->steps, {*line, *callee, is_call});
        add_share(&writer->steps.items[step].line, path);
    }
}

/* One line of costs, summed over ranks. */
struct costs {
    uint128 ns;
    uint128 sampled_ns;
    uint128 metrics[MAX_METRICS];
};

static struct costs costs_in(const struct columns *columns, size_t row, struct amounts time, bool is_self) {
    struct costs costs = {is_self ? time.self : time.total};
    for (uint32_t i = 0; i < columns->count; i++)
        costs.metrics[i] = is_self ? columns_at(columns, i, row).self : columns_at(columns, i, row).total;
    return costs;
}

static void put_cost(struct output *output, uint128 cost) {
    put_char(output, ' ');
    put_wide(output, cost);
}

/* As in `phase report`, times are means over the ranks. */
static void put_costs(const struct writer *writer, const struct costs *costs) {
    const struct run *run = &writer->outline.run;
    put_cost(writer->output, costs->ns / run->ranks);
    if (writer->sampled.count > 0)
        put_cost(writer->output, costs->sampled_ns / run->ranks);
    for (size_t i = 0; i < run->metrics.count; i++)
        put_cost(writer->output, (uint128)metric_over_ranks(&run->metrics.items[i], costs->metrics[i]));
    put_char(writer->output, '\n');
}

/* A name is spelled out only where its number first stands. */
static void put_position(struct output *output, const char *key, uint32_t id, bool is_new, struct text name,
                         const char *suffix) {
    put_format(output, "%s=(%u)", key, id);
    if (is_new) {
        put_char(output, ' ');
        put_spelled(output, name, as_it_is, SIZE_MAX);
        put_string(output, suffix);
    }
    put_char(output, '\n');
}

static void put_file(struct writer *writer, const char *key, const char *path) {
    const size_t known = writer->file_ids.count;
    const uint32_t index = map_number(&writer->file_ids, (uintptr_t)path, known);
    put_position(writer->output, key, index + 1, index == known, text_of(path ? path : "???"), "");
}

static void put_region_name(struct writer *writer, bool is_callee, uint32_t row) {
    put_file(writer, is_callee ? "cfi" : "fl", writer->homes.items[row]);
    put_position(writer->output, is_callee ? "cfn" : "fn", row + 1, !writer->is_named.items[row],
                 run_text(&writer->outline.run, writer->flat.rows.items[row].name), "");
    writer->is_named.items[row] = true;
}

static void put_routine_name(struct writer *writer, bool is_callee, const struct sampled_row *line) {
    const size_t known = writer->routine_ids.count;
    const uint32_t index = map_number(&writer->routine_ids, frame_identity(line), known);
    put_file(writer, is_callee ? "cfi" : "fl", line->file);
    put_position(writer->output, is_callee ? "cfn" : "fn", (uint32_t)writer->flat.rows.count + index + 1,
                 index == known, text_of(sampled_name(line).text), " (sampled)");
}

/* Readers take the cost after "calls=0" for the caller's own. */
static void put_call(const struct writer *writer, uint64_t calls, uint32_t from_line,
                     const struct costs *costs) {
    put_format(writer->output, "calls=%lu 0\n%u", MAX(calls, 1), from_line);
    put_costs(writer, costs);
}

static void put_region(struct writer *writer, uint32_t row) {
    put_char(writer->output, '\n');
    put_region_name(writer, false, row);
    put_char(writer->output, '0');
    const struct costs own = costs_in(&writer->flat.columns, row, writer->flat.rows.items[row].time, true);
    put_costs(writer, &own);
    const struct call_edge *edges = writer->graph.edges.items;
    for (uint32_t i = writer->graph.ends.items[row].first_from; i != NONE; i = edges[i].next_from) {
        struct costs below = costs_in(&writer->graph.columns, i, edges[i].time, false);
        below.sampled_ns = sums_at(&writer->sampled_below, map_key(row, edges[i].callee));
        put_region_name(writer, true, edges[i].callee);
        put_call(writer, edges[i].calls, 0, &below);
    }
}

static void put_functions(struct writer *writer) {
    const struct line_cost *costs = writer->entries.items;
    size_t next = 0;
    for (uint32_t row = 0; row < writer->flat.rows.count; row++) {
        put_region(writer, row);
        for (; next < writer->entries.count && costs[next].row == row; next++) {
            put_routine_name(writer, true, &costs[next].line);
            put_call(writer, costs[next].line.count, 0, &(struct costs){0, costs[next].line.cpu_ns});
        }
    }
    for (size_t i = 0; i < writer->steps.count; i++) {
        const struct step *step = &writer->steps.items[i];
        put_char(writer->output, '\n');
        put_routine_name(writer, false, &step->line);
        if (step->is_call) {
            put_routine_name(writer, true, &step->callee);
            put_call(writer, step->line.count, step->line.line, &(struct costs){0, step->line.cpu_ns});
        } else {
            put_unsigned(writer->output, step->line.line);
            put_costs(writer, &(struct costs){0, step->line.cpu_ns});
        }
    }
}

/* Readers take a function's inclusive cost from the calls to it, and only failing that from the calls that it
 * makes. Where TAU's rows overlap, those add up to more than the program took. */
static void put_call_of_root(struct writer *writer) {
    put_char(writer->output, '\n');
    put_file(writer, "fl", NULL);
    put_string(writer->output, "fn=<run>\n0 0\n");
    put_region_name(writer, true, 0);
    put_call(writer, writer->flat.rows.items[0].calls, 0, &(struct costs){writer->flat.thread_ns});
}

static void put_header(const struct writer *writer, const struct run *run) {
    struct output *output = writer->output;
    const struct text command = run_metadata(run, "Command Line");
    put_string(output, "# callgrind format\nversion: 1\ncreator: libphase " PHASE_VERSION "\ncmd: ");
    put_spelled(output, command.length > 0 ? command : text_of("unknown"), as_it_is, SIZE_MAX);
    for (size_t i = 0; i < run->notes.count; i++) {
        put_string(output, "\ndesc: Note: ");
        put_spelled(output, run_text(run, run->notes.items[i].text), as_it_is, SIZE_MAX);
        put_format(output, " (%lu)", run->notes.items[i].count);
    }
    put_string(output, "\npositions: line\nevent: Time : Time (ns)\n");
    if (writer->sampled.count > 0)
        put_format(output, "event: Sampled : Sampled %s (ns)\n", run_sampled_time(writer->sampled.run));
    put_string(output, writer->sampled.count > 0 ? "events: Time Sampled" : "events: Time");
    struct costs all = {run->thread_ns, writer->sampled.cpu_ns};
    for (uint32_t i = 0; i < run->metrics.count; i++) {
        put_char(output, ' ');
        put_spelled(output, run_text(run, run->metrics.items[i].declared.name), in_event, SIZE_MAX);
        for (size_t node = 0; node < run->nodes.count; node++)
            all.metrics[i] += columns_at(&run->columns, i, node).self;
    }
    put_string(output, "\nsummary:");
    put_costs(writer, &all);
}

static void put_profile(const struct export_job *job, const struct run *run) {
    struct writer writer = {job->output};
    pruning pruned = {0};
    build_pruned_outline(&writer.outline, &pruned, run, job->options, true);
    VEC_FREE(pruned);
    flat_build(&writer.flat, &writer.outline.run);
    call_graph_build(&writer.graph, &writer.outline.run, &writer.flat);
    sampled_load(&writer.sampled, run);
    tell_hints(writer.sampled.hints.items, writer.sampled.hints.count);
    VEC_RESIZE(writer.homes, writer.flat.rows.count);
    VEC_RESIZE(writer.is_named, writer.flat.rows.count);
    gather_samples(&writer, run);
    sampled_each_path(&writer.sampled, add_path, &writer);
    sort_costs(&writer.entries);
    put_header(&writer, run);
    put_functions(&writer);
    if (run->process_flags & PROCESS_OVERLAPS)
        put_call_of_root(&writer);
    VEC_FREE(writer.entries);
    VEC_FREE(writer.steps);
    VEC_FREE(writer.kept);
    map_free(&writer.entry_index);
    map_free(&writer.step_index);
    VEC_FREE(writer.homes);
    VEC_FREE(writer.is_named);
    sums_free(&writer.sampled_below);
    map_free(&writer.file_ids);
    map_free(&writer.routine_ids);
    sampled_free(&writer.sampled);
    call_graph_free(&writer.graph);
    flat_free(&writer.flat);
    outline_free(&writer.outline);
}

static const struct export_format callgrind_format = {
    .name = "callgrind",
    .suffix = ".callgrind",
    .summary = "for KCachegrind, callgrind_annotate and gprof2dot",
    .finish = put_profile,
};
REGISTER(export_format, callgrind_format);
