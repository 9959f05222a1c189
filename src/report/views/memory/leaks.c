/* What was left at the end, to the byte and by call path, and the mistakes in the calls that announce blocks.
 */
#include "report/view.h"
#include "report/views/memory/variables.h"

#include <stdio.h>

enum { USUAL_LEAKS = 40, USUAL_AT_PEAK = 20, USUAL_MISTAKES = 20 };

static void print_mistakes(const struct memory_report *report) {
    const struct run *run = report->run;
    const size_t count = run->memory.mistakes.count;
    const size_t shown = wants_every_row(report->options) ? count : MIN(count, USUAL_MISTAKES);
    if (count > 0)
        print_heading("Mistakes");
    for (size_t i = 0; i < shown; i++) {
        const struct allocation_mistake *mistake = &run->memory.mistakes.items[i];
        char buffer[4 * sizeof(struct long_label)];
        struct output text = output_to_string(buffer, sizeof buffer);
        allocation_mistake_describe(&text, mistake, run_text(run, mistake->site),
                                    run_text(run, mistake->other_site));
        put_format(&text, " (first in %s)", path_label(run, mistake->node).text);
        const int indent = printf("%10sx  ", count_of(mistake->count).text);
        print_wrapped(text_of(output_string(&text)), (size_t)indent);
    }
    if (shown < count)
        printf("And %s more; --min-percent 0 lists all.\n", count_of(count - shown).text);
}

/* They may be parts of a pool, which the heap knows only as a whole. */
static void print_announced_too(const struct run *run) {
    const struct across_ranks *live = &run->announced.live;
    if (live->bytes.count == 0)
        return;
    putchar('\n');
    print_paragraph("The program also announced blocks itself, of which %s is still allocated. Those are not "
                    "counted again.",
                    byte_size(whole_bytes(live->bytes.sum)).text);
}

static void print_blocks(const struct memory_report *report) {
    const struct heap *heap = report->heap;
    const bool is_whole = heap->coverage == COVERS_WHOLE_HEAP;
    const struct named_across totals[] = {
        {is_whole ? "Left at the end" : "Still allocated", &heap->blocks->live},
        {"Peak of tracked memory", &heap->blocks->peak}};
    print_coverage(report);
    if (coverage_words(heap).text[0])
        putchar('\n');
    print_variables_at_end(report, USUAL_LEAKS, TABLE_EXACT);
    if (!is_whole && heap->blocks->peak.bytes.count > 0) {
        putchar('\n');
        print_variables_at_peak(report, USUAL_AT_PEAK, TABLE_EXACT);
    }
    print_across_ranks(report->run, totals, is_whole ? 1 : COUNT_OF(totals));
    if (is_whole)
        print_announced_too(report->run);
    if (heap->hints.count > 0)
        putchar('\n');
    print_hints(heap->hints.items, heap->hints.count);
}

static void print_leaks_view(const struct run *run, const struct view_options *options) {
    struct heap heap;
    struct memory_report report;
    heap_build(&heap, run);
    memory_report_open(&report, &heap, options);
    putchar('\n');
    if (heap.coverage == COVERS_NOTHING)
        print_nothing_tracked(run);
    else
        print_blocks(&report);
    print_mistakes(&report);
    memory_report_close(&report);
    heap_free(&heap);
}

static const struct view leaks_view = {
    .name = "leaks",
    .summary = "what is lost, held or still allocated at the end, by call path",
    .print = print_leaks_view,
};
REGISTER(view, leaks_view);
