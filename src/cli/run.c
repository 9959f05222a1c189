#include "cli/command.h"

#include "base/clock.h"
#include "cli/child.h"
#include "cli/report.h"

#include <stdio.h>

static int run_program(int argc, char **argv) {
    next_option(argc, argv, "+", NULL);
    if (optind == argc)
        usage_error("which program?");
    const struct run_source source = {.directory = directory_operand(optind, argv),
                                      .not_before_ns = (uint64_t)clock_ns(CLOCK_REALTIME)};
    bool started;
    const int status = run_child(argv + optind, &started);
    if (started) {
        putchar('\n');
        print_report(source, &tree_view, &USUAL_VIEW_OPTIONS);
    }
    return status;
}

static const struct command run_command = {
    .name = "run",
    .summary = "run a program, then print its report",
    .usage = "phase run [--] PROGRAM [ARGUMENTS...]\n\n"
             "Runs the program, which may be mpirun, and prints the report of that run. The status is the\n"
             "program's.\n",
    .run = run_program,
};
REGISTER(command, run_command);
