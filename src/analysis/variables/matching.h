/* Tells which call allocates which of several variables, from the order in which the calls first ran. */
#pragma once

#include "analysis/variables/requests.h"

/* A call in the user's code. It has several sites if it leads to several places in a runtime. */
struct call {
    const struct source_place *place;
    struct variable_query **queries;
    size_t query_count;
    enum request request;
    uint64_t order;
    struct block_total all; /* of the site that allocated first */
    uint32_t match;         /* the index of its variable, or NONE */
};

typedef VEC(struct call *) call_vec;

/* An array without elements takes one byte, often from a call of its own. */
static inline bool is_for_empty_array(const struct call *call) {
    return call->all.bytes <= call->all.blocks;
}

bool rise_in_address(struct call *const *calls, size_t count);
/* `calls` are in order, and allocate `count` variables one after the other. If there are as many of each,
 * this sets `match` and gives true. */
bool match_one_to_one(const call_vec *calls, size_t count);
/* The same for more calls than variables, where each is known to allocate one of them. So the compiler has
 * made copies of the code. Matches as many as it can. */
void match_copies(const call_vec *calls, size_t count);
