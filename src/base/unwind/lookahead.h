/* Works out the rule for code that has no table, such as a BLAS kernel in assembly or a linker's stub, by
 * reading on to where it returns. Every path there must undo the same frame, so any one will do. */
#pragma once

#include "base/unwind/rule.h"

enum { MAX_SAVED_VALUES = 24 };

/* Working space. Each formula is in terms of the registers at the first instruction. */
struct lookahead {
    struct formula values[REGISTER_COUNT];
    struct saved_value {
        struct formula address;
        struct formula value;
    } saved[MAX_SAVED_VALUES];
    uint32_t saved_count;
};

/* Reads from `address` on, within `bounds`. False if it meets a call, an instruction that it does not know,
 * or no return. */
bool lookahead_find_rule(struct lookahead *space, struct memory *memory, struct address_range bounds,
                         uint64_t address, struct rule *rule);
