/* The hottest source lines, in the whole run and in each phase. */
#include "report/view.h"

#include "analysis/code/phases.h"
#include "report/text/marks.h"
#include "report/text/terminal.h"
#include "report/text/units.h"
#include "report/views/samples.h"

#include <stdio.h>

enum { LINES_SHOWN = 20, PHASES_SHOWN = 10, LINES_PER_PHASE = 5 };

static struct text name_of(const struct sampled_phases *phases, const struct sampled_phase *phase) {
    return run_label(&phases->outline.run, phases->outline.run.nodes.items[phase->node].name);
}

static void print_phase_heading(const struct sampled_phases *phases, const struct sampled_phase *phase,
                                double share) {
    printf("\n%s%s", style(STYLE_BOLD), phase->node == RUN_ROOT ? "Outside every phase" : "In ");
    if (phase->node != RUN_ROOT)
        print_text(name_of(phases, phase), terminal_columns() - 30);
    printf("%s: %s, %.1f%%\n", style(STYLE_PLAIN), duration((double)phase->cpu_ns).text, share);
}

/* Gives the number of phases that it showed or counted. */
static size_t print_phases(struct sampled *sampled, const struct view_options *options) {
    struct sampled_phases phases = {0};
    sampled_phases_build(&phases, sampled->run, options);
    SCOPED_VEC sampled_rows rows = {0};
    size_t shown = 0, hidden = 0;
    for (size_t i = 0; phases.all.count > 1 && i < phases.all.count && phases.all.items[i].cpu_ns > 0; i++) {
        const struct sampled_phase *phase = &phases.all.items[i];
        const double share = percent_of((double)phase->cpu_ns, (double)sampled->cpu_ns);
        if (options->min_percent >= 0 ? share < options->min_percent : shown == PHASES_SHOWN) {
            hidden++;
            continue;
        }
        sampled_phase_lines(sampled, &phases, phase, &rows);
        if (!name_matches(options, name_of(&phases, phase).start)) /* which would pick all its rows */
            keep_matching_rows(&rows, options);
        if (rows.count > 0) {
            print_phase_heading(&phases, phase, share);
            print_sampled_table(sampled, BY_LINE, &rows, options, LINES_PER_PHASE);
            shown++;
        }
    }
    if (hidden > 0)
        printf("\nAnd %s with less; --min-percent 0 shows all.\n", plural(hidden, "phase").text);
    sampled_phases_free(&phases);
    return shown + hidden;
}

static void print_lines_view(const struct run *run, const struct view_options *options) {
    if (tell_if_not_sampled(run))
        return;
    struct sampled sampled;
    sampled_load(&sampled, run);
    SCOPED_VEC sampled_rows rows = {0};
    sampled_rank(&sampled, BY_LINE, &rows);
    keep_matching_rows(&rows, options);
    if (rows.count > 0) {
        print_heading("Hot lines");
        print_sampled_table(&sampled, BY_LINE, &rows, options, LINES_SHOWN);
    }
    if (print_phases(&sampled, options) == 0 && rows.count == 0 && options->match)
        print_nothing_found(options, "");
    print_sampling_summary(&sampled);
    print_sampled_legend(&sampled);
    sampled_free(&sampled);
}

static const struct view lines_view = {
    .name = "lines",
    .summary = "the hottest source lines of a sampled run, in all and by phase",
    .print = print_lines_view,
};
REGISTER(view, lines_view);
