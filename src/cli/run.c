#include "cli/common/command.h"

#include "base/clock.h"
#include "base/message.h"
#include "cli/common/child.h"
#include "cli/common/journal.h"
#include "cli/common/preload.h"
#include "cli/report.h"
#include "profile/launcher.h"

#include <stdio.h>
#include <stdlib.h>

enum tool { TOOL_SAMPLER = 1, TOOL_PARALLEL = 2, TOOL_HEAP = 4, ALL_TOOLS = 7 };
enum { OPTION_NO_REPORT = 8 }; /* a bit beside those */

static void explain_nothing_parallel(void) {
    message(
        "no MPI call or OpenMP construct was seen: the program has none, or MPI, OpenMP or another tool that "
        "wraps them is linked statically");
}

/* As in 'mpirun phase run ./program'. No rank knows when the others are done, so none can report. */
static bool leaves_report_for_later(const struct run_source *source, bool saw_nothing_parallel) {
    struct process process = {0};
    launcher_identify(&process);
    if (process.flags & PROCESS_MAY_BE_ALONE)
        return false;
    if (process.ranks > 1 && process.rank == 0 && saw_nothing_parallel)
        explain_nothing_parallel();
    else if (process.ranks > 1 && process.rank == 0)
        message("when all %u ranks have ended, run 'phase report %s'", process.ranks, source->directory);
    if (process.ranks > 1 && process.rank == 0)
        run_store_first_rank(source);
    return process.ranks > 1 || process.rank > 0;
}

/* `preload` is NULL unless the run was sampled or its heap tracked. */
static void report_run(struct run_source source, const struct journal *journal, const struct preload *preload,
                       bool is_parallel, int status) {
    const char *usual = source.directory;
    const bool has_profile = !preload || preload->has_profile;
    source.directory = has_profile ? journal_choose_folder(journal, &source) : NULL;
    const bool saw_nothing_parallel = is_parallel && journal->programs.count == 0;
    if (source.directory && leaves_report_for_later(&source, saw_nothing_parallel))
        return;
    if (source.directory) {
        putchar('\n');
        const bool is_absent = print_report(source, &tree_view, &USUAL_VIEW_OPTIONS) != STATUS_FINE;
        fflush(stdout);
        if (source.directory != usual)
            message("this profile is in %s", source.directory);
        if (saw_nothing_parallel && (is_absent || preload))
            explain_nothing_parallel();
        else if (is_absent && status == 0 && !preload && journal->programs.count == 0)
            message("if the program has no call of its own, as with PHASE_SAMPLE=1 or -flto "
                    "-finstrument-functions, "
                    "the linker may have dropped libphase: link with '-l:libphase_keep.o -lphase'");
    }
    journal_tell_the_rest(journal, source.directory);
}

static bool preload_tools(int tools) {
    return (!(tools & TOOL_PARALLEL) || preload_parallel()) &&
           (!(tools & TOOL_SAMPLER) || preload_sampler()) && (!(tools & TOOL_HEAP) || preload_heap());
}

static int run_program(int argc, char **argv) {
    static const struct option options[] = {{"sample", no_argument, NULL, TOOL_SAMPLER},
                                            {"parallel", no_argument, NULL, TOOL_PARALLEL},
                                            {"heap", no_argument, NULL, TOOL_HEAP},
                                            {"all", no_argument, NULL, ALL_TOOLS},
                                            {"no-report", no_argument, NULL, OPTION_NO_REPORT},
                                            {0}};
    int tools = 0;
    bool asks_for_parallel = false, reports = true;
    for (int option; (option = next_option(argc, argv, "+", options)) != -1;) {
        tools |= option & ALL_TOOLS;
        if (option == ALL_TOOLS)
            setenv("PHASE_SAMPLE_LIGHT", "1", 0);
        reports &= option != OPTION_NO_REPORT;
        asks_for_parallel |= option == TOOL_PARALLEL;
    }
    if (optind == argc)
        usage_error("which program?");
    const struct run_source source = {.directory = directory_operand(optind, argv),
                                      .not_before_ns = (uint64_t)clock_ns(CLOCK_REALTIME)};
    struct preload preload;
    const bool measures_all_processes = tools & (TOOL_SAMPLER | TOOL_HEAP);
    if (!preload_tools(tools) || (measures_all_processes && !preload_begin(&preload, source.directory)))
        return STATUS_BAD_INPUT;
    struct journal journal;
    journal_begin(&journal);
    bool started;
    const int status = run_child(argv + optind, &started);
    journal_end(&journal);
    unsetenv("LD_PRELOAD"); /* the report may run addr2line, whose profile nobody wants */
    if (measures_all_processes)
        preload_end(&preload, status, journal_has_losses(&journal));
    if (started && reports)
        report_run(source, &journal, measures_all_processes ? &preload : NULL, asks_for_parallel, status);
    if (started && reports && measures_all_processes && !journal_has_losses(&journal))
        preload_explain_gaps(&preload, argv[optind]);
    journal_free(&journal);
    return status;
}

static const struct command run_command = {
    .name = "run",
    .summary = "run a program, then print its report",
    .usage =
        "phase run [--all] [--sample] [--parallel] [--heap] [--no-report] [--] PROGRAM [ARGUMENTS...]\n\n"
        "Runs the program, which may be mpirun or a script, and prints the report of that run. The status\n"
        "is the program's. For these options it need not be linked with libphase; compile it with -g for\n"
        "lines and variables.\n\n"
        "  --all        all three below; a long run is sampled at a quarter of the rate\n"
        "  --sample     also find the hot routines and lines\n"
        "  --parallel   also time MPI calls and OpenMP constructs, to find who waits for whom\n"
        "  --heap       also track every block of the heap, to find what made the peak and what leaks\n"
        "  --no-report  only write the profile\n",
    .run = run_program,
};
REGISTER(command, run_command);
