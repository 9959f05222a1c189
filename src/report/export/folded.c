/* Folded stacks for flame graphs: one line for each node with self time, which is split by stack where
 * there are samples. */
#include "report/export.h"

#include "analysis/code/stacked.h"
#include "analysis/pruning.h"
#include "report/text/spelling.h"

/* Every line repeats its whole stack, so these keep the file's size in proportion to the profile's. */
enum { MOST_FRAMES = 1024, NAME_BYTES = 1000 };

static const spelling in_frame = {[';'] = "\\x3b"};

struct folder {
    struct output *output;
    struct outline outline;
};

static bool ends_like_a_count(struct text name) {
    size_t end = name.length;
    while (end > 0 &&
           ((name.start[end - 1] >= '0' && name.start[end - 1] <= '9') || name.start[end - 1] == '.'))
        end--;
    return end > 0 && end < name.length &&
           (name.start[end - 1] == ' ' || (uint8_t)name.start[end - 1] >= 0x80);
}

/* Without the blank, flamegraph.pl takes the 7 of "Iteration 7" for the first count of a differential
 * profile. */
static void put_frame(struct output *output, struct text name) {
    put_spelled(output, name, in_frame, NAME_BYTES);
    if (ends_like_a_count(name))
        put_char(output, ' ');
}

static void put_line(const struct folder *folder, uint32_t node, uint128 ns) {
    const struct run *run = &folder->outline.run;
    uint32_t names[MOST_FRAMES + 1];
    size_t count = 0;
    ns /= run->ranks;
    if (ns == 0)
        return;
    for (; node != NONE; node = run->nodes.items[node].parent)
        names[count++] = run->nodes.items[node].name;
    while (count-- > 0) {
        put_frame(folder->output, run_text(run, names[count]));
        if (count > 0)
            put_char(folder->output, ';');
    }
    put_char(folder->output, ' ');
    put_wide(folder->output, ns);
    put_char(folder->output, '\n');
}

static void put_stacks(const struct export_job *job, const struct run *source) {
    struct sampled sampled;
    struct stacked stacked;
    sampled_load(&sampled, source);
    tell_hints(sampled.hints.items, sampled.hints.count);
    const struct run *run = stacked_build(&stacked, &sampled, STACKED_AS_MEASURED);
    struct folder folder = {job->output};
    struct view_options options = *job->options;
    options.depth = MIN(options.depth, MOST_FRAMES);
    SCOPED_VEC pruning pruned = {0};
    SCOPED_VEC candidate_vec rows = {0};
    build_pruned_outline(&folder.outline, &pruned, run, &options, true);
    const struct run_node *nodes = folder.outline.run.nodes.items;
    for (uint32_t i = 0; i < pruned.count; i++)
        if (nodes[i].time.self > 0 && pruned.items[i].is_in_match)
            VEC_PUSH(rows,
                     {i, i, folder.outline.run.names.items[nodes[i].name],
                      sort_weight(options.sort, nodes[i].time.total, nodes[i].time.self, nodes[i].calls)});
    if (options.sort != SORT_USUAL)
        order_rows(rows.items, rows.count, options.sort);
    for (size_t i = 0; i < rows.count && job->output->error == 0; i++)
        put_line(&folder, rows.items[i].item, nodes[rows.items[i].item].time.self);
    outline_free(&folder.outline);
    stacked_free(&stacked);
    sampled_free(&sampled);
}

static const struct export_format folded_format = {
    .name = "folded",
    .suffix = ".folded",
    .summary = "stacks for flamegraph.pl and speedscope, in nanoseconds",
    .finish = put_stacks,
};
REGISTER(export_format, folded_format);
