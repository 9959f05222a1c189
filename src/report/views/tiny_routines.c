#include "report/views/tiny_routines.h"

#include "analysis/tiny_routines.h"
#include "report/text/terminal.h"
#include "report/text/units.h"

#include <stdio.h>

enum { ROUTINES_SHOWN = 20 };

void print_tiny_routines(const struct run *run) {
    SCOPED_VEC tiny_routines all = {0};
    find_tiny_routines(run, &all);
    const struct tiny_routine *routines = all.items;
    const size_t count = MIN(all.count, ROUTINES_SHOWN);
    if (count == 0)
        return;
    print_heading("Routines that are mostly overhead");
    printf("%15s %10s %10s  %s\n", "Calls", "Per call", "Overhead", "Routine");
    for (size_t i = 0; i < count; i++) {
        const double calls = (double)routines[i].calls;
        const int used =
            printf("%15s %10s %10s  ", count_of(routines[i].calls).text,
                   duration((double)routines[i].total_ns / calls).text, duration(routines[i].cost_ns).text);
        print_text(run_label(run, routines[i].name), terminal_columns() - (size_t)used);
        putchar('\n');
    }
    puts("To leave them out, save these lines as select.tau and build with 'phase fc --select select.tau'.\n"
         "TAU_SELECT_FILE=select.tau hides them without a rebuild:\n"
         "  BEGIN_EXCLUDE_LIST");
    for (size_t i = 0; i < count; i++) {
        fputs("  ", stdout);
        print_text(region_code(&run->regions, routines[i].name)->title, SIZE_MAX);
        putchar('\n');
    }
    puts("  END_EXCLUDE_LIST");
}

void print_tiny_routines_briefly(const struct run *run) {
    SCOPED_VEC tiny_routines all = {0};
    find_tiny_routines(run, &all);
    if (all.count == 0)
        return;
    const struct text first = text_start(run_label(run, all.items[0].name), 100);
    putchar('\n');
    print_paragraph(
        "%.*s%s mostly overhead; --view flat shows how to leave %s out.", (int)first.length, first.start,
        all.count > 1 ? label_of(" and %s are", plural(all.count - 1, "more routine").text).text : " is",
        all.count > 1 ? "them" : "it");
}
