#include "report/views/memory/summary.h"

#include "report/views/memory/report.h"

#include <stdio.h>

enum { POINTS_SHOWN = 6 };

static void print_samples_briefly(const struct run *run, const struct view_options *options) {
    struct memory_report report;
    memory_report_open(&report, run, options);
    if (!print_memory_points(&report, POINTS_SHOWN, false))
        putchar('\n');
    print_memory_peaks(&report);
    print_memory_growth(&report, 0);
    memory_report_close(&report);
    puts("See 'phase report --view memory' for more.");
}

void print_memory_summary(const struct run *run, const struct view_options *options) {
    const struct run_memory *memory = &run->memory;
    if (memory->points.count > 0 || memory->growth.count > 0)
        print_samples_briefly(run, options);
    if (memory->allocations.count == 0 && memory->mistakes.count == 0)
        return;
    putchar('\n');
    print_leak_total(run);
    if (memory->mistakes.count > 0)
        printf("%s with allocations. ", plural(memory->mistakes.count, "mistake").text);
    puts("See 'phase report --view leaks' for more.");
}
