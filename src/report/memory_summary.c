#include "report/memory_summary.h"

#include "report/places.h"
#include "report/terminal.h"
#include "report/units.h"

#include <stdio.h>

enum { POINTS_SHOWN = 12 };

void print_memory_summary(const struct run *run) {
    const size_t shown = MIN(run->memory.points.count, POINTS_SHOWN);
    if (shown == 0)
        return;
    struct places places = {.run = run};
    for (size_t i = 0; i < shown; i++)
        places_ask(&places, run->memory.points.items[i].all.source.site);
    places_resolve(&places);
    print_heading("Memory samples (the largest at each place)");
    printf("%10s %10s %10s %9s  %s\n", "Live heap", "Resident", "Peak", "Samples", "Where");
    for (size_t i = 0; i < shown; i++) {
        const struct memory_point *point = &run->memory.points.items[i].all;
        size_t left =
            terminal_columns() - (size_t)printf("%10s %10s %10s %9s  ", byte_size(point->heap.most).text,
                                                byte_size(point->resident.most).text,
                                                byte_size(run->memory.peak_resident.most).text,
                                                count_of(point->count).text);
        const struct place_label line = places_label(&places, point->source.site, false);
        left -= print_text(
            point->source.label == NONE ? text_of(line.text) : run_text(run, point->source.label), left / 2);
        left -= (size_t)printf(" in ");
        print_path(run, point->source.node, left);
        putchar('\n');
    }
    if (run->memory.points.count > shown)
        printf("And %s more.\n", count_of(run->memory.points.count - shown).text);
    places_free(&places);
}
