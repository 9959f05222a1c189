#include "report/views/memory/summary.h"

#include "report/views/memory/variables.h"

#include <stdio.h>

enum { POINTS_SHOWN = 6, VARIABLES_BELOW_TREE = 4, VARIABLES_ALONE = 10 };

static void print_samples_briefly(struct memory_report *report) {
    if (!print_memory_points(report, POINTS_SHOWN, false))
        putchar('\n');
    print_memory_peaks(report);
    print_memory_growth(report, 0);
    puts("See 'phase report --view memory' for more.");
}

static void print_blocks_briefly(const struct memory_report *report, bool is_alone) {
    const bool is_whole = report->heap->coverage == COVERS_WHOLE_HEAP;
    const size_t mistakes = report->run->memory.mistakes.count;
    putchar('\n');
    if (is_whole) {
        print_variables_at_peak(report, is_alone ? VARIABLES_ALONE : VARIABLES_BELOW_TREE, TABLE_BRIEF);
        putchar('\n');
    }
    print_totals_at_end(report);
    print_coverage(report);
    if (is_alone)
        print_hints(report->heap->hints.items, report->heap->hints.count);
    if (mistakes > 0)
        printf("%s with allocations. ", plural(mistakes, "mistake").text);
    printf("See 'phase report --view %s' for more.\n", is_whole && mistakes == 0 ? "heap" : "leaks");
}

void print_memory_summary(const struct heap *heap, const struct view_options *options, bool is_alone) {
    const struct run_memory *memory = &heap->run->memory;
    const bool has_samples = memory->points.count > 0 || memory->growth.count > 0,
               has_blocks = heap->coverage != COVERS_NOTHING || memory->mistakes.count > 0;
    if (!has_samples && !has_blocks)
        return;
    struct memory_report report;
    memory_report_open(&report, heap, options);
    if (has_samples)
        print_samples_briefly(&report);
    if (has_blocks)
        print_blocks_briefly(&report, is_alone);
    memory_report_close(&report);
}
