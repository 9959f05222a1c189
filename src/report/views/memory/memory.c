/* How the process's memory changed through the run, and in which regions. */
#include "analysis/events.h"
#include "analysis/memory/rise.h"
#include "profile/tau/events.h"
#include "report/view.h"
#include "report/views/memory/variables.h"

#include <math.h>
#include <stdio.h>

enum { USUAL_POINTS = 30, USUAL_REGIONS = 20, USUAL_GAUGES = 30, USUAL_VARIABLES = 5 };

static const struct gauge {
    const char *event;
    const char *title;
    double unit;
    bool is_in_timeline; /* unless the run came from TAU */
} gauges[] = {
    {EVENT_HEAP, "Heap Memory Used", KIB, true},
    {EVENT_RESIDENT, "Resident", KIB},
    {EVENT_PEAK_RESIDENT, "Peak resident", KIB},
    {EVENT_HEADROOM, "Headroom", MIB},
};

static struct label size_of(double value, const struct gauge *gauge) {
    return byte_size(whole_bytes(floor(value * gauge->unit)));
}

static void add_gauge(struct memory_report *report, struct table *table, const struct gauge *gauge,
                      const struct event_sums *sums) {
    SCOPED_VEC candidate_vec rows = {0};
    for (size_t i = 0; i < sums->events.count; i++)
        if (text_is(run_text(report->run, sums->events.items[i].subject), gauge->event))
            events_list_contexts(sums, &sums->events.items[i], &report->outline.run, SORT_FIRST, &rows);
    order_rows(rows.items, rows.count, SORT_FIRST);
    const size_t shown = wants_every_row(report->options) ? rows.count : MIN(rows.count, USUAL_GAUGES);
    for (size_t i = 0; i < shown; i++) {
        const struct event_sum *row = &sums->contexts.items[rows.items[i].item];
        struct marks marks = {""};
        if (row->subject != RUN_ROOT)
            snprintf(marks.text, sizeof marks.text, " in %.200s",
                     path_label(&report->outline.run, row->subject).text);
        table_add(table,
                  (struct label[]){count_of(row->values.count), size_of(row->values.min, gauge),
                                   size_of(statistics_mean(&row->values), gauge),
                                   size_of(row->values.max, gauge)},
                  (struct row_name){text_of(gauge->title), .marks = marks.text});
    }
    if (shown < rows.count)
        add_folded_row(table, NULL, rows.count - shown, 0, &report->legend);
}

/* Gives whether there were any. */
static bool print_gauges(struct memory_report *report) {
    static const struct column columns[] = {{"Count"}, {"Min"}, {"Mean"}, {"Max"}};
    struct table table = TABLE(columns, "Event");
    struct event_sums sums = {0};
    events_sum(&sums, report->run, &report->outline, NULL);
    for (size_t i = 0; i < COUNT_OF(gauges); i++)
        if ((!gauges[i].is_in_timeline || report->run->process_flags & PROCESS_FROM_TAU) &&
            name_matches(report->options, gauges[i].title))
            add_gauge(report, &table, &gauges[i], &sums);
    events_free(&sums);
    const bool has_rows = table.rows.count > 0;
    table_finish(&table);
    return has_rows;
}

static void print_rise(struct memory_report *report) {
    const struct memory_rise rise = memory_find_rise(report->run);
    if (!rise.first)
        return;
    struct marks unused;
    const struct row_name source = source_name(report, report->run, &rise.last->source, &unused);
    print_paragraph("%s grows by %s a sample, %s in all, up to: %.400s",
                    rise.is_of_heap ? "The live heap" : "The resident size",
                    byte_size(whole_bytes(rise.bytes_each)).text, byte_size(rise.bytes).text,
                    source.text.start);
}

/* Every run has this figure. */
static void print_peak_alone(const struct run *run) {
    const struct across_ranks *peak = &run->memory.final_peak_resident;
    if (peak->bytes.count > 0)
        printf("\nPeak resident:  %s%s\n", byte_size(across_ranks_range(peak).most).text,
               on_rank(run, peak->largest_rank).text);
}

static void print_samples(struct memory_report *report) {
    const struct run *run = report->run;
    const struct named_across peaks[] = {{"Peak live heap", &run->memory.peak_heap},
                                         {"Peak resident", true_peak_resident(&run->memory)}};
    putchar('\n');
    print_memory_peaks(report);
    print_rise(report);
    print_across_ranks(run, peaks, COUNT_OF(peaks));
    print_memory_plots(run);
    print_memory_samples(report);
    if (run->ranks > 1)
        print_paragraph("The samples are those of the largest rank, %u; choose another with --rank.",
                        run->memory.timeline_rank);
    /* With one sample for each label, this would only repeat the list. */
    if (run->memory.samples > run->memory.points.count || run->memory.samples > USUAL_POINTS ||
        run->ranks > 1)
        print_memory_points(report, USUAL_POINTS, true);
}

/* Gives whether the run has the heap over time. */
static bool print_tracked(struct memory_report *report) {
    const bool is_whole = report->heap->coverage == COVERS_WHOLE_HEAP;
    if (report->heap->blocks->peak.bytes.count == 0)
        return false;
    if (is_whole) {
        print_heap_plot(report->run);
        print_phase_peaks(report, USUAL_REGIONS);
    }
    putchar('\n');
    print_variables_at_peak(report, USUAL_VARIABLES, TABLE_BRIEF);
    putchar('\n');
    print_coverage(report);
    puts("See 'phase report --view heap' for more.");
    return is_whole;
}

static void print_memory_view(const struct run *run, const struct view_options *options) {
    struct heap heap;
    struct memory_report report;
    heap_build(&heap, run);
    memory_report_open(&report, &heap, options);
    if (run->memory.points.count > 0)
        print_samples(&report);
    else
        print_peak_alone(run);
    print_memory_growth(&report, USUAL_REGIONS);
    const bool has_gauges = print_gauges(&report);
    const bool has_figures =
        print_tracked(&report) || has_gauges || run->memory.points.count > 0 || run->memory.growth.count > 0;
    if (has_figures && run->process_flags & PROCESS_FROM_TAU)
        print_paragraph(
            "TAU's files keep neither the order nor the times of samples. What TAU calls heap is the "
            "peak resident size or, once it has tracked an allocation, the tracked bytes.");
    else if (run->process_flags & PROCESS_FROM_TAU)
        print_nothing_found(options, "TAU's files hold no memory samples.");
    else if (!has_figures && run->chosen_threads.count > 0)
        print_nothing_found(options, "The chosen threads took no memory samples.");
    else if (!has_figures)
        print_nothing_found(
            options, "No memory samples were taken. Call phase_memory_here or TAU_TRACK_MEMORY_HERE, "
                     "or run with TAU_TRACK_HEAP=1 or PHASE_MEMORY_SECONDS=1. For memory by variable, use "
                     "'phase run --heap'.");
    print_legend(&report.legend);
    print_hints(report.places.hints.items, report.places.hints.count);
    memory_report_close(&report);
    heap_free(&heap);
}

static const struct view memory_view = {
    .name = "memory",
    .summary = "memory samples in order, their peak, and growth by region",
    .print = print_memory_view,
};
REGISTER(view, memory_view);
