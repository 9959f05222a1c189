#include "cli/common/command.h"

#include "base/message.h"
#include "cli/common/view_options.h"
#include "report/text/summary.h"
#include "report/text/terminal.h"
#include "report/views/diff.h"
#include "report/views/memory/diff.h"

#include <stdio.h>

struct request {
    struct run_source source;
    struct view_options options;
    double fail_above; /* negative if not given */
    VEC(const char *) folders;
    size_t folders_before;
    bool skips_time;
    bool skips_heap;
    struct sampled_changes samples;
    struct peak_changes peaks;
};

static void take_only(struct request *request) {
    request->skips_time = text_is_any_case(text_of(optarg), "heap");
    request->skips_heap = text_is_any_case(text_of(optarg), "time");
    if (!request->skips_time && !request->skips_heap)
        usage_error("--only needs time or heap, not '%s'", optarg);
}

/* argv[0] is passed over. */
static void take_arguments(struct request *request, int argc, char **argv) {
    static const struct option options[] = {
        VALUE_OPTION("fail-above", 'f'), VALUE_OPTION("only", 'o'), VIEW_OPTIONS, {0}};
    optind = 0;
    for (int option; (option = next_option(argc, argv, "", options)) != -1;)
        if (option == 'o')
            take_only(request);
        else if (!take_view_option(option, &request->source, &request->options))
            request->fail_above = percent_argument("--fail-above");
    while (optind < argc)
        VEC_PUSH(request->folders, argv[optind++]);
}

static void read_request(struct request *request, int argc, char **argv) {
    int divider = 1;
    while (divider < argc && strcmp(argv[divider], "--") != 0)
        divider++;
    take_arguments(request, divider, argv);
    request->folders_before = request->folders.count;
    if (divider < argc)
        take_arguments(request, argc - divider, argv + divider);
    if (request->folders.count == 2)
        request->folders_before = 1;
    if (request->folders.count < 2)
        usage_error("two folders are needed, the runs before and after");
    if (request->folders_before == 0 || request->folders_before == request->folders.count)
        usage_error("put -- between the runs before and the runs after");
}

static void add_rank(const struct run *run, const struct merged_rank *rank, void *spreads) {
    spreads_add_rank(spreads, run, rank);
}

/* The header and notes say if a run was cut short or lacks ranks, which would explain a change. */
static enum load_result add_run(struct comparison *comparison, struct request *request, size_t index) {
    const enum side side = index < request->folders_before ? BEFORE : AFTER;
    struct run run = {0};
    struct spreads spreads = {.names.depth = request->options.depth};
    struct run_source source = request->source;
    source.directory = request->folders.items[index];
    source.visit = add_rank;
    source.context = &spreads;
    const enum load_result result = run_load(&run, &source);
    if (result != LOAD_FAILED) {
        comparison_add(comparison, side, &run, &spreads, &request->options);
        sampled_changes_add(&request->samples, side, &run);
        if (!request->skips_heap)
            peak_changes_add(&request->peaks, side, &run, &request->options);
        fputs(side == BEFORE ? "Before  " : "After   ", stdout);
        print_run_line(&run, text_of(source.directory), terminal_columns() / 3);
        print_note_lines(&run);
    }
    spreads_free(&spreads);
    run_free(&run);
    return result;
}

static bool matches_any(const struct comparison *comparison) {
    for (size_t i = 0; i < comparison->regions.count; i++)
        if (comparison->regions.items[i].is_matched)
            return true;
    return false;
}

static int judge(const struct comparison *comparison, const struct request *request) {
    const bool judges_time = !request->skips_time && matches_any(comparison),
               judges_heap = has_peaks_to_judge(&request->peaks, &request->options);
    if (!judges_time && !judges_heap) {
        message("--fail-above has nothing to judge, as no region%s matches '%s'",
                can_compare_peaks(&request->peaks) ? " or variable" : "", request->options.match);
        return STATUS_BAD_INPUT;
    }
    size_t count = judges_time ? print_regressions(comparison, &request->options, request->fail_above) : 0;
    count +=
        judges_heap ? print_peak_regressions(&request->peaks, &request->options, request->fail_above) : 0;
    return count > 0 ? STATUS_FINDINGS : STATUS_FINE;
}

static int compare(struct comparison *comparison, const struct request *request) {
    if (request->skips_time && !can_compare_peaks(&request->peaks)) {
        message("--only heap needs runs that were all made with 'phase run --heap'");
        return STATUS_BAD_INPUT;
    }
    comparison_finish(comparison);
    print_selection("rank", &request->source.ranks);
    print_selection("thread", &request->source.threads);
    if (!request->skips_time)
        print_diff(comparison, &request->samples, &request->options);
    print_peak_changes(&request->peaks, &request->options);
    return request->fail_above < 0 ? STATUS_FINE : judge(comparison, request);
}

static int run_diff(int argc, char **argv) {
    struct request request = {.options = USUAL_VIEW_OPTIONS, .fail_above = -1};
    struct comparison comparison = {0};
    read_request(&request, argc, argv);
    enum load_result worst = LOAD_WHOLE;
    for (size_t i = 0; i < request.folders.count && worst != LOAD_FAILED; i++) {
        const enum load_result result = add_run(&comparison, &request, i);
        worst = result == LOAD_WHOLE ? worst : result;
    }
    const int status = worst == LOAD_FAILED ? STATUS_BAD_INPUT : compare(&comparison, &request);
    comparison_free(&comparison);
    sampled_changes_free(&request.samples);
    peak_changes_free(&request.peaks);
    VEC_FREE(request.folders);
    return worst == LOAD_WHOLE ? status : STATUS_BAD_INPUT;
}

static const struct command diff_command = {
    .name = "diff",
    .summary = "compare two runs, or two sets of runs",
    .usage =
        "phase diff [OPTIONS] BEFORE AFTER\n"
        "       phase diff [OPTIONS] BEFORE... -- AFTER...\n\n"
        "Shows how the time of each region changed, largest change first. Each operand is a folder of\n"
        "libphase's files or TAU's. With several runs on a side, changes within their spread are noise.\n"
        "Runs that were made with --heap have their peaks compared too.\n\n"
        "  --only WHAT        time or heap: compare and judge just that\n"
        "  --fail-above P     give status 1 if a region is more than P per cent slower, or a peak of\n"
        "                     the heap that much higher, beyond noise; it must be 1% of the whole,\n"
        "                     or be picked by --match or --min-percent\n" VIEW_OPTIONS_HELP,
    .run = run_diff,
};
REGISTER(command, diff_command);
