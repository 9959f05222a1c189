#include "report/export/json_heap.h"

#include "analysis/memory/phase_peaks.h"
#include "analysis/memory/resident.h"
#include "analysis/memory/variable_list.h"

static void put_variable(struct json *json, const struct heap *heap, const struct heap_variable *variable) {
    static const char *const keys[BLOCK_FIGURES][2] = {
        [BLOCKS_ALL] = {"allocations", "allocated_bytes"},
        [BLOCKS_AT_PEAK] = {"peak_blocks", "peak_bytes"},
        [BLOCKS_LOST] = {"lost_blocks", "lost_bytes"},
        [BLOCKS_HELD] = {"held_blocks", "held_bytes"},
        [BLOCKS_UNSCANNED] = {"still_allocated_blocks", "still_allocated_bytes"}};
    json_object(json, NULL);
    json_string(json, "variable", variable->is.name);
    json_string(json, "kind", variable_kind_word(variable->is.kind));
    json_string(json, "routine", variable->is.routine);
    json_string(json, "library", variable->is.library);
    json_string(json, "file", variable->is.file);
    json_index(json, "line", variable->is.line > 0 ? variable->is.line : NONE);
    for (size_t figure = 0; figure < BLOCK_FIGURES; figure++) {
        json_unsigned(json, keys[figure][0], variable->of[figure].blocks);
        json_unsigned(json, keys[figure][1], variable->of[figure].bytes);
    }
    json_bool(json, "grows", heap->coverage == COVERS_WHOLE_HEAP && is_growth_notable(variable));
    json_end_object(json);
}

/* The user's come first. */
static void put_variables(struct json *json, const struct heap *heap, const struct outline *outline,
                          const struct view_options *options) {
    struct variable_list list = {0};
    SCOPED_VEC candidate_vec rows = {0};
    variable_list_build(&list, heap, BLOCKS_ALL, outline,
                        &(struct view_options){UINT32_MAX, 0, SORT_TOTAL, options->match}, 0);
    for (uint32_t i = 0; i < list.rows.count; i++)
        VEC_PUSH(rows, {i, i, .weight = (double)list.rows.items[i].variable->of[BLOCKS_AT_PEAK].bytes});
    order_rows(rows.items, rows.count, SORT_USUAL);
    json_array(json, "heap");
    for (int wants_libraries = 0; wants_libraries <= 1; wants_libraries++) {
        for (size_t i = 0; i < rows.count; i++) {
            const struct heap_variable *variable = list.rows.items[rows.items[i].item].variable;
            if (is_librarys(variable) == wants_libraries)
                put_variable(json, heap, variable);
        }
    }
    json_end_array(json);
    variable_list_free(&list);
}

static void put_phases(struct json *json, const struct run *run, const struct outline *outline,
                       const struct view_options *options) {
    SCOPED_VEC phase_peaks peaks = {0};
    SCOPED_VEC candidate_vec list = {0};
    phase_peaks_build(&peaks, run, outline);
    phase_peaks_list(&peaks, outline, options, &list);
    json_array(json, "phases");
    for (size_t i = 0; i < list.count; i++) {
        const uint32_t node = list.items[i].item;
        json_object(json, NULL);
        json_text(json, "name", run_text(&outline->run, outline->run.nodes.items[node].name));
        json_string(json, "path", path_label(&outline->run, node).text);
        json_unsigned(json, "peak_bytes", peaks.items[node].peak.bytes);
        json_unsigned(json, "rank", peaks.items[node].peak.rank);
        json_unsigned(json, "allocations", peaks.items[node].allocated.blocks);
        json_unsigned(json, "allocated_bytes", peaks.items[node].allocated.bytes);
        json_end_object(json);
    }
    json_end_array(json);
}

static void put_resident(struct json *json, const struct run *run) {
    static const char *const keys[RESIDENT_KINDS] = {"static_bytes", "stack_bytes", "shared_bytes",
                                                     "file_bytes", "libphase_bytes"};
    struct resident resident = {0};
    resident_build(&resident, run);
    json_object(json, "resident");
    for (size_t kind = 0; kind < RESIDENT_KINDS; kind++)
        json_unsigned(json, keys[kind], resident.of[kind]);
    json_array(json, "statics");
    for (size_t i = 0; i < resident.statics.count; i++) {
        json_object(json, NULL);
        json_string(json, "variable", resident.statics.items[i].name);
        json_unsigned(json, "bytes", resident.statics.items[i].bytes);
        json_unsigned(json, "declared_bytes", resident.statics.items[i].declared_bytes);
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
    resident_free(&resident);
}

void json_heap(struct json *json, const struct heap *heap, const struct outline *outline,
               const struct view_options *options) {
    const struct run *run = heap->run;
    const struct run_blocks *blocks = heap->blocks;
    const bool has_peak = blocks->peak.bytes.count > 0;
    put_variables(json, heap, outline, options);
    if (heap->coverage == COVERS_NOTHING)
        return;
    json_object(json, "heap_summary");
    json_string(json, "covers", heap->coverage == COVERS_WHOLE_HEAP ? "heap" : "announced");
    json_figure(json, "peak_bytes", heap_peak_bytes(heap));
    json_index(json, "peak_rank", has_peak ? blocks->peak.largest_rank : NONE);
    json_figure(json, "peak_ns", has_peak ? blocks->peak_ns : UNAVAILABLE);
    json_string(json, "peak_region",
                has_peak && blocks->peak_node != NONE
                    ? run_text(run, run->nodes.items[blocks->peak_node].name).start
                    : NULL);
    if (heap->coverage == COVERS_WHOLE_HEAP) {
        put_phases(json, run, outline, options);
        put_resident(json, run);
    }
    json_end_object(json);
}
