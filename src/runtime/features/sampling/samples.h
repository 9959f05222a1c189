/* The process's table of samples, by thread, node, stack and place. It is bounded, and takes no lock, so
 * signal handlers on all threads add to it at once. */
#pragma once

#include "runtime/core/snapshot.h"
#include "runtime/features/sampling/stacks.h"

/* What samples must have in common to share an entry. */
struct sample_key {
    const struct node *node;
    struct place start; /* of the node's latest call */
    struct taken_stack stack;
    uint32_t thread_tag; /* see sampled_threads.h */
};

/* Makes an empty table and tree of stacks, in a fork's child too. False when memory has run out. */
bool samples_start(uint32_t limit);
/* Adds a sample of the calling thread. False if it was dropped. May change errno. */
bool samples_take(const ucontext_t *context, uint64_t cpu_ns);
/* The node is one of `thread`. Once the table is half full, a new key loses its stack. From three quarters on
 * it also goes to the thread's root. Once the table is full it is dropped, which gives false. All this is
 * counted. */
bool samples_add(const struct thread *thread, struct sample_key key, uint64_t cpu_ns);
void samples_purge(const struct thread *thread);
/* False when memory has run out. */
bool samples_add_to(struct snapshot *snapshot);
