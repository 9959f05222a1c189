/* The page's memory samples and peaks, and the mistakes in announcing blocks. */
#include "report/html/page.h"

#include "analysis/memory/numbered_labels.h"
#include "analysis/memory/rise.h"

enum { MOST_STRETCHES = 250, MOST_POINTS = 300, MOST_MISTAKES = 20, WORDS_SIZE = 1024 };

static void put_sample(struct page *page, const char *key, const struct places *places,
                       const struct memory_sample *sample) {
    json_object(&page->json, key);
    json_unsigned(&page->json, "time", sample->time_ns);
    page_path_text(page, "label", memory_label(page->run, places, &sample->source).text);
    json_figure(&page->json, "heap", sample->figures.heap);
    json_figure(&page->json, "resident", sample->figures.resident);
    json_end_object(&page->json);
}

/* Keeps the stretch's last sample, its highest of each figure, and its lowest heap. */
static void put_stretch(struct page *page, const struct places *places, const struct memory_sample *first,
                        const struct memory_sample *end, bool keeps_all) {
    const struct memory_sample *most_heap = first, *least_heap = first, *most_resident = first;
    for (const struct memory_sample *sample = first; sample < end; sample++) {
        most_heap = figure_exceeds(sample->figures.heap, most_heap->figures.heap) ? sample : most_heap;
        least_heap = sample->figures.heap < least_heap->figures.heap ? sample : least_heap;
        most_resident = figure_exceeds(sample->figures.resident, most_resident->figures.resident)
                            ? sample
                            : most_resident;
    }
    for (const struct memory_sample *sample = first; sample < end; sample++)
        if (keeps_all || sample == most_heap || sample == least_heap || sample == most_resident ||
            sample + 1 == end)
            put_sample(page, NULL, places, sample);
}

static void put_timeline(struct page *page, const struct places *places) {
    const struct memory_sample *samples = page->run->memory.timeline.items;
    const size_t count = page->run->memory.timeline.count, stretches = MIN(count, MOST_STRETCHES);
    json_unsigned(&page->json, "rank", page->run->memory.timeline_rank);
    json_array(&page->json, "timeline");
    for (size_t i = 0; i < stretches; i++)
        put_stretch(page, places, samples + i * count / stretches, samples + (i + 1) * count / stretches,
                    count <= 4 * MOST_STRETCHES);
    json_end_array(&page->json);
}

static void put_points(struct page *page, const struct places *places) {
    SCOPED_VEC point_vec points = {0};
    SCOPED_VEC candidate_vec rows = {0};
    memory_list_points(places, &page->outline, &USUAL_VIEW_OPTIONS, true, &points, &rows);
    struct arena names = {0};
    if (!wants_every_row(page->options))
        memory_fold_numbered_labels(page->run, &points, &rows, &names);
    const size_t count = choose_rows(&rows, &USUAL_VIEW_OPTIONS, MOST_POINTS);
    json_array(&page->json, "points");
    for (size_t i = 0; i < count; i++) {
        const struct memory_point *point = &points.items[rows.items[i].item].all;
        struct memory_source source = point->source;
        source.node = points.items[rows.items[i].item].has_many_nodes ? RUN_ROOT : source.node;
        json_object(&page->json, NULL);
        page_path_text(page, "label",
                       rows.items[i].name ? rows.items[i].name->text
                                          : memory_label(&page->outline.run, places, &source).text);
        json_unsigned(&page->json, "count", point->count);
        json_figure(&page->json, "leastHeap", point->heap.least);
        json_figure(&page->json, "heap", point->heap.most);
        json_figure(&page->json, "resident", point->resident.most);
        json_end_object(&page->json);
    }
    json_end_array(&page->json);
    arena_free(&names);
}

static void put_peak(struct page *page, const char *key, const struct across_ranks *peak) {
    if (peak->bytes.count == 0)
        return;
    json_object(&page->json, key);
    json_unsigned(&page->json, "bytes", across_ranks_range(peak).most);
    json_unsigned(&page->json, "rank", peak->largest_rank);
    json_end_object(&page->json);
}

/* The kernel also sees peaks that come and go between samples, or after the last. */
static void put_true_peak(struct page *page) {
    const struct across_ranks *final = &page->run->memory.final_peak_resident,
                              *sampled = &page->run->memory.peak_resident;
    put_peak(page, "peakResident",
             figure_exceeds(across_ranks_range(sampled).most, across_ranks_range(final).most) ? sampled
                                                                                              : final);
}

static void put_most_seen(struct page *page) {
    uint64_t most = UNAVAILABLE;
    for (size_t i = 0; i < page->run->memory.points.count; i++)
        most = larger_figure(most, page->run->memory.points.items[i].all.resident.most);
    json_figure(&page->json, "mostResidentSeen", most);
}

static void put_rise(struct page *page, const struct places *places) {
    const struct memory_rise rise = memory_find_rise(page->run);
    if (!rise.first)
        return;
    json_object(&page->json, "rise");
    json_string(&page->json, "key", rise.is_of_heap ? "heap" : "resident");
    json_unsigned(&page->json, "bytes", rise.bytes);
    json_real(&page->json, "each", rise.bytes_each);
    put_sample(page, "first", places, rise.first);
    put_sample(page, "last", places, rise.last);
    json_end_object(&page->json);
}

static void put_samples(struct page *page) {
    const struct run_memory *memory = &page->run->memory;
    struct places places = {.run = page->run};
    memory_ask_places(&places);
    places_resolve(&places);
    json_object(&page->json, "memory");
    json_unsigned(&page->json, "samples", memory->samples);
    put_peak(page, "peakHeap", &memory->peak_heap);
    const struct memory_peaks peaks = memory_peaks(page->run);
    if (peaks.heap)
        put_sample(page, "atPeakHeap", &places, peaks.heap);
    put_most_seen(page);
    put_rise(page, &places);
    put_timeline(page, &places);
    put_points(page, &places);
    json_end_object(&page->json);
    places_free(&places);
}

static void put_mistakes(struct page *page) {
    const struct run *run = page->run;
    json_array(&page->json, "mistakes");
    for (size_t i = 0; i < MIN(run->memory.mistakes.count, MOST_MISTAKES); i++) {
        const struct allocation_mistake *mistake = &run->memory.mistakes.items[i];
        char buffer[WORDS_SIZE];
        struct output text = output_to_string(buffer, sizeof buffer);
        allocation_mistake_describe(&text, mistake, run_text(run, mistake->site),
                                    run_text(run, mistake->other_site));
        json_object(&page->json, NULL);
        json_string(&page->json, "text", output_string(&text));
        json_unsigned(&page->json, "count", mistake->count);
        json_end_object(&page->json);
    }
    json_end_array(&page->json);
}

void page_put_memory(struct page *page) {
    put_mistakes(page);
    put_true_peak(page);
    if (page->run->memory.timeline.count > 0)
        put_samples(page);
}
