/* What a machine instruction does to the general registers and to the flow of control, as far as lookahead.c
 * needs to know. Only what hand-written kernels and linkers' stubs consist of is understood. */
#pragma once

#include "base/unwind/cursor.h"

enum flow {
    FLOW_UNKNOWN, /* a call too, since that may not return */
    FLOW_ONWARD,
    FLOW_JUMP,
    FLOW_BRANCH, /* to the target or onward */
    FLOW_RETURN, /* or a stub's jump to a routine that returns in its stead */
};

enum transfer_kind {
    TRANSFER_SUM,   /* subject = base + offset */
    TRANSFER_LOAD,  /* subject = the word at base + offset */
    TRANSFER_STORE, /* the word at base + offset = subject */
};

struct transfer {
    enum transfer_kind kind;
    uint32_t subject;
    uint32_t base;
    uint64_t offset;
};

struct instruction {
    enum flow flow;
    uint64_t target;
    uint32_t transfer_count;
    struct transfer transfers[3];
    uint32_t spoiled; /* after the transfers: a bit for each register that may change in some other way */
};

static inline void instruction_add(struct instruction *instruction, struct transfer transfer) {
    instruction->transfers[instruction->transfer_count++] = transfer;
}

/* Both read one instruction. Registers have their DWARF numbers. */
struct instruction instruction_of_x86_64(struct cursor *code);
struct instruction instruction_of_aarch64(struct cursor *code);
