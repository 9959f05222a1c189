/* One row for each rank, thread and node, written as the ranks are read. */
#include "report/export.h"

#include "analysis/pruning.h"
#include "profile/path.h"
#include "report/text/csv_cell.h"

/* Keeps the file's size in proportion to the profile's, however deep the tree is. */
enum { PATH_NAME_BYTES = 1000 };

struct metric_column {
    const char *name;
    uint32_t in_rank; /* its index in the present profile, or NONE */
};

struct csv {
    pruning pruned;
    index_vec outer;
    candidate_vec rows;
    VEC(struct metric_column) metrics;
    bool marks_estimates;
};

static void put_name_in_path(struct output *output, struct text name) {
    put_in_cell(output, name, PATH_NAME_BYTES);
}

static void put_path_cell(struct output *output, const struct merged_rank *rank, const pruning *pruned,
                          uint32_t node) {
    const struct tree_shape tree = {pruned->items, sizeof *pruned->items, pruned->count};
    const struct path path = path_to(tree, rank->texts, NONE, node, MAX_PATH_NAMES);
    open_text_cell(output, path.is_cut ? text_of(PATH_CUT) : name_text(path.names[path.count - 1]));
    put_path(output, &path, put_name_in_path);
    put_char(output, '"');
}

static void put_figure_cell(struct output *output, uint64_t figure, bool is_known) {
    put_char(output, ',');
    if (is_known)
        put_unsigned(output, figure);
}

static void put_row(struct output *output, const struct csv *csv, const struct merged_rank *rank,
                    uint32_t thread, uint32_t index) {
    const struct profile *profile = rank->profile;
    const struct profile_node *node = &profile->nodes.items[index];
    const struct pruned_node *place = &csv->pruned.items[index];
    put_format(output, "%u,%u,%u", profile->process.rank, thread, index);
    put_figure_cell(output, place->parent, place->parent != NONE);
    put_figure_cell(output, place->depth, true);
    put_text_cell(output, name_text(rank->texts[node->name]));
    put_path_cell(output, rank, &csv->pruned, index);
    put_text_cell(output, profile_text(profile, node->group));
    if (node->parent == NONE)
        put_string(output, index == 0 ? ",root" : ",worker");
    else
        put_string(output, node->flags & NODE_PHASE ? ",phase" : ",timer");
    put_figure_cell(output, node->calls, true);
    put_figure_cell(output, node->total_ns, true);
    put_figure_cell(output, place->self_ns, true);
    const struct node_details details = profile_details(profile, index);
    put_figure_cell(output, details.shortest_ns, details.shortest_ns != UNAVAILABLE);
    put_figure_cell(output, details.longest_ns, details.shortest_ns != UNAVAILABLE);
    put_figure_cell(output, node_cpu_ns(profile, index), node_cpu_ns(profile, index) != UNAVAILABLE);
    put_string(output, csv->outer.items[index] != NONE ? ",true" : ",false");
    put_string(output, node->flags & NODE_OPEN ? ",true" : ",false");
    for (size_t i = 0; i < csv->metrics.count; i++) {
        const uint32_t metric = csv->metrics.items[i].in_rank;
        put_figure_cell(output, metric == NONE ? 0 : node_total(profile, metric, index), metric != NONE);
    }
    if (csv->marks_estimates)
        put_string(output, node->flags & NODE_ESTIMATED ? ",true" : ",false");
    put_char(output, '\n');
}

static void put_thread(const struct export_job *job, const struct merged_rank *rank,
                       const struct profile_thread *thread) {
    const struct profile *profile = rank->profile;
    struct csv *csv = job->state;
    const enum sort_key sort = job->options->sort;
    csv->rows.count = 0;
    for (uint32_t i = thread->root; i < thread->root + thread->node_count; i++) {
        const struct profile_node *node = &profile->nodes.items[i];
        const bool ran = node->parent == NONE || node->calls > 0 || node->total_ns > 0;
        if (ran && is_kept(&csv->pruned, i) && csv->pruned.items[i].matches)
            VEC_PUSH(csv->rows,
                     {i, i, rank->texts[node->name],
                      sort_weight(sort, node->total_ns, csv->pruned.items[i].self_ns, node->calls)});
    }
    if (sort != SORT_USUAL)
        order_rows(csv->rows.items, csv->rows.count, sort);
    for (size_t i = 0; i < csv->rows.count; i++)
        put_row(job->output, csv, rank, thread->number, csv->rows.items[i].item);
}

/* The metrics of the first rank follow the fixed columns, of which CPU time is one. */
static void put_headings(struct output *output, struct csv *csv, const struct run *run) {
    put_string(output, "rank,thread,node,parent,depth,name,path,group,kind,calls,total_ns,self_ns,"
                       "shortest_ns,longest_ns,cpu_ns,recursive,open");
    for (size_t i = 0; i < run->metrics.count; i++) {
        const struct text name = run_text(run, run->metrics.items[i].declared.name);
        if (!text_is(name, cpu_time_metric.name)) {
            VEC_PUSH(csv->metrics, {name.start});
            put_text_cell(output, name);
        }
    }
    for (size_t i = 0; i < run->nodes.count; i++)
        csv->marks_estimates |= (run->nodes.items[i].flags & NODE_ESTIMATED) != 0;
    put_string(output, csv->marks_estimates ? ",estimated\n" : "\n");
}

static void put_rank(const struct export_job *job, const struct run *run, const struct merged_rank *rank) {
    struct csv *csv = job->state;
    if (run->ranks == 1)
        put_headings(job->output, csv, run);
    for (size_t i = 0; i < csv->metrics.count; i++)
        csv->metrics.items[i].in_rank = profile_find_metric(rank->profile, csv->metrics.items[i].name);
    prune_rank(&csv->pruned, rank, job->options);
    derive_recursion(TREE_SHAPE(*rank->profile), &csv->outer);
    for (size_t i = 0; i < rank->profile->threads.count; i++)
        put_thread(job, rank, &rank->profile->threads.items[i]);
}

static void finish(const struct export_job *job, const struct run *run) {
    struct csv *csv = job->state;
    VEC_FREE(csv->pruned);
    VEC_FREE(csv->outer);
    VEC_FREE(csv->rows);
    VEC_FREE(csv->metrics);
}

static const struct export_format csv_format = {
    .name = "csv",
    .suffix = ".csv",
    .summary = "one row for each rank, thread and node, for pandas and spreadsheets",
    .state_size = sizeof(struct csv),
    .visit = put_rank,
    .finish = finish,
};
REGISTER(export_format, csv_format);
