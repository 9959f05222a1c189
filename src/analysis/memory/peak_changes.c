#include "analysis/memory/peak_changes.h"

#include "analysis/memory/phase_peaks.h"
#include "analysis/memory/variable_list.h"

#include <stdio.h>

static void add_whole(struct comparison *whole, const struct heap *heap, const struct outline *outline) {
    struct variable_list lost = {0};
    variable_list_build(&lost, heap, BLOCKS_LOST, outline, &USUAL_VIEW_OPTIONS, 1);
    *comparison_figure(whole, text_of("Peak of the heap")) = (double)heap_peak_bytes(heap);
    *comparison_figure(whole, text_of("Lost")) = (double)variable_list_own(&lost).bytes;
    *comparison_figure(whole, text_of("Allocations")) = (double)heap->of[BLOCKS_ALL].blocks;
    variable_list_free(&lost);
}

static void add_variables(struct comparison *variables, const struct heap *heap,
                          const struct outline *outline, const struct view_options *options) {
    struct variable_list list = {0};
    variable_list_build(&list, heap, BLOCKS_AT_PEAK, outline,
                        &(struct view_options){UINT32_MAX, 0, SORT_USUAL, options->match}, 0);
    for (size_t i = 0; i < list.rows.count; i++) {
        const struct variable *variable = &list.rows.items[i].variable->is;
        const bool has_routine = variable->routine && variable->kind != VARIABLE_UNKNOWN;
        char name[2 * sizeof(struct long_label)];
        snprintf(name, sizeof name, "%s%s%s", variable_label(variable).text, has_routine ? " in " : "",
                 has_routine ? variable->routine : "");
        *comparison_figure(variables, text_of(name)) += (double)list.rows.items[i].total.bytes;
    }
    variable_list_free(&list);
}

static void add_phases(struct comparison *phases, const struct run *run, const struct outline *outline,
                       const struct view_options *options) {
    SCOPED_VEC phase_peaks peaks = {0};
    SCOPED_VEC candidate_vec list = {0};
    phase_peaks_build(&peaks, run, outline);
    phase_peaks_list(&peaks, outline, options, &list);
    for (size_t i = 0; i < list.count; i++) {
        double *most = comparison_figure(phases, name_text(list.items[i].name));
        *most = fmax(*most, (double)peaks.items[list.items[i].item].peak.bytes);
    }
}

void peak_changes_add(struct peak_changes *changes, enum side side, const struct run *run,
                      const struct view_options *options) {
    enum { SHORTEST_SERIES = 2 }; /* so that runs with more or fewer steps have the same rows */
    if (run->heap.blocks.ranks == 0) {
        changes->runs_without++;
        return;
    }
    struct heap heap;
    struct outline outline = {0};
    struct outline_rules rules = usual_outline_rules(options);
    rules.fewest_members = wants_every_row(options) ? rules.fewest_members : SHORTEST_SERIES;
    heap_build(&heap, run);
    outline_build(&outline, run, rules);
    VEC_PUSH(changes->whole.runs, {side, run->ranks});
    VEC_PUSH(changes->variables.runs, {side, run->ranks});
    VEC_PUSH(changes->phases.runs, {side, run->ranks});
    add_whole(&changes->whole, &heap, &outline);
    add_variables(&changes->variables, &heap, &outline, options);
    add_phases(&changes->phases, run, &outline, options);
    changes->has_unscanned |= heap.of[BLOCKS_UNSCANNED].blocks > 0;
    outline_free(&outline);
    heap_free(&heap);
}

void peak_changes_free(struct peak_changes *changes) {
    comparison_free(&changes->whole);
    comparison_free(&changes->variables);
    comparison_free(&changes->phases);
}
