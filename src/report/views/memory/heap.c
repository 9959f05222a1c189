/* The heap by variable: what made the peak, what leaks, and what allocates most often. */
#include "analysis/memory/resident.h"
#include "report/view.h"
#include "report/views/memory/variables.h"

#include <stdio.h>

enum { USUAL_AT_PEAK = 15, USUAL_PHASES = 12, USUAL_STATICS = 8, USUAL_AT_END = 12, USUAL_LINES = 10 };

static void add_statics(struct memory_report *report, struct table *table, const struct resident *resident) {
    SCOPED_VEC candidate_vec list = {0};
    struct view_options by_size = *report->options;
    by_size.sort = SORT_USUAL;
    for (uint32_t i = 0; i < resident->statics.count; i++) {
        const double bytes = (double)resident->statics.items[i].bytes;
        if (name_matches(&by_size, resident->statics.items[i].name))
            VEC_PUSH(list, {i, i, NULL, bytes, percent_of(bytes, (double)resident->bytes)});
    }
    const size_t shown = choose_rows(&list, &by_size, USUAL_STATICS);
    for (size_t i = 0; i < shown; i++) {
        const struct static_variable *variable = &resident->statics.items[list.items[i].item];
        table_add(table, (struct label[]){byte_size(variable->bytes), byte_size(variable->declared_bytes)},
                  (struct row_name){text_of(variable->name), .indent = 2});
    }
    if (shown < list.count)
        add_folded_row(table, NULL, list.count - shown, 2, &report->legend);
}

static void print_resident(struct memory_report *report) {
    static const struct column columns[] = {{"Resident"}, {"Declared"}};
    struct table table = TABLE(columns, "Beside the heap");
    struct resident resident = {0};
    resident_build(&resident, report->run);
    for (enum resident_kind kind = RESIDENT_STATIC; kind < RESIDENT_KINDS; kind++) {
        if (resident.of[kind] > 0)
            table_add(&table, (struct label[]){byte_size(resident.of[kind]), {""}},
                      (struct row_name){text_of(resident_title(kind))});
        if (kind == RESIDENT_STATIC)
            add_statics(report, &table, &resident);
    }
    const struct long_label words = resident_words(report->heap, resident.bytes);
    if (words.text[0]) {
        putchar('\n');
        print_paragraph("%s", words.text);
    }
    table_finish(&table);
    resident_free(&resident);
}

static void print_peak(struct memory_report *report) {
    const struct heap *heap = report->heap;
    const bool is_whole = heap->coverage == COVERS_WHOLE_HEAP;
    const struct named_across peaks[] = {
        {is_whole ? "Peak of the heap" : "Peak of tracked memory", &heap->blocks->peak},
        {"Peak resident", true_peak_resident(&report->run->memory)}};
    if (heap->blocks->peak.bytes.count == 0)
        return;
    print_heading("What made the peak?");
    print_variables_at_peak(report, USUAL_AT_PEAK, TABLE_BRIEF);
    print_across_ranks(report->run, peaks, COUNT_OF(peaks));
    if (is_whole) {
        print_phase_peaks(report, USUAL_PHASES);
        print_resident(report);
    }
}

static void print_answers(const struct heap *heap, const struct view_options *options) {
    struct memory_report report;
    memory_report_open(&report, heap, options);
    if (coverage_words(heap).text[0])
        putchar('\n');
    print_coverage(&report);
    print_peak(&report);
    print_heading(heap->coverage == COVERS_WHOLE_HEAP ? "What leaks?" : "What is still allocated?");
    print_variables_at_end(&report, USUAL_AT_END, TABLE_BRIEF);
    print_heading("What allocates most often?");
    print_allocating_lines(&report, USUAL_LINES);
    print_legend(&report.legend);
    if (heap->hints.count > 0)
        putchar('\n');
    print_hints(heap->hints.items, heap->hints.count);
    memory_report_close(&report);
}

static void print_heap_view(const struct run *run, const struct view_options *options) {
    struct heap heap;
    heap_build(&heap, run);
    if (heap.coverage == COVERS_NOTHING) {
        putchar('\n');
        print_nothing_tracked(run);
    } else {
        print_answers(&heap, options);
    }
    heap_free(&heap);
}

static const struct view heap_view = {
    .name = "heap",
    .summary = "memory by variable: the peak, leaks, and allocations in loops",
    .print = print_heap_view,
};
REGISTER(view, heap_view);
