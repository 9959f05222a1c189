#include "analysis/variables/verdict.h"

#include "analysis/variables/declarations.h"

#include <stdlib.h>

/* The ways in which a call may have been made. */
enum source_of_block {
    BY_ALLOCATE = 1,
    BY_ASSIGNMENT = 2,
    BY_DECLARATION = 4,
    BY_PRIVATE_COPY = 8,
    BY_TEMPORARY = 16,
    ALL_SOURCES = 32,
};

struct judge {
    const struct passage_facts *known;
    const struct candidates *candidates;
    const call_vec *calls;
    candidate_vec automatic; /* those on the line of the calls, by name */
    candidate_vec privates;  /* the same, in the order of the source */
    struct candidate together[ALL_SOURCES];
};

static void append(struct vec *bytes, const char *string) {
    for (; *string; string++)
        vec_push(bytes, string, 1);
}

static uint64_t hash_in_any_case(const char *name) {
    uint64_t hash = 0;
    for (; *name; name++)
        hash = hash_pair(hash, (uint8_t)ascii_lower(*name));
    return hash;
}

/* "u", "u, v or w", "u or a temporary" or "temporary". */
static struct candidate joined(const struct judge *judge, const candidate_vec *all, bool with_temporary) {
    const struct fortran_file *file = judge->known->file;
    const char *const start = statement_at(&file->program, judge->known->passage.first)->text.start;
    if (all->count == 0)
        return (struct candidate){places_keep(file->places, text_of("temporary")), VARIABLE_TEMPORARY,
                                  line_number_of(file, start)};
    struct candidate result = all->items[0];
    SCOPED_MAP struct map seen = {0};
    SCOPED_VEC VEC(const char *) names = {0};
    for (size_t i = 0; i < all->count; i++) {
        result.is_of_main_program &= all->items[i].is_of_main_program && !with_temporary;
        result.is_one_block &= all->count == 1;
        if (map_number(&seen, hash_in_any_case(all->items[i].name), names.count) == names.count)
            VEC_PUSH(names, all->items[i].name);
    }
    if (with_temporary)
        VEC_PUSH(names, "a temporary");
    SCOPED_VEC VEC(char) words = {0};
    for (size_t i = 0; i < names.count; i++) {
        append(&words.raw, i == 0 ? "" : i + 1 < names.count ? ", " : " or ");
        append(&words.raw, names.items[i]);
    }
    result.name = places_keep(file->places, (struct text){words.items, words.count});
    return result;
}

static void add_all(candidate_vec *all, const candidate_vec *more, bool is_wanted) {
    for (size_t i = 0; is_wanted && i < more->count; i++)
        VEC_PUSH(*all, more->items[i]);
}

static const struct candidate *all_of(struct judge *judge, uint32_t sources) {
    if (judge->together[sources].name)
        return &judge->together[sources];
    SCOPED_VEC candidate_vec all = {0};
    add_all(&all, &judge->candidates->objects, sources & BY_ALLOCATE);
    add_all(&all, &judge->candidates->assigned, sources & BY_ASSIGNMENT);
    add_all(&all, &judge->automatic, sources & BY_DECLARATION);
    add_all(&all, &judge->privates, sources & BY_PRIVATE_COPY);
    add_all(&all, &judge->known->twins, sources & (BY_ALLOCATE | BY_ASSIGNMENT));
    judge->together[sources] = joined(judge, &all, sources & BY_TEMPORARY);
    return &judge->together[sources];
}

static void answer(const struct call *call, const struct candidate *candidate) {
    for (size_t i = 0; i < call->query_count; i++) {
        struct variable *variable = &call->queries[i]->answer;
        variable->name = candidate->name;
        variable->kind = candidate->kind;
        variable->line = candidate->line;
        variable->library = NULL;
        variable->is_of_main_program = candidate->is_of_main_program;
        variable->is_one_block = candidate->is_one_block;
    }
}

/* A temporary is freed by its own statement, unless that code was merged with another branch's. A pair of
 * malloc and realloc is what an assignment needs for itself. */
static bool may_have_temporary(const struct judge *judge) {
    const struct call_counts *code = &judge->known->code;
    const enum temporary_risk risk = judge->candidates->temporaries.risk;
    if (risk == RISK_NONE || risk == RISK_OF_LEAK)
        return risk == RISK_OF_LEAK;
    if (code->of[REQUEST_FREE] > 0 || allocating_calls(code) == 0)
        return true;
    return risk == RISK_VISIBLE && !(code->of[REQUEST_MALLOC] == 1 && code->of[REQUEST_REALLOC] == 1) &&
           (judge->candidates->assigned.count > 0 || judge->candidates->are.has_source);
}

