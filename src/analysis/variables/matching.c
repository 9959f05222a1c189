#include "analysis/variables/matching.h"

#include <stdlib.h>

static uint64_t address_of(const struct call *call) {
    return call->place->place.address;
}

bool rise_in_address(struct call *const *calls, size_t count) {
    for (size_t i = 1; i < count; i++)
        if (address_of(calls[i]) <= address_of(calls[i - 1]))
            return false;
    return true;
}

static bool ran_equally_often(struct call *const *calls, size_t count) {
    for (size_t i = 1; i < count; i++)
        if (calls[i]->all.blocks != calls[0]->all.blocks)
            return false;
    return true;
}

/* The order needs a second witness, since tracking may have missed a call's first blocks. */
bool match_one_to_one(const call_vec *calls, size_t count) {
    if (calls->count != count ||
        !(ran_equally_often(calls->items, count) || rise_in_address(calls->items, count)))
        return false;
    for (uint32_t i = 0; i < count; i++)
        calls->items[i]->match = i;
    return true;
}

static int by_address(const void *a, const void *b) {
    return ORDER(address_of(*(struct call *const *)a), address_of(*(struct call *const *)b));
}

/* A whole copy ran in the order of its addresses, with no other call between them. Threads that run two
 * copies at once mix their orders, and fail this. */
static void match_whole_copies(const call_vec *calls, size_t count) {
    SCOPED_VEC call_vec laid_out = {0};
    for (size_t i = 0; i < calls->count; i++)
        VEC_PUSH(laid_out, calls->items[i]);
    qsort(laid_out.items, laid_out.count, sizeof(struct call *), by_address);
    for (size_t first = 0; first + count <= calls->count; first += count) {
        struct call *const *copy = calls->items + first;
        struct call *const *found =
            bsearch(copy, laid_out.items, laid_out.count, sizeof(struct call *), by_address);
        if (found + count > laid_out.items + laid_out.count ||
            memcmp(found, copy, count * sizeof(struct call *)) != 0 ||
            (first > 0 && !ran_equally_often(copy, count)))
            return;
        for (uint32_t i = 0; i < count; i++)
            copy[i]->match = i;
    }
}

/* Each variable was allocated equally often. False if that cannot be so with the matches that were made. */
static bool match_rest_by_count(const call_vec *calls, size_t count) {
    uint64_t total = 0;
    SCOPED_VEC VEC(uint64_t) matched = {0};
    VEC_RESIZE(matched, count);
    for (size_t i = 0; i < calls->count; i++) {
        total += calls->items[i]->all.blocks;
        if (calls->items[i]->match != NONE)
            matched.items[calls->items[i]->match] += calls->items[i]->all.blocks;
    }
    const uint64_t each = total / count;
    uint32_t neediest = 0;
    uint64_t most_lacking = 0, next_most_lacking = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (total % count != 0 || matched.items[i] > each)
            return false;
        const uint64_t lacking = each - matched.items[i];
        next_most_lacking = MAX(next_most_lacking, MIN(lacking, most_lacking));
        neediest = lacking > most_lacking ? i : neediest;
        most_lacking = MAX(lacking, most_lacking);
    }
    for (size_t i = 0; i < calls->count; i++) {
        struct call *call = calls->items[i];
        if (call->match == NONE && call->all.blocks > most_lacking)
            return false;
        if (call->match == NONE && call->all.blocks > next_most_lacking)
            call->match = neediest;
    }
    return true;
}

void match_copies(const call_vec *calls, size_t count) {
    if (calls->count <= count)
        return;
    match_whole_copies(calls, count);
    if (match_rest_by_count(calls, count))
        return;
    for (size_t i = 0; i < calls->count; i++)
        calls->items[i]->match = NONE;
}
