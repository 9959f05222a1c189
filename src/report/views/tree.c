/* The default view: where the time went, and a little of everything else. */
#include "report/view.h"

#include "analysis/tiny_routines.h"
#include "report/findings/findings.h"
#include "report/text/summary.h"
#include "report/text/terminal.h"
#include "report/views/events.h"
#include "report/views/memory/summary.h"
#include "report/views/samples.h"
#include "report/views/stacks.h"
#include "report/views/tiny_routines.h"
#include "report/views/tree_table.h"
#include "report/views/violations.h"

#include <stdio.h>

enum { ROWS_OF_STACKS = 20 };

/* As in "main() int (int, char **)", which is how programs for TAU name their timers. */
static bool is_c_signature(struct text name) {
    static const char *const types[] = {"char", "int", "float", "double", "void"};
    if (!text_find(name, "*)"))
        return false;
    struct text last_word = text_of("");
    for (struct text rest = text_trim(name, "*) "); rest.length > 0;)
        last_word = text_split(&rest, " (,");
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (text_is(last_word, types[i]))
            return true;
    return false;
}

/* Stars at both ends are a banner. */
static bool ends_in_overflow(struct text name) {
    name = text_trim(name, "])");
    return name.length > 2 && memcmp(name.start + name.length - 2, "**", 2) == 0 && name.start[0] != '*';
}

static void print_overflow_hint(const struct run *run) {
    enum { MOST_QUOTED = 60 };
    for (size_t i = 0; i < run->nodes.count; i++) {
        const struct text name = run_text(run, run->nodes.items[i].name);
        if (!ends_in_overflow(name) || is_c_signature(name))
            continue;
        const size_t left_out = name.length - MIN(name.length, MOST_QUOTED);
        putchar('\n');
        print_paragraph(
            "Hint: '%s%s' ends in ** as if a number overflowed its format, which merges iterations. "
            "Write the number with I0, or use a numbered phase.",
            left_out > 0 ? "..." : "", name.start + left_out);
        return;
    }
}

static void print_findings(const struct run *run, const struct sampled *sampled, const struct heap *heap) {
    struct findings findings;
    findings_make(&findings, run, sampled, heap);
    for (size_t i = 0; i < findings.count; i++) {
        printf("%s- ", i == 0 ? "\n" : "");
        print_wrapped(text_of(finding_line(&findings.at[i]).text), strlen("- "));
    }
    if (findings.count > 0 && (run->ranks > 1 || run->threads > 1) && !has_only_heap(heap, sampled))
        putchar('\n');
}

static void print_usage(const struct run *run) {
    const struct across_ranks *peak = &run->memory.final_peak_resident;
    if (peak->bytes.count == 0)
        return;
    const struct label cpu = rank_mean(run, run->cpu_ns), size = byte_size(across_ranks_range(peak).most);
    if (run->ranks > 1)
        print_paragraph("A rank used %s of CPU time on average, and at most %s of memory (rank %u).",
                        cpu.text, size.text, peak->largest_rank);
    else
        print_paragraph("The process used %s of CPU time, and at most %s of memory.", cpu.text, size.text);
}

static void print_overhead(const struct run *run) {
    if (run->starts == 0 || run->process_flags & PROCESS_FROM_TAU)
        return;
    const double percent = MIN(percent_of((double)run->overhead_ns, (double)run->thread_ns), 99);
    const uint64_t counted = MIN(run->counted_calls, run->starts);
    const double calls_ns =
        (double)(run->starts - counted) * pair_ns_of(run) + (double)counted * count_ns_of(run);
    print_paragraph(
        "Measuring cost about %s%s, %s of the time (%s at %.0f ns a pair%s%s).",
        rank_mean(run, run->overhead_ns).text, run->ranks > 1 ? " a rank" : "",
        percent < 0.1 ? "under 0.1%" : percentage(percent).text, plural(run->starts - counted, "start").text,
        pair_ns_of(run),
        counted > 0 ? label_of(", and %s counted at %.0f ns", count_of(counted).text, count_ns_of(run)).text
                    : "",
        percent >= 1 && (double)run->overhead_ns > 2 * calls_ns
            ? "; the rest went to new regions, counters and memory samples"
            : "");
}

/* With what follows it, the tree should fit about 60 lines. */
static size_t rows_for_tree(const struct run *run, const struct sampled *sampled) {
    enum { MOST = 46, FEWEST = 24, FOR_SAMPLES = 20, FOR_MEMORY = 10 };
    const size_t others = (sampled->count > 0 ? FOR_SAMPLES : 0U) +
                          (run->memory.points.count > 0 ? FOR_MEMORY : 0U) +
                          (run->heap.blocks.ranks > 0 ? FOR_MEMORY : 0U) + count_lines_of_events(run) +
                          2 * MIN(run->violations.count, 3) + run->notes.count;
    return MAX(MOST - MIN(others, MOST), FEWEST);
}

static void print_tree_view(const struct run *run, const struct view_options *options) {
    struct view_options brief = USUAL_VIEW_OPTIONS; /* for the tables below the tree */
    brief.match = options->match;
    struct sampled sampled;
    sampled_load(&sampled, run);
    struct heap heap;
    heap_build(&heap, run);
    const bool is_about_heap = has_only_heap(&heap, &sampled);
    if (!options->match)
        print_findings(run, &sampled, &heap);
    if (!is_about_heap) {
        print_basis(run, BASIS_BUSIEST_THREAD);
        print_tree_table(run, &sampled, options, rows_for_tree(run, &sampled));
    }
    if (run->nodes.count == 1 && run->code.stacks.count > 0 && sampled.count > 0) {
        print_heading("Call tree of the samples, in %s (more of it: --view stacks)", run_sampled_time(run));
        print_stacks_table(&sampled, options, ROWS_OF_STACKS);
    }
    print_overflow_hint(run);
    print_sampled_briefly(&sampled, &brief);
    sampled_free(&sampled);
    print_tiny_routines_briefly(run);
    print_memory_summary(&heap, &brief, is_about_heap);
    heap_free(&heap);
    print_events_briefly(run, &brief);
    print_violations_briefly(run);
    if (!(run->process_flags & PROCESS_FROM_TAU))
        putchar('\n');
    print_usage(run);
    print_overhead(run);
}

const struct view tree_view = {
    .name = "tree",
    .summary = "findings, the nested regions, and memory and events in brief",
    .print = print_tree_view,
};
REGISTER(view, tree_view);
