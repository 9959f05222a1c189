#include "report/views/stacks.h"

#include "analysis/code/stacked.h"
#include "report/text/terminal.h"
#include "report/views/samples.h"
#include "report/views/tree_table.h"

#include <stdio.h>

enum { USUAL_ROWS = 50 };

void print_stacks_table(struct sampled *sampled, const struct view_options *options, size_t usual_rows) {
    struct stacked stacked;
    const struct run *run = stacked_build(&stacked, sampled, STACKED_CPU_TIME);
    print_tree_table(run, &(struct sampled){.run = run}, options, usual_rows);
    stacked_free(&stacked);
}

static void print_stacks_view(const struct run *run, const struct view_options *options) {
    if (tell_if_not_sampled(run))
        return;
    struct sampled sampled;
    sampled_load(&sampled, run);
    if (sampled.count > 0) {
        print_paragraph("Times are sampled %s%s%s. Recursion is folded.", run_sampled_time(run),
                        sampled.threads > run->ranks ? ", summed over threads" : "",
                        run->ranks > 1 ? ", averaged over ranks" : "");
        if (run->code.stacks.count == 0)
            print_paragraph("This run has no stacks, so each routine stands without its callers.");
        print_stacks_table(&sampled, options, USUAL_ROWS);
    }
    print_sampling_summary(&sampled);
    print_sampled_legend(&sampled);
    sampled_free(&sampled);
}

static const struct view stacks_view = {
    .name = "stacks",
    .summary = "the call tree of a sampled run, under its phases",
    .print = print_stacks_view,
};
REGISTER(view, stacks_view);
