/* The peaks of the memory samples, the samples in order, and their figures by label. */
#include "report/views/memory/report.h"

#include "analysis/memory/samples.h"

#include <stdio.h>

static void print_peak(struct memory_report *report, const char *title, uint64_t bytes, const char *relation,
                       const struct memory_sample *sample) {
    struct marks marks;
    const struct row_name name = source_name(report, report->run, &sample->source, &marks);
    const char *quote = sample->source.label != NONE ? "'" : "";
    print_paragraph("%s %s%s, %s sample %s (%s): %s%.400s%s%s", title, byte_size(bytes).text,
                    on_rank(report->run, report->run->memory.timeline_rank).text, relation,
                    count_of(sample->number).text, duration((double)sample->time_ns).text, quote,
                    name.text.start, quote, marks.text);
}

void print_memory_peaks(struct memory_report *report) {
    const struct memory_peaks peaks = memory_peaks(report->run);
    if (report->run->memory.timeline.count == 0)
        return;
    if (peaks.heap)
        print_peak(report, "Peak live heap:", peaks.heap->figures.heap, "at", peaks.heap);
    else
        puts("Peak live heap: unavailable");
    if (!peaks.peak_resident) {
        puts("Peak resident:  unavailable");
        return;
    }
    /* The kernel also sees peaks that come and go between samples. */
    const uint64_t peak = peaks.peak_resident->figures.peak_resident;
    const uint64_t final_peak = across_ranks_range(&report->run->memory.final_peak_resident).most;
    if (report->run->ranks == 1 && figure_exceeds(final_peak, peak + peak / 10)) {
        print_peak(report, "Peak resident: ", final_peak, "after", &VEC_LAST(report->run->memory.timeline));
        return;
    }
    const bool was_sampled = peaks.resident && peaks.resident->figures.resident >= peak - peak / 100;
    print_peak(report, "Peak resident: ", peak, was_sampled ? "at" : "before",
               was_sampled ? first_as_large(report->run, peaks.resident) : peaks.peak_resident);
}

static void add_sample(struct memory_report *report, struct table *table, const struct memory_sample *sample,
                       const struct memory_figures *before) {
    const struct memory_figures *now = &sample->figures;
    const struct label cells[] = {
        count_of(sample->number),      duration((double)sample->time_ns),
        byte_size(now->heap),          size_change(before->heap, now->heap),
        byte_size(now->resident),      size_change(before->resident, now->resident),
        byte_size(now->peak_resident),
    };
    struct marks marks;
    table_add(table, cells, source_name(report, report->run, &sample->source, &marks));
}

void print_memory_samples(struct memory_report *report) {
    const struct run_memory *memory = &report->run->memory;
    const bool has_heap = memory->peak_heap.bytes.count > 0;
    const struct column columns[] = {{"#"},
                                     {"Time"},
                                     {"Live heap"},
                                     {"Change"},
                                     {"Resident"},
                                     {"Change", NULL, has_heap},
                                     {"resident", "Peak"}};
    struct table table = TABLE(columns, "Label");
    SCOPED_VEC candidate_vec list = {0};
    const size_t shown = memory_choose_samples(&report->places, &report->outline, report->options, &list);
    struct memory_figures before = {UNAVAILABLE, UNAVAILABLE, UNAVAILABLE};
    for (size_t i = 0; i < shown; i++) {
        const struct memory_sample *sample = &memory->timeline.items[list.items[i].item];
        add_sample(report, &table, sample, &before);
        before = sample->figures;
    }
    table_finish(&table);
    if (shown < list.count)
        print_paragraph(
            "These are %s of %s: the peaks and the largest steps. A change is since the row above. "
            "--min-percent 0 lists all.",
            count_of(shown).text, plural(list.count, "kept sample").text);
}

static void add_point(struct memory_report *report, struct table *table,
                      const struct run_memory_point *point) {
    const struct across_ranks *across = main_across(point);
    const bool has_heap = report->run->memory.peak_heap.bytes.count > 0;
    struct memory_range range = has_heap ? point->all.heap : point->all.resident;
    struct label rank = {""};
    if (report->run->ranks > 1 && across->bytes.count > 0) {
        range = across_ranks_range(across);
        rank = label_of("%u", across->largest_rank);
    }
    const struct label cells[] = {count_of(point->all.count),
                                  byte_size(range.least),
                                  byte_size(range.mean),
                                  byte_size(range.most),
                                  rank,
                                  has_heap ? byte_size(point->all.resident.most) : (struct label){""}};
    struct memory_source source = point->all.source;
    source.node = point->has_many_nodes ? RUN_ROOT : source.node;
    struct marks marks;
    table_add(table, cells, source_name(report, &report->outline.run, &source, &marks));
}

bool print_memory_points(struct memory_report *report, size_t usual_count, bool has_entries_and_exits) {
    const struct run_memory *memory = &report->run->memory;
    const char *figure = memory->peak_heap.bytes.count > 0 ? "Heap" : "Resident";
    const struct column columns[] = {{"Samples"},     {"min", figure},     {"mean", figure},
                                     {"max", figure}, {"rank", "Largest"}, {"max", "Resident"}};
    struct table table = TABLE(columns, report->run->ranks > 1 ? "Label (of each rank's largest)" : "Label");
    SCOPED_VEC point_vec rows = {0};
    SCOPED_VEC candidate_vec list = {0};
    memory_list_points(&report->places, &report->outline, report->options, has_entries_and_exits, &rows,
                       &list);
    struct view_options order = *report->options;
    order.sort = order.sort == SORT_TOTAL ? SORT_TOTAL : SORT_FIRST;
    const size_t shown = choose_rows(&list, &order, usual_count);
    for (size_t i = 0; i < shown; i++)
        add_point(report, &table, &rows.items[list.items[i].item]);
    if (shown < list.count)
        add_folded_row(&table, NULL, list.count - shown, 0, &report->legend);
    const bool has_rows = table.rows.count > 0;
    table_finish(&table);
    return has_rows;
}
