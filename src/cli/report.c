#include "cli/report.h"

#include "cli/command.h"
#include "report/summary.h"

#include <stdio.h>
#include <stdlib.h>

int print_report(struct run_source source, const struct view *view, const struct view_options *options) {
    struct run run = {0};
    source.visit = view->visit;
    const enum load_result result = run_load(&run, &source);
    if (result != LOAD_FAILED) {
        print_run_header(&run);
        view->print(&run, options);
        print_notes(&run);
    }
    run_free(&run);
    return result == LOAD_WHOLE ? STATUS_FINE : STATUS_BAD_INPUT;
}

static const struct view *view_named(const char *name) {
    FOR_EACH_REGISTERED (view, view)
        if (strcmp((*view)->name, name) == 0)
            return *view;
    usage_error("unknown view '%s'", name);
}

static int run_report(int argc, char **argv) {
    static const struct option options[] = {
        {"view", required_argument, NULL, 'v'},
        {"depth", required_argument, NULL, 'd'},
        {"min-percent", required_argument, NULL, 'p'},
        {0},
    };
    const struct view *view = &tree_view;
    struct view_options chosen = USUAL_VIEW_OPTIONS;
    for (int option; (option = next_option(argc, argv, "", options)) != -1;) {
        uint64_t depth;
        char *end;
        if (option == 'v') {
            view = view_named(optarg);
        } else if (option == 'd') {
            if (!text_to_number(text_of(optarg), 10, &depth))
                usage_error("--depth needs a whole number, not '%s'", optarg);
            chosen.depth = (uint32_t)MIN(depth, UINT32_MAX);
        } else {
            chosen.min_percent = strtod(optarg, &end);
            if (end == optarg || *end || !(chosen.min_percent >= 0))
                usage_error("--min-percent needs a number from 0, not '%s'", optarg);
        }
    }
    return print_report((struct run_source){.directory = directory_operand(argc, argv)}, view, &chosen);
}

static void list_views(void) {
    puts("\nViews:");
    FOR_EACH_REGISTERED (view, view)
        printf("  %-9s%s\n", (*view)->name, (*view)->summary);
}

static const struct command report_command = {
    .name = "report",
    .summary = "print a view of a profile",
    .usage = "phase report [OPTIONS] [DIR]\n\n"
             "Prints the latest run in DIR (default: $PROFILEDIR, then the working directory).\n\n"
             "  --view VIEW        what to show (default: tree)\n"
             "  --depth N          show N levels of the tree\n"
             "  --min-percent P    fold rows under P per cent of the run; 0 shows every row\n",
    .print_more_help = list_views,
    .run = run_report,
};
REGISTER(command, report_command);
