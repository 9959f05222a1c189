/* The page's memory by variable: the peak and the heap over time, what is left, and what allocates most. */
#include "report/html/page.h"

#include "analysis/memory/bands.h"
#include "analysis/memory/phase_peaks.h"
#include "analysis/memory/resident.h"
#include "report/text/heap_words.h"

enum { MOST_VARIABLES = 200, MOST_PHASES = 100, MOST_STATICS = 20, MOST_MOMENTS = 600 };

static void put_names(struct json *json, const struct variable *variable) {
    json_string(json, "name", variable->name);
    json_string(json, "remark", variable_remark(variable));
    json_string(json, "place", variable_place(variable).text);
}

static void put_total(struct json *json, struct block_total total) {
    json_unsigned(json, "blocks", total.blocks);
    json_unsigned(json, "bytes", total.bytes);
}

static void put_row(struct page *page, enum block_figure figure, const struct variable_row *row) {
    struct json *json = &page->json;
    json_object(json, NULL);
    put_names(json, &row->variable->is);
    json_string(json, "routine", row->variable->is.routine);
    page_path(page, "path", &page->outline.run, row->paths[0].node);
    json_unsigned(json, "paths", row->path_count);
    json_bool(json, "grows", shows_growth(&page->heap, figure, row->variable));
    put_total(json, row->total);
    json_end_object(json);
}

static void put_folded(struct json *json, const struct folded_rows *folded, const char *words) {
    if (folded->count == 0)
        return;
    json_object(json, NULL);
    json_string(json, "folded", words);
    put_total(json, folded->total);
    json_end_object(json);
}

static void put_list(struct page *page, const char *key, enum block_figure figure) {
    struct json *json = &page->json;
    struct view_options options = USUAL_VIEW_OPTIONS;
    options.match = page->options->match;
    struct variable_list list = {0};
    variable_list_build(&list, &page->heap, figure, &page->outline, &options, MOST_VARIABLES);
    json_object(json, key);
    json_string(
        json, "words",
        (figure == BLOCKS_AT_PEAK ? peak_words(&page->heap) : total_words(&page->heap, figure, &list)).text);
    put_total(json, variable_list_own(&list));
    json_unsigned(json, "whole", page->heap.of[figure].bytes);
    json_bool(json, "hasPaths", list.has_paths);
    json_array(json, "rows");
    for (size_t i = 0; i < list.rows.count; i++)
        put_row(page, figure, &list.rows.items[i]);
    json_end_array(json);
    json_array(json, "folded");
    put_folded(json, &list.others, label_of("(%s more)", count_of(list.others.count).text).text);
    put_folded(json, &list.libraries, libraries_words(&list).text);
    json_end_array(json);
    json_end_object(json);
    variable_list_free(&list);
}

/* A moment is its time, the whole heap, and the bytes of each band. */
static void put_bands(struct json *json, const struct heap *heap) {
    struct bands bands = {0};
    bands_build(&bands, heap, MOST_MOMENTS);
    json_array(json, "bands");
    for (size_t i = 0; i < bands.count; i++) {
        json_object(json, NULL);
        put_names(json, bands.variables[i] ? &bands.variables[i]->is
                                           : &(struct variable){"libraries", VARIABLE_ALLOCATED});
        json_end_object(json);
    }
    json_end_array(json);
    json_array(json, "moments");
    for (size_t i = 0; i < bands.moments.count; i++) {
        const struct band_moment *moment = &bands.moments.items[i];
        json_array(json, NULL);
        json_unsigned(json, NULL, moment->whole.time_ns);
        json_unsigned(json, NULL, moment->whole.bytes);
        for (size_t band = 0; band < bands.count; band++)
            json_unsigned(json, NULL, moment->bytes[band]);
        json_end_array(json);
    }
    json_end_array(json);
    VEC_FREE(bands.moments);
}

static void put_phases(struct page *page) {
    SCOPED_VEC phase_peaks peaks = {0};
    SCOPED_VEC candidate_vec list = {0};
    phase_peaks_build(&peaks, page->heap.run, &page->outline);
    phase_peaks_list(&peaks, &page->outline, page->options, &list);
    const size_t shown = choose_rows(&list, &USUAL_VIEW_OPTIONS, MOST_PHASES);
    json_array(&page->json, "phases");
    for (size_t i = 0; i < shown; i++) {
        const struct phase_peak *own = &peaks.items[list.items[i].item];
        json_object(&page->json, NULL);
        page_path(page, "path", &page->outline.run, list.items[i].item);
        json_unsigned(&page->json, "peak", own->peak.bytes);
        json_unsigned(&page->json, "rank", own->peak.rank);
        put_total(&page->json, own->allocated);
        json_end_object(&page->json);
    }
    json_end_array(&page->json);
}

static void put_resident_row(struct json *json, const char *name, uint64_t bytes, uint64_t declared_bytes) {
    json_object(json, NULL);
    json_string(json, "name", name);
    json_unsigned(json, "bytes", bytes);
    json_figure(json, "declared", declared_bytes);
    json_end_object(json);
}

static void put_resident(struct json *json, const struct heap *heap) {
    struct resident resident = {0};
    resident_build(&resident, heap->run);
    json_string(json, "residentWords", resident_words(heap, resident.bytes).text);
    json_array(json, "resident");
    for (enum resident_kind kind = RESIDENT_STATIC; kind < RESIDENT_KINDS; kind++) {
        if (resident.of[kind] > 0)
            put_resident_row(json, resident_title(kind), resident.of[kind], UNAVAILABLE);
        for (size_t i = 0; kind == RESIDENT_STATIC && i < MIN(resident.statics.count, MOST_STATICS); i++)
            put_resident_row(json, resident.statics.items[i].name, resident.statics.items[i].bytes,
                             resident.statics.items[i].declared_bytes);
    }
    json_end_array(json);
    resident_free(&resident);
}

void page_put_heap(struct page *page) {
    static const char *const keys[BLOCK_FIGURES] = {[BLOCKS_ALL] = "allocated",
                                                    [BLOCKS_AT_PEAK] = "atPeak",
                                                    [BLOCKS_LOST] = "lost",
                                                    [BLOCKS_HELD] = "held",
                                                    [BLOCKS_UNSCANNED] = "unscanned"};
    const struct heap *heap = &page->heap;
    struct json *json = &page->json;
    if (heap->coverage == COVERS_NOTHING)
        return;
    json_object(json, "heap");
    json_bool(json, "isWhole", heap->coverage == COVERS_WHOLE_HEAP);
    json_figure(json, "peak", heap_peak_bytes(heap));
    json_string(json, "coverage", coverage_words(heap).text);
    page_hints(page, "hints", heap->hints.items, heap->hints.count);
    for (enum block_figure figure = BLOCKS_ALL; figure < BLOCK_FIGURES; figure++)
        put_list(page, keys[figure], figure);
    if (heap->coverage == COVERS_WHOLE_HEAP) {
        put_bands(json, heap);
        put_phases(page);
        put_resident(json, heap);
    }
    json_end_object(json);
}
