/* The table of each region's own peak of the heap. */
#include "report/views/memory/report.h"

#include "analysis/memory/phase_peaks.h"

void print_phase_peaks(struct memory_report *report, size_t usual_count) {
    static const struct column columns[] = {{"heap", "Peak"}, {"rank", "On"}, {"Allocations"}, {"In all"}};
    struct table table = TABLE(columns, "Region");
    SCOPED_VEC phase_peaks peaks = {0};
    SCOPED_VEC candidate_vec list = {0};
    phase_peaks_build(&peaks, report->run, &report->outline);
    phase_peaks_list(&peaks, &report->outline, report->options, &list);
    const size_t shown = choose_rows(&list, report->options, usual_count);
    if (report->options->sort == SORT_USUAL)
        order_rows(list.items, shown, SORT_FIRST);
    for (size_t i = 0; i < shown; i++) {
        const struct phase_peak *own = &peaks.items[list.items[i].item];
        const struct label cells[] = {byte_size(own->peak.bytes),
                                      report->run->ranks > 1 ? label_of("%u", own->peak.rank)
                                                             : (struct label){""},
                                      count_of(own->allocated.blocks), byte_size(own->allocated.bytes)};
        table_add(&table, cells,
                  (struct row_name){.path_in = &report->outline.run, .path = list.items[i].item});
    }
    if (shown < list.count)
        add_folded_row(&table, NULL, list.count - shown, 0, &report->legend);
    table_finish(&table);
}