/* flang leaves assignments, and an ALLOCATE with SOURCE=, to its runtime. */
static uint32_t sources_of_malloc(const struct judge *judge) {
    const struct candidates *candidates = judge->candidates;
    const struct call_counts *code = &judge->known->code;
    const bool allocates_in_runtime = candidates->are.has_source && candidates->objects.count > 0 &&
                                      code->of[REQUEST_ALLOCATE] >= candidates->objects.count;
    const uint32_t sources =
        (candidates->objects.count > 0 && !allocates_in_runtime ? BY_ALLOCATE : 0U) |
        (candidates->assigned.count > 0 && code->of[REQUEST_ASSIGN] < candidates->assigned.count
             ? BY_ASSIGNMENT
             : 0U) |
        (judge->automatic.count > 0 ? BY_DECLARATION : 0U) |
        (judge->privates.count > 0 ? BY_PRIVATE_COPY : 0U);
    if (sources == 0)
        return candidates->are.has_action ? BY_TEMPORARY : 0;
    return sources | (may_have_temporary(judge) ? BY_TEMPORARY : 0U);
}

/* What is copied whole from a variable or a function's result needs no copy in between. */
static uint32_t sources_of_copy(const struct candidates *candidates) {
    if (candidates->assigned.count == 0)
        return candidates->objects.count > 0 && candidates->are.has_source ? BY_ALLOCATE : 0;
    const bool is_direct =
        candidates->assigned.count == 1 && candidates->are.assigns_reference && !candidates->are.overlaps;
    return BY_ASSIGNMENT | (candidates->are.has_source ? BY_ALLOCATE : 0U) | (is_direct ? 0U : BY_TEMPORARY);
}

/* 0 if nothing in the passage explains the call. */
static uint32_t sources_of(const struct judge *judge, enum request request) {
    const struct candidates *candidates = judge->candidates;
    const uint32_t by_assignment = candidates->assigned.count > 0 ? BY_ASSIGNMENT : 0;
    if (request == REQUEST_MALLOC)
        return sources_of_malloc(judge);
    if (request == REQUEST_COPY)
        return sources_of_copy(candidates);
    if (request == REQUEST_ALLOCATE)
        return candidates->objects.count > 0 ? BY_ALLOCATE : 0;
    if (!candidates->are.has_action && judge->privates.count > 0)
        return BY_PRIVATE_COPY;
    const bool is_alone = candidates->assigned.count == 1;
    if (request == REQUEST_REALLOC && by_assignment)
        return BY_ASSIGNMENT | (candidates->temporaries.has_constructor ? BY_TEMPORARY : 0U);
    if (request == REQUEST_ASSIGN && by_assignment)
        return BY_ASSIGNMENT | (candidates->are.overlaps || !is_alone ? BY_TEMPORARY : 0U);
    if (request == REQUEST_INTRINSIC && by_assignment && (candidates->are.assigns_reference || !is_alone) &&
        judge->known->code.of[REQUEST_REALLOC] < candidates->assigned.count)
        return BY_ASSIGNMENT | BY_TEMPORARY;
    return candidates->are.has_action || request >= REQUEST_INTRINSIC ? BY_TEMPORARY : 0;
}

static void select_calls(const struct judge *judge, uint32_t source, call_vec *selected) {
    for (size_t i = 0; i < judge->calls->count; i++)
        if (sources_of(judge, judge->calls->items[i]->request) & source)
            VEC_PUSH(*selected, judge->calls->items[i]);
}

static void answer_matches(const call_vec *calls, const candidate_vec *variables) {
    for (size_t i = 0; i < calls->count; i++)
        if (calls->items[i]->match != NONE)
            answer(calls->items[i], &variables->items[calls->items[i]->match]);
}

/* Each object needs a call, so as many calls as objects leave none for anything else. */
static void match_objects(const struct judge *judge) {
    const struct candidates *candidates = judge->candidates;
    const bool has_others = sources_of_malloc(judge) & BY_ALLOCATE && sources_of_malloc(judge) != BY_ALLOCATE;
    if (candidates->objects.count == 0 || candidates->are.has_choice || judge->known->twins.count > 0 ||
        (has_others && candidates->are.may_skip_objects))
        return;
    SCOPED_VEC call_vec calls = {0};
    select_calls(judge, BY_ALLOCATE, &calls);
    const bool copies_components = candidates->are.has_source && (sources_of_malloc(judge) & BY_ALLOCATE);
    if (!match_one_to_one(&calls, candidates->objects.count) && !has_others && !copies_components)
        match_copies(&calls, candidates->objects.count);
    answer_matches(&calls, &candidates->objects);
}

static void keep_used(candidate_vec *arrays) {
    size_t kept = 0;
    for (size_t i = 0; i < arrays->count; i++)
        if (arrays->items[i].uses != 0)
            arrays->items[kept++] = arrays->items[i];
    arrays->count = kept;
}

