#include "analysis/variables/variables.h"

#include "analysis/variables/twins.h"
#include "analysis/variables/verdict.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

struct naming {
    struct places *places;
    struct census census;
    VEC(struct variable_query *) queries; /* those that the source may tell more of */
    VEC(struct call) calls;
    /* Each names the first file that it holds for, since a program may have hundreds. */
    const char *missing_hint;
    const char *changed_hint;
    /* The rest is of the file that is being read. */
    struct fortran_file file;
    struct twins twins;
    struct passage_facts passage;
};

static int by_call_and_order(const void *a, const void *b) {
    const struct variable_query *ours = *(struct variable_query *const *)a,
                                *theirs = *(struct variable_query *const *)b;
    if (ours->site.call.module != theirs->site.call.module)
        return ORDER(ours->site.call.module, theirs->site.call.module);
    return ours->site.call.address != theirs->site.call.address
               ? ORDER(ours->site.call.address, theirs->site.call.address)
               : ORDER(ours->order, theirs->order);
}

static bool is_request_of_fortran(const struct source_place *place, enum request request) {
    return place->file && (outermost_place(place)->is_fortran || file_type_of(place->file).is_fortran) &&
           request != REQUEST_OTHER && request != REQUEST_FREE;
}

static void gather_calls(struct naming *naming) {
    qsort(naming->queries.items, naming->queries.count, sizeof(struct variable_query *), by_call_and_order);
    for (size_t i = 0; i < naming->queries.count; i++) {
        const struct variable_query *query = naming->queries.items[i];
        const struct source_place *place = places_find(naming->places, query->site.call);
        if (naming->calls.count == 0 || VEC_LAST(naming->calls).place != place)
            VEC_PUSH(naming->calls,
                     {place, &naming->queries.items[i], 0, request_at(naming->places, query->site),
                      query->order, query->all, NONE});
        VEC_LAST(naming->calls).query_count++;
    }
}

static int by_file_and_line(const void *a, const void *b) {
    const struct source_place *ours = ((const struct call *)a)->place,
                              *theirs = ((const struct call *)b)->place;
    if (ours->place.module != theirs->place.module)
        return ORDER(ours->place.module, theirs->place.module);
    return ours->file != theirs->file ? strcmp(ours->file, theirs->file) : ORDER(ours->line, theirs->line);
}

/* Tells apart the copies of a routine that were inlined or cloned. Each line of a declaration counts as one
 * too, as an automatic array has its own line. */
static uint64_t copy_of(const struct naming *naming, const struct source_place *place) {
    uint64_t hash = hash_pair(place->place.address - place->offset,
                              naming->passage.candidates.are.has_action ? 0 : place->line);
    while ((place = place->inlined_at))
        hash = hash_pair(hash, hash_pair((uintptr_t)place->file, place->line));
    return hash;
}

static int by_copy_and_order(const void *a, const void *b, void *naming) {
    const struct call *ours = a, *theirs = b;
    const uint64_t our_copy = copy_of(naming, ours->place), their_copy = copy_of(naming, theirs->place);
    return our_copy != their_copy ? ORDER(our_copy, their_copy) : ORDER(ours->order, theirs->order);
}

/* The routines that a compiler makes up, to copy or finalise a type, have the line of something else. */
static bool is_made_up(const char *routine) {
    const char *last = routine ? strrchr(routine, ':') : NULL;
    return routine && first_of(text_of(last ? last + 1 : routine)) == '_';
}

static void name_passage(struct naming *naming, struct call *calls, size_t count) {
    struct passage_facts *passage = &naming->passage;
    passage->file = &naming->file;
    passage->passage = passage_at(&naming->file, calls->place->line);
    passage->code = census_of(&naming->census, &naming->file, calls->place->file, passage->passage);
    candidates_read(&passage->candidates, &naming->file, passage->passage);
    passage->twins.count = 0;
    twins_of(&naming->twins, &naming->file, passage->passage, &passage->twins);
    qsort_r(calls, count, sizeof *calls, by_copy_and_order, naming);
    SCOPED_VEC call_vec copy = {0};
    for (size_t i = 0; i < count; i++) {
        if (may_hold_code_of(&naming->file, passage->passage, calls[i].place->routine))
            VEC_PUSH(copy, &calls[i]);
        if (i + 1 < count && copy_of(naming, calls[i + 1].place) == copy_of(naming, calls[i].place))
            continue;
        if (copy.count > 0)
            name_calls(passage, &copy);
        copy.count = 0;
    }
}

static bool share_passage(const struct fortran_file *file, const struct call *one, const struct call *other) {
    return passage_at(file, one->place->line).end == passage_at(file, other->place->line).end;
}

static void explain_unread_file(struct naming *naming, const struct call *calls, size_t count) {
    const bool has_changed = naming->file.text.has_changed;
    const char **hint = has_changed ? &naming->changed_hint : &naming->missing_hint;
    char sentence[PATH_MAX + 200];
    snprintf(sentence, sizeof sentence,
             has_changed ? "%s has changed since the build; build and run again to get the names of variables"
                         : "%s cannot be read; put the source back, or report from its folder, to get the "
                           "names of variables",
             calls->place->file);
    if (!*hint)
        *hint = places_keep(naming->places, text_of(sentence));
    for (size_t i = 0; i < count; i++)
        for (size_t query = 0; query < calls[i].query_count; query++)
            calls[i].queries[query]->answer.hint = *hint;
}

static void name_file(struct naming *naming, struct call *calls, size_t count) {
    const char *const path = calls->place->file;
    if (!fortran_file_open(&naming->file, naming->places, calls->place->place.module, path))
        explain_unread_file(naming, calls, count);
    naming->twins = (struct twins){0};
    twins_find(&naming->twins, &naming->file, path, &naming->census);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && share_passage(&naming->file, &calls[first], &calls[end]))
            end++;
        name_passage(naming, calls + first, end - first);
    }
    twins_free(&naming->twins);
    fortran_file_free(&naming->file);
}

static bool share_file(const struct call *one, const struct call *other) {
    return one->place->file == other->place->file && one->place->place.module == other->place->place.module;
}

void variables_name(struct places *places, struct variable_query *queries, size_t count) {
    struct naming naming = {places};
    for (size_t i = 0; i < count; i++) {
        const struct source_place *place = places_find(places, queries[i].site.call);
        queries[i].answer = variable_without_source(places, queries[i].site);
        if (is_request_of_fortran(place, request_at(places, queries[i].site)) && !is_made_up(place->routine))
            VEC_PUSH(naming.queries, &queries[i]);
    }
    if (naming.queries.count == 0)
        return;
    census_take(&naming.census, places->run);
    gather_calls(&naming);
    struct call *const calls = naming.calls.items;
    qsort(calls, naming.calls.count, sizeof *calls, by_file_and_line);
    for (size_t first = 0, end = 0; first < naming.calls.count; first = end) {
        while (end < naming.calls.count && share_file(&calls[first], &calls[end]))
            end++;
        name_file(&naming, calls + first, end - first);
    }
    candidates_free(&naming.passage.candidates);
    VEC_FREE(naming.passage.twins);
    VEC_FREE(naming.calls);
    VEC_FREE(naming.queries);
    census_free(&naming.census);
}
