#include "analysis/memory/heap.h"

#include "analysis/memory/courses.h"

#include <stdio.h>

enum { LONGEST_NAME = 400 };

typedef VEC(struct variable_query) query_vec;

static void name_announced(struct heap *heap, query_vec *queries) {
    for (size_t i = 0; i < queries->count; i++) {
        const struct run_site *site = &heap->blocks->sites.items[i];
        const struct allocation_site parts = allocation_site_of(run_text(heap->run, site->text));
        queries->items[i].answer =
            (struct variable){places_keep(&heap->places, parts.variable), VARIABLE_ALLOCATED,
                              .file = places_keep(&heap->places, parts.file), .line = site->line};
    }
}

static void name_from_code(struct heap *heap, query_vec *queries) {
    const struct run_blocks *blocks = heap->blocks;
    for (size_t i = 0; i < queries->count; i++) {
        const struct run_site *site = &blocks->sites.items[i];
        queries->items[i] = (struct variable_query){site->code, site->order};
        places_ask(&heap->places, site->code.call);
        places_ask(&heap->places, site->code.inner);
    }
    for (size_t i = 0; i < blocks->origins.count; i++)
        block_total_add(&queries->items[blocks->origins.items[i].site].all,
                        blocks->origins.items[i].of[BLOCKS_ALL]);
    places_resolve(&heap->places);
    variables_name(&heap->places, queries->items, queries->count);
}

/* Equal texts are equal pointers. An inlined copy may be known by another routine's name. */
static uint64_t identity_of(const struct variable *variable) {
    return hash_pair(hash_pair(hash_pair((uintptr_t)variable->name, (uintptr_t)variable->library),
                               (uintptr_t)(variable->file ? variable->file : variable->routine)),
                     map_key(variable->line, variable->kind));
}

static void add_hint(struct heap *heap, const char *hint) {
    for (size_t i = 0; hint && i < heap->hints.count; i++)
        if (heap->hints.items[i] == hint)
            return;
    if (hint)
        VEC_PUSH(heap->hints, hint);
}

static void gather_variables(struct heap *heap, const query_vec *queries) {
    SCOPED_MAP struct map index = {0};
    for (size_t i = 0; i < queries->count; i++) {
        const struct variable *answer = &queries->items[i].answer;
        const struct run_site *site = &heap->blocks->sites.items[i];
        VEC_PUSH(heap->variable_of, map_number(&index, identity_of(answer), heap->variables.count));
        if (VEC_LAST(heap->variable_of) == heap->variables.count)
            VEC_PUSH(heap->variables, {*answer, .only_rank = NONE});
        struct heap_variable *variable = &heap->variables.items[VEC_LAST(heap->variable_of)];
        variable->is.is_of_main_program |= answer->is_of_main_program;
        variable->most_bytes += site->most_bytes;
        variable->ranks = MAX(variable->ranks, site->ranks);
        variable->ranks_with_live = MAX(variable->ranks_with_live, site->ranks_with_live);
        add_hint(heap, answer->hint);
    }
}

struct heap_part heap_part_at(const struct heap *heap, size_t origin, enum block_figure figure) {
    const struct run_origin *own = &heap->blocks->origins.items[origin];
    struct heap_part part = {heap->variable_of.items[own->site], own->node, own->of[figure]};
    if (!heap->variables.items[part.variable].is.is_of_main_program)
        return part;
    if (figure == BLOCKS_LOST)
        part.total = (struct block_total){0};
    else if (figure == BLOCKS_HELD)
        block_total_add(&part.total, own->of[BLOCKS_LOST]);
    return part;
}

/* An array holds one block on each rank. More have been given away by MOVE_ALLOC, and can be lost. */
static void find_moved_blocks(struct heap *heap) {
    SCOPED_VEC VEC(uint64_t) lost_blocks = {0};
    VEC_RESIZE(lost_blocks, heap->variables.count);
    for (size_t i = 0; i < heap->blocks->origins.count; i++) {
        const struct run_origin *origin = &heap->blocks->origins.items[i];
        const uint32_t at = heap->variable_of.items[origin->site];
        struct heap_variable *variable = &heap->variables.items[at];
        lost_blocks.items[at] += origin->of[BLOCKS_LOST].blocks;
        if (variable->is.is_one_block && lost_blocks.items[at] > heap->blocks->ranks)
            variable->is.is_of_main_program = false;
    }
}

static void add_up(struct heap *heap) {
    for (size_t i = 0; i < heap->blocks->origins.count; i++) {
        for (enum block_figure figure = BLOCKS_ALL; figure < BLOCK_FIGURES; figure++) {
            const struct heap_part part = heap_part_at(heap, i, figure);
            block_total_add(&heap->variables.items[part.variable].of[figure], part.total);
            block_total_add(&heap->of[figure], part.total);
        }
    }
}