/* Arrays that come and go together, and have the same size, have the same figures in any order. */
static void match_automatic(struct judge *judge) {
    if (judge->automatic.count == 0 || judge->candidates->are.has_action || judge->privates.count > 0)
        return;
    SCOPED_VEC call_vec calls = {0};
    select_calls(judge, BY_DECLARATION, &calls);
    if (calls.count < judge->automatic.count)
        keep_used(&judge->automatic);
    bool are_alike = true, has_empty = false;
    for (size_t i = 0; i < calls.count; i++) {
        const struct block_total first = calls.items[0]->all, own = calls.items[i]->all;
        if (own.blocks != first.blocks)
            return;
        are_alike &= own.bytes == first.bytes;
        has_empty |= is_for_empty_array(calls.items[i]);
    }
    const struct fortran_file *file = judge->known->file;
    const struct statement *declaration = statement_at(&file->program, judge->known->passage.end - 1);
    if ((are_alike || (!has_empty && are_allocated_by_name(file, declaration, &judge->automatic))) &&
        match_one_to_one(&calls, judge->automatic.count))
        answer_matches(&calls, &judge->automatic);
}

/* gfortran works out the right side before it allocates the left. So the last call is the variable's if all
 * temporaries that there can be came before it, or if the left side has no code of its own. Calls that ran
 * against the order of their addresses may be shared with another branch. */
static void match_assigned(struct judge *judge) {
    const struct candidates *candidates = judge->candidates;
    const struct call_counts *code = &judge->known->code;
    if (judge->known->passage.end - judge->known->passage.first != 1 || candidates->assigned.count != 1 ||
        !candidates->are.is_intrinsic_type || candidates->are.multiplies)
        return;
    SCOPED_VEC call_vec calls = {0};
    for (size_t i = 0; i < judge->calls->count; i++) {
        struct call *call = judge->calls->items[i];
        if (call->request == REQUEST_REALLOC ||
            sources_of(judge, call->request) != (BY_ASSIGNMENT | BY_TEMPORARY))
            continue;
        if (is_for_empty_array(call))
            return;
        VEC_PUSH(calls, call);
    }
    if (calls.count == 0 || !rise_in_address(calls.items, calls.count))
        return;
    const bool is_sure = VEC_LAST(calls)->request == REQUEST_INTRINSIC
                             ? candidates->are.is_allocatable && code->of[REQUEST_INTRINSIC] == 1
                             : VEC_LAST(calls)->request == REQUEST_MALLOC && code->of[REQUEST_REALLOC] == 1 &&
                                   calls.count == candidates->temporaries.most + 1;
    for (size_t i = 0; is_sure && i < calls.count; i++)
        answer(calls.items[i], all_of(judge, i + 1 < calls.count ? BY_TEMPORARY : BY_ASSIGNMENT));
}

static int by_plain_name(const void *a, const void *b) {
    const struct text ours = ((const struct candidate *)a)->plain_name,
                      theirs = ((const struct candidate *)b)->plain_name;
    const int order = memcmp(ours.start, theirs.start, MIN(ours.length, theirs.length));
    return order != 0 ? order : ORDER(ours.length, theirs.length);
}

static void add_those_on_line(candidate_vec *found, const candidate_vec *all, uint32_t line) {
    for (size_t i = 0; i < all->count; i++)
        if (all->items[i].line <= line && line <= all->items[i].last_line)
            VEC_PUSH(*found, all->items[i]);
}

void name_calls(const struct passage_facts *known, const call_vec *calls) {
    const struct candidates *candidates = &known->candidates;
    if (candidates->are.is_unreadable)
        return;
    struct judge judge = {known, candidates, calls};
    const struct source_place *place = calls->items[0]->place;
    if (candidates->are.has_action)
        add_all(&judge.automatic, &candidates->automatic, true);
    else
        add_those_on_line(&judge.automatic, &candidates->automatic, place->line);
    if (judge.automatic.count > 0)
        qsort(judge.automatic.items, judge.automatic.count, sizeof(struct candidate), by_plain_name);
    if (statement_at(&known->file->program, known->passage.first)->kind == STATEMENT_PRAGMA ||
        outermost_place(place)->is_outlined)
        add_those_on_line(&judge.privates, &candidates->privates, place->line);
    for (size_t i = 0; i < calls->count; i++) {
        const uint32_t sources = sources_of(&judge, calls->items[i]->request);
        if (sources != 0)
            answer(calls->items[i], all_of(&judge, sources));
    }
    match_objects(&judge);
    match_automatic(&judge);
    match_assigned(&judge);
    VEC_FREE(judge.automatic);
    VEC_FREE(judge.privates);
}
