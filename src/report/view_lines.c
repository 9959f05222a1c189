/* The hottest source lines, in the whole run and in each phase. */
#include "report/view.h"

#include "report/sampled_print.h"
#include "report/terminal.h"
#include "report/units.h"

#include <stdio.h>
#include <stdlib.h>

enum { LINES_SHOWN = 20, PHASES_SHOWN = 10, LINES_PER_PHASE = 5 };

/* The nodes whose nearest region that a user wrote has one name. */
struct phase {
    uint32_t node; /* the first of them that is no routine */
    uint32_t last_member;
    uint64_t cpu_ns;
};

struct phases {
    VEC(struct phase) all;
    index_vec of_node;
    index_vec earlier_member; /* by node; NONE for the first */
};

static void group_nodes(const struct run *run, struct phases *phases) {
    struct map by_name = {0};
    for (uint32_t i = 0; i < run->nodes.count; i++) {
        const struct run_node *node = &run->nodes.items[i];
        const bool is_routine =
            i != RUN_ROOT && (node->flags & (NODE_AUTOMATIC | NODE_PHASE)) == NODE_AUTOMATIC;
        const uint32_t at = is_routine ? phases->of_node.items[node->parent]
                                       : map_number(&by_name, node->name, phases->all.count);
        if (at == phases->all.count)
            VEC_PUSH(phases->all, {i, NONE, 0});
        VEC_PUSH(phases->of_node, at);
        VEC_PUSH(phases->earlier_member, phases->all.items[at].last_member);
        phases->all.items[at].last_member = i;
    }
    for (size_t i = 0; i < run->code.samples.count; i++)
        phases->all.items[phases->of_node.items[run->code.samples.items[i].node]].cpu_ns +=
            run->code.samples.items[i].cpu_ns;
    map_free(&by_name);
}

static int hottest_first(const void *a, const void *b) {
    const struct phase *ours = a, *theirs = b;
    if (ours->cpu_ns != theirs->cpu_ns)
        return ours->cpu_ns < theirs->cpu_ns ? 1 : -1;
    return ours->node < theirs->node ? -1 : 1;
}

static void print_phase(struct sampled *sampled, const struct phases *phases, const struct phase *phase,
                        const struct view_options *options) {
    const struct run *run = sampled->run;
    index_vec members = {0};
    for (uint32_t node = phase->last_member; node != NONE; node = phases->earlier_member.items[node])
        VEC_PUSH(members, node);
    sampled_rows rows = {0};
    sampled_rank_nodes(sampled, BY_LINE, members.items, members.count, &rows);
    printf("\n%s%s", style(STYLE_BOLD), phase->node == RUN_ROOT ? "Outside every phase" : "In ");
    if (phase->node != RUN_ROOT)
        print_text(run_text(run, run->nodes.items[phase->node].name), terminal_columns() - 30);
    printf("%s: %s, %.1f%%\n", style(STYLE_PLAIN), duration((double)phase->cpu_ns).text,
           percent_of((double)phase->cpu_ns, (double)sampled->cpu_ns));
    print_sampled_table(sampled, BY_LINE, &rows, (struct row_limit){LINES_PER_PHASE, options->min_percent});
    VEC_FREE(rows);
    VEC_FREE(members);
}

static void print_phases(struct sampled *sampled, const struct view_options *options) {
    struct phases phases = {0};
    group_nodes(sampled->run, &phases);
    qsort(phases.all.items, phases.all.count, sizeof *phases.all.items, hottest_first);
    size_t hidden = 0;
    for (size_t i = 0; phases.all.count > 1 && i < phases.all.count && phases.all.items[i].cpu_ns > 0; i++) {
        const double share = percent_of((double)phases.all.items[i].cpu_ns, (double)sampled->cpu_ns);
        if (options->min_percent >= 0 ? share >= options->min_percent : i < PHASES_SHOWN)
            print_phase(sampled, &phases, &phases.all.items[i], options);
        else
            hidden++;
    }
    if (hidden > 0)
        printf("\nAnd %s with less; --min-percent 0 shows all.\n", plural(hidden, "phase").text);
    VEC_FREE(phases.all);
    VEC_FREE(phases.of_node);
    VEC_FREE(phases.earlier_member);
}

static void print_lines_view(const struct run *run, const struct view_options *options) {
    if (run->code.samplings.count == 0) {
        puts("\nThis run was not sampled. Use 'phase run --sample PROGRAM', or set PHASE_SAMPLE=1.");
        return;
    }
    struct sampled sampled;
    sampled_load(&sampled, run);
    sampled_rows rows = {0};
    sampled_rank(&sampled, BY_LINE, &rows);
    if (rows.count > 0) {
        print_heading("Hot lines");
        print_sampled_table(&sampled, BY_LINE, &rows, (struct row_limit){LINES_SHOWN, options->min_percent});
        print_phases(&sampled, options);
    }
    print_sampling_summary(&sampled);
    print_sampled_legend(&sampled);
    VEC_FREE(rows);
    sampled_free(&sampled);
}

static const struct view lines_view = {
    .name = "lines",
    .summary = "the hottest source lines of a sampled run, in all and by phase",
    .print = print_lines_view,
};
REGISTER(view, lines_view);