static void find_only_ranks(struct heap *heap) {
    static const double nearly_all = 0.9;
    for (size_t i = 0; i < heap->blocks->sites.count; i++) {
        const struct site_ending *fullest = &heap->blocks->sites.items[i].fullest;
        struct heap_variable *variable = &heap->variables.items[heap->variable_of.items[i]];
        double live_bytes = 0;
        for (size_t figure = BLOCKS_LOST; figure < BLOCK_FIGURES; figure++)
            live_bytes += (double)variable->of[figure].bytes;
        if (fullest->live.blocks > 0 && (double)fullest->live.bytes >= nearly_all * live_bytes)
            variable->only_rank = fullest->rank;
    }
}

void heap_build(struct heap *heap, const struct run *run) {
    const bool is_whole = run->heap.blocks.ranks > 0;
    *heap = (struct heap){run,
                          is_whole                   ? COVERS_WHOLE_HEAP
                          : run->announced.ranks > 0 ? COVERS_ANNOUNCED
                                                     : COVERS_NOTHING,
                          is_whole ? &run->heap.blocks : &run->announced, .places.run = run};
    SCOPED_VEC query_vec queries = {0};
    VEC_RESIZE(queries, heap->blocks->sites.count);
    (is_whole ? name_from_code : name_announced)(heap, &queries);
    gather_variables(heap, &queries);
    find_moved_blocks(heap);
    add_up(heap);
    find_only_ranks(heap);
    heap_judge_courses(heap);
}

void heap_free(struct heap *heap) {
    VEC_FREE(heap->variables);
    VEC_FREE(heap->variable_of);
    VEC_FREE(heap->hints);
    places_free(&heap->places);
}

uint32_t users_region_around(const struct run *run, uint32_t node) {
    while (node != RUN_ROOT && run->nodes.items[node].flags & (NODE_MPI | NODE_OPENMP))
        node = run->nodes.items[node].parent;
    return node;
}

struct routine_total heap_largest_routine(const struct heap *heap) {
    SCOPED_MAP struct map index = {0};
    SCOPED_VEC VEC(struct routine_total) totals = {0};
    struct routine_total largest = {0};
    for (size_t i = 0; i < heap->variables.count; i++) {
        const struct heap_variable *variable = &heap->variables.items[i];
        if (!variable->is.routine || is_librarys(variable) || variable->of[BLOCKS_AT_PEAK].blocks == 0)
            continue;
        const uint32_t at = map_number(&index, (uintptr_t)variable->is.routine, totals.count);
        if (at == totals.count)
            VEC_PUSH(totals, {variable->is.routine});
        totals.items[at].variables++;
        totals.items[at].bytes += variable->of[BLOCKS_AT_PEAK].bytes;
        largest = totals.items[at].bytes > largest.bytes ? totals.items[at] : largest;
    }
    return largest;
}

const char *variable_kind_word(enum variable_kind kind) {
    static const char *const words[] = {
        [VARIABLE_UNKNOWN] = "unknown",     [VARIABLE_ALLOCATED] = "allocated",
        [VARIABLE_AUTOMATIC] = "automatic", [VARIABLE_ASSIGNED] = "assigned",
        [VARIABLE_RESULT] = "result",       [VARIABLE_TEMPORARY] = "temporary",
        [VARIABLE_PRIVATE] = "private",     [VARIABLE_IN_LIBRARY] = "library"};
    return words[kind];
}

const char *variable_remark(const struct variable *variable) {
    switch (variable->kind) {
    case VARIABLE_UNKNOWN:
        return variable->routine ? "routine" : "";
    case VARIABLE_ALLOCATED:
    case VARIABLE_TEMPORARY:
        return "";
    case VARIABLE_IN_LIBRARY:
        return variable->library && variable->library != variable->name ? variable->library : "library";
    default:
        return variable_kind_word(variable->kind);
    }
}

struct long_label variable_label(const struct variable *variable) {
    const struct text whole = text_of(variable->name), name = text_start(whole, LONGEST_NAME);
    const char *remark = variable_remark(variable);
    struct long_label label;
    snprintf(label.text, sizeof label.text, *remark ? "%.*s%s (%.200s)" : "%.*s%s%s", (int)name.length,
             name.start, name.length < whole.length ? "..." : "", remark);
    return label;
}

struct place_label variable_place(const struct variable *variable) {
    const struct text file = text_of(variable->file);
    struct place_label place = code_place(&(struct code_parts){.file = file, .first_line = variable->line});
    if (!place.text[0])
        snprintf(place.text, sizeof place.text, "%.*s", (int)text_start(file, sizeof place.text - 1).length,
                 file.start);
    return place;
}
