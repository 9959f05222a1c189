/* The process's tree of sampled stacks. It is bounded, and takes no lock, so signal handlers on all threads
 * add to it at once. */
#pragma once

#include "profile/derive.h"

#include <ucontext.h>

struct taken_stack {
    struct place place; /* that was interrupted */
    uint32_t call;      /* the innermost, or NONE */
    uint32_t reach;     /* enum stack_reach */
};

/* Makes an empty tree of at most `limit` calls, in a fork's child too. False when memory has run out. */
bool stacks_start(uint32_t limit);
/* Adds the calling thread's stack, as it was when the signal came. May change errno. */
struct taken_stack stacks_take(const ucontext_t *context);

/* Copies those calls into a profile that its samples need. A zeroed one is ready. */
struct stack_copier {
    index_vec copies; /* by call: its index in the profile + 1 */
    index_vec path;
};

/* Turns a call of the tree, or NONE, into one of the profile. False when memory has run out. */
bool stacks_copy(struct stack_copier *copier, struct profile *profile, uint32_t *call);
void stack_copier_free(struct stack_copier *copier);
