#include "runtime/features/sampling/stacks.h"

#include "base/pages.h"
#include "base/unwind/machine.h"
#include "runtime/features/sampling/chains.h"
#include "runtime/process/modules.h"

struct call {
    uint32_t next; /* in its chain */
    uint32_t caller;
    uint64_t address;
    uint32_t module;
};

static struct tree_of_calls {
    struct chains chains;
    struct call calls[];
} * tree;

static struct unwinder *unwinder;

static size_t size_for(uint32_t limit) {
    return sizeof *tree + limit * sizeof(struct call);
}

bool stacks_start(uint32_t limit) {
    unwinder = modules_unwinder();
    if (tree)
        pages_unmap(tree, size_for(tree->chains.limit));
    tree = pages_map(size_for(limit));
    if (tree)
        tree->chains.limit = limit;
    return unwinder && tree;
}

/* NONE if the call is new and the tree is full. */
static uint32_t find_or_add(uint32_t caller, const struct unwound_frame *frame) {
    uint32_t *chain = chain_for(&tree->chains, hash_pair(caller, frame->address));
    for (uint32_t at = ACQUIRE(*chain); at != 0; at = tree->calls[at - 1].next) {
        const struct call *call = &tree->calls[at - 1];
        if (call->caller == caller && call->address == frame->address && call->module == frame->file)
            return at - 1;
    }
    const uint32_t index = chains_claim(&tree->chains, tree->chains.limit);
    if (index != NONE) {
        tree->calls[index] = (struct call){0, caller, frame->address, frame->file};
        chain_prepend(chain, index, &tree->calls[index].next);
    }
    return index;
}

struct taken_stack stacks_take(const ucontext_t *context) {
    static const uint32_t reaches[] = {[UNWIND_WHOLE] = STACK_WHOLE,
                                       [UNWIND_STOPPED] = STACK_STOPPED,
                                       [UNWIND_TOO_LONG] = STACK_TOO_LONG,
                                       [UNWIND_UNSUPPORTED] = STACK_NOT_TAKEN};
    const struct unwound_stack *stack = unwind(unwinder, context);
    if (!stack)
        return (struct taken_stack){modules_locate(machine_pc(context)), NONE, STACK_TOO_LONG};
    struct taken_stack taken = {NO_PLACE, NONE, reaches[stack->end]};
    if (stack->count > 0)
        taken.place = (struct place){stack->frames[0].address, stack->frames[0].file};
    for (uint32_t i = stack->count; i-- > 1;) {
        taken.call = find_or_add(taken.call, &stack->frames[i]);
        if (taken.call == NONE) {
            taken.reach = STACK_TOO_LONG;
            break;
        }
    }
    unwind_release(stack);
    return taken;
}

/* A caller has a lower index than its callees. */
bool stacks_copy(struct stack_copier *copier, struct profile *profile, uint32_t *call) {
    if (*call == NONE)
        return true;
    if (*call >= copier->copies.count && !VEC_RESIZE(copier->copies, (size_t)*call + 1))
        return false;
    uint32_t *copies = copier->copies.items;
    for (uint32_t at = *call; at != NONE && copies[at] == 0; at = tree->calls[at].caller)
        if (!VEC_PUSH(copier->path, at))
            return false;
    while (copier->path.count > 0) {
        const uint32_t at = copier->path.items[--copier->path.count];
        const struct call *original = &tree->calls[at];
        const uint32_t caller = original->caller == NONE ? NONE : copies[original->caller] - 1;
        if (!VEC_PUSH(profile->code.stacks, {caller, {original->address, original->module}}))
            return false;
        copies[at] = (uint32_t)profile->code.stacks.count;
    }
    *call = copies[*call] - 1;
    return true;
}

void stack_copier_free(struct stack_copier *copier) {
    VEC_FREE(copier->copies);
    VEC_FREE(copier->path);
}
