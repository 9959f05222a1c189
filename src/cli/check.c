#include "cli/command.h"

#include "profile/run/load.h"
#include "report/summary.h"
#include "report/violations.h"

static int run_check(int argc, char **argv) {
    next_option(argc, argv, "", NULL);
    struct run run = {0};
    const enum load_result result =
        run_load(&run, &(struct run_source){.directory = directory_operand(argc, argv)});
    if (result != LOAD_FAILED) {
        print_violations_in_full(&run);
        print_notes(&run);
    }
    const bool has_findings = run.violations.count > 0;
    run_free(&run);
    return result != LOAD_WHOLE ? STATUS_BAD_INPUT : has_findings ? STATUS_FINDINGS : STATUS_FINE;
}

static const struct command check_command = {
    .name = "check",
    .summary = "list nesting mistakes with their source lines",
    .usage = "phase check [DIR]\n\n"
             "Lists the nesting violations of the latest run in DIR (default: $PROFILEDIR, then the working\n"
             "directory). The status is 1 if there are any.\n",
    .run = run_check,
};
REGISTER(command, check_command);
