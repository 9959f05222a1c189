#include "runtime/features/allocations/implicit.h"

#include "runtime/core/entry.h"
#include "runtime/core/feature.h"
#include "runtime/core/snapshot.h"
#include "runtime/core/stack.h"
#include "select/generated_code.h"

enum { MAX_NESTED_ASSIGNMENTS = 32, MAX_FRESH_BLOCKS = 16 };

struct assignment {
    struct allocation_call call;
    const struct node *node; /* blocks that timed routines below it allocate are not the assignment's */
    const void *old_address;
    struct origin *old_origin; /* once the old block was freed, if it was tracked */
};

struct fresh_block {
    const void *address;
    int64_t bytes;
};

/* Most new blocks are temporaries. They wait here, so that those are not counted. */
struct assigning {
    struct assignment nested[MAX_NESTED_ASSIGNMENTS];
    struct fresh_block fresh[MAX_FRESH_BLOCKS]; /* of the innermost assignment */
    uint32_t depth;                             /* may be past the limit */
    uint32_t fresh_count;
};

static THREAD_LOCAL struct assigning *assigning;
static bool has_blocks, has_allocate_statements, is_wrapped;

static void set_once(bool *flag) {
    if (UNLIKELY(!LOAD(*flag)))
        STORE(*flag, true);
}

void implicit_note_allocate_statement(void) {
    set_once(&has_allocate_statements);
    set_once(&has_blocks);
}

void implicit_note_wrapped(void) {
    set_once(&is_wrapped);
}

static struct assignment *innermost(void) {
    return assigning && assigning->depth - 1 < MAX_NESTED_ASSIGNMENTS
               ? &assigning->nested[assigning->depth - 1]
               : NULL;
}

static void track(const struct assignment *assignment, struct fresh_block block) {
    struct allocation_call call = assignment->call;
    call.address = block.address;
    set_once(&has_blocks);
    if (!allocations_has(block.address))
        allocations_add(&call, block.bytes);
}

static void track_fresh_blocks(void) {
    while (assigning->fresh_count > 0)
        track(innermost(), assigning->fresh[--assigning->fresh_count]);
}

static void drop_fresh_block(const void *address) {
    for (uint32_t i = assigning ? assigning->fresh_count : 0; i-- > 0;) {
        if (assigning->fresh[i].address == address) {
            assigning->fresh[i] = assigning->fresh[--assigning->fresh_count];
            return;
        }
    }
}

void implicit_begin_assignment(const struct allocation_call *call) {
    struct thread *thread = assigning ? NULL : thread_enter();
    if (thread) {
        assigning = thread_block(thread, &has_blocks, sizeof *assigning);
        thread_leave();
    }
    if (!assigning)
        return;
    track_fresh_blocks();
    if (assigning->depth++ < MAX_NESTED_ASSIGNMENTS)
        *innermost() = (struct assignment){*call, stack_top(this_thread)};
}

void implicit_end_assignment(void) {
    if (assigning && assigning->depth > 0) {
        track_fresh_blocks();
        assigning->depth--;
    }
}

void implicit_note_old_block(const void *address) {
    if (innermost())
        innermost()->old_address = address;
}

/* A change of address alone proves nothing, since the LOC of a section is that of a temporary copy. */
void implicit_note_new_block(const void *address, int64_t bytes) {
    struct assignment *assignment = innermost();
    if (!assignment || !address)
        return;
    if (!LOAD(is_wrapped) && address != assignment->old_address)
        assignment->old_origin = allocations_forget(assignment->old_address).origin;
    if (assignment->old_origin)
        allocations_replace(assignment->old_origin, address, bytes);
    else if (!assignment->old_address)
        track(assignment, (struct fresh_block){address, bytes});
}

void implicit_allocated(const void *address, size_t bytes, struct forgotten_block replaced) {
    implicit_note_wrapped();
    if (replaced.origin) {
        allocations_replace(replaced.origin, address, (int64_t)bytes);
        return;
    }
    const struct assignment *assignment = innermost();
    if (!address || !assignment || assignment->node != stack_top(this_thread))
        return;
    if (assigning->fresh_count == MAX_FRESH_BLOCKS)
        track_fresh_blocks();
    assigning->fresh[assigning->fresh_count++] = (struct fresh_block){address, (int64_t)bytes};
}

struct forgotten_block implicit_freeing(const void *address) {
    implicit_note_wrapped();
    drop_fresh_block(address);
    if (!LOAD(has_blocks))
        return (struct forgotten_block){0};
    const struct forgotten_block block = allocations_forget(address);
    if (block.origin && innermost() && innermost()->old_address == address)
        innermost()->old_origin = block.origin;
    return block;
}

/* Notes add up over the ranks, which all run the same program. */
static bool note_missing_wrappers(struct snapshot *snapshot) {
    struct profile *profile = snapshot->profile;
    return profile_add_note(
        profile,
        "link lacked " WRAP_OPTION ", so what Fortran allocates and frees by itself was not "
        "followed: freed components show as leaks, and what assignments allocate is missing",
        LOAD(has_allocate_statements) && !LOAD(is_wrapped) && profile->process.rank == 0);
}

static void forget_thread(struct thread *thread) {
    if (assigning)
        assigning->depth = assigning->fresh_count = 0;
    assigning = NULL;
}

const struct feature implicit_allocations_feature = {.thread_end = forget_thread,
                                                     .snapshot = note_missing_wrappers};
