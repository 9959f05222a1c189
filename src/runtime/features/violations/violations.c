/* The process's list of violations. Each distinct one is stored and printed once, and counted after that. */
#include "base/lock.h"
#include "base/message.h"
#include "runtime/core/feature.h"
#include "runtime/core/ledger.h"
#include "runtime/core/stack.h"
#include "runtime/features/violations/typos.h"
#include "runtime/process/lifecycle.h"
#include "runtime/process/modules.h"

enum { MAX_STORED = 1000, MAX_PRINTED = 18 /* and two closing lines */ };

struct stored {
    struct violation violation; /* less its node */
    const struct thread *thread;
    const struct node *node;
};

static struct shelf stored_violations;
static struct map stored_by_identity;
static struct map printed_by_words;
static uint64_t unstored;
static uint64_t message_count; /* distinct messages, those past MAX_PRINTED included */

static void print(const struct violation *violation, const struct violation_words *words) {
    if (SHARED_ADD(message_count, 1) >= MAX_PRINTED)
        return;
    char buffer[1400];
    struct output line = output_to_string(buffer, sizeof buffer);
    violation_describe(&line, violation, words);
    put_string(&line, " (open: ");
    violation_put_stack(&line, words);
    message("%s)", output_string(&line));
}

static void print_stored(const struct stored *stored) {
    const struct violation *violation = &stored->violation;
    struct violation_words words = {
        .name = violation->name == NONE ? NULL : catalog_name(violation->name),
        .other = violation->other == NONE ? NULL : catalog_name(violation->other),
    };
    for (const struct node *node = stored->node; node->depth > 0; node = node->parent)
        violation_add_frame(&words, catalog_name(node_region(node)));
    print(violation, &words);
}

static uint64_t hash_of_words(const struct detected_violation *detected) {
    return hash_pair(map_key(detected->name, detected->other), detected->kind);
}

/* Call with the lock. NULL if there is no room. */
static struct stored *store(struct thread *thread, const struct detected_violation *detected,
                            uint64_t identity) {
    struct stored *stored = shelf_prepare(&stored_violations, sizeof *stored);
    if (!stored || !map_put_pointer(&stored_by_identity, identity, stored))
        return NULL;
    *stored = (struct stored){
        .violation = {detected->kind, detected->flags, detected->name, detected->other, NONE, 1,
                      detected->frames, modules_locate_call(detected->start_site),
                      modules_locate_call(detected->stop_site)},
        .thread = thread,
        .node = detected->node ? detected->node : stack_top(thread),
    };
    shelf_commit(&stored_violations);
    return stored;
}

/* With PHASE_STRICT set this does not return. */
static void record(struct thread *thread, struct detected_violation *detected) {
    const uint64_t identity = hash_pair(
        hash_of_words(detected), hash_pair((uintptr_t)detected->start_site, (uintptr_t)detected->stop_site));
    bool is_new_message = false;
    shared_lock();
    struct stored *stored = map_get_pointer(&stored_by_identity, identity);
    if (stored) {
        ADD(stored->violation.count, 1);
    } else if (stored_violations.count < MAX_STORED) {
        if (detected->kind == VIOLATION_STRAY_STOP)
            typos_suggest(thread, detected);
        stored = store(thread, detected, identity);
        is_new_message = stored && !map_get(&printed_by_words, hash_of_words(detected));
        map_put(&printed_by_words, hash_of_words(detected), 1);
    }
    if (!stored)
        SHARED_ADD(unstored, 1);
    if (is_new_message) /* with the lock, or a thread that repeats it could end a strict run before it is
                           printed */
        print_stored(stored);
    shared_unlock();
    lifecycle_on_violation();
}

/* Prints those that only the end of the process brings to light, and the closing lines. */
static void sum_up(const struct profile *profile) {
    for (size_t i = 0; i < profile->violations.count; i++) {
        const struct violation *violation = &profile->violations.items[i];
        if (violation->kind == VIOLATION_NEVER_STOPPED) {
            const struct violation_words words =
                violation_words_in(violation, TREE_SHAPE(*profile), profile->names.items);
            print(violation, &words);
        }
    }
    const uint64_t unprinted = LOAD(message_count) - MIN(LOAD(message_count), MAX_PRINTED) + LOAD(unstored);
    if (unprinted > 0)
        message("%lu more violations were not printed", unprinted);
    if (LOAD(message_count) > 0)
        message("run 'phase check' for source lines");
}

/* A node that was open when its thread ended. */
struct abandoned {
    const struct node *node;
    uint64_t frames;
};

static struct ledger abandoned_nodes = {sizeof(struct abandoned), UINT64_MAX};
REGISTER(ledger, abandoned_nodes);

static void note_abandoned(struct thread *thread, const struct node *node) {
    struct abandoned *abandoned =
        ledger_record(&abandoned_nodes, thread, node->index, &(struct abandoned){node});
    if (abandoned && !(node->flags & NODE_AUTOMATIC) && node->index > thread->inherited)
        ADD(abandoned->frames, 1);
}

/* The outermost comes first, as at the end of the process. */
static void note_open_frames(struct thread *thread) {
    SCOPED_VEC VEC(const struct node *) open = {0};
    for (const struct node *node = stack_ordinary_top(thread); node->depth > 0; node = node->parent)
        VEC_PUSH(open, node);
    for (size_t i = open.count; i-- > 0;)
        note_abandoned(thread, open.items[i]);
    for (size_t i = 0; i < thread->folding.frames.count; i++)
        note_abandoned(thread, thread->folding.frames.items[i]);
}

/* The frames that the end of their thread or of the process found open: one violation for each name. */
struct never_stopped {
    struct map by_name;
    size_t stored;
    uint64_t unstored;
};

static bool add_open_frame(struct snapshot *snapshot, struct never_stopped *never_stopped,
                           const struct thread *thread, const struct node *node, uint64_t frames) {
    struct profile *profile = snapshot->profile;
    const uint64_t known = map_get(&never_stopped->by_name, node_region(node));
    if (known) {
        struct violation *violation = &profile->violations.items[known - 1];
        violation->count += frames;
        if (node_key(node) == node_key(node->parent) && LOAD(node->site) != LOAD(node->parent->site) &&
            !(violation->flags & VIOLATION_STARTED_TWICE)) {
            violation->flags |= VIOLATION_STARTED_TWICE;
            violation->stop = modules_locate_call(LOAD(node->site));
        }
        return true;
    }
    if (never_stopped->stored++ >= MAX_STORED) {
        never_stopped->unstored++;
        return true;
    }
    return VEC_PUSH(profile->violations, {VIOLATION_NEVER_STOPPED, 0, node_region(node), NONE,
                                          snapshot_node(snapshot, thread, node), frames, 0,
                                          modules_locate_call(LOAD(node->site)), NO_PLACE}) &&
           map_put(&never_stopped->by_name, node_region(node), profile->violations.count);
}

static bool add_open_frames(struct snapshot *snapshot, struct never_stopped *never_stopped,
                            const struct thread *thread) {
    const struct profile *profile = snapshot->profile;
    if (profile->process.ending != ENDING_EXIT || lifecycle_finished_early())
        return true;
    const struct profile_thread *copy = snapshot_thread(snapshot, thread);
    const uint32_t inherited = LOAD(thread->inherited);
    /* A frame that a fork handed down is not the child's to stop, even once it has moved to another node. */
    struct map moved = {0};
    bool fits = true;
    for (uint32_t i = 1; fits && i < copy->node_count; i++) {
        const uint64_t flags = profile->nodes.items[copy->root + i].flags & (NODE_OPEN | NODE_AUTOMATIC);
        if (flags != (i <= inherited ? 0 : NODE_OPEN))
            continue;
        const struct node *node = tree_node(&thread->tree, i);
        const uint64_t start = hash_pair(node_region(node), (uintptr_t)LOAD(node->site));
        const uint64_t excused = map_get(&moved, start); /* + 1, as 0 is no value */
        if (i <= inherited)
            fits = map_put(&moved, start, MAX(excused, 1) + 1);
        else if (excused > 1)
            fits = map_put(&moved, start, excused - 1);
        else
            fits = add_open_frame(snapshot, never_stopped, thread, node,
                                  node_is_folded(node) ? LOAD(node->open_frames) : 1);
    }
    map_free(&moved);
    return fits;
}

static bool add_stored(struct snapshot *snapshot, const struct stored *stored) {
    const struct violation *known = &stored->violation;
    const uint32_t node = snapshot_node(snapshot, stored->thread, stored->node);
    if (node == NONE || !snapshot_has_name(snapshot, known->name) ||
        !snapshot_has_name(snapshot, known->other))
        return true;
    return VEC_PUSH(snapshot->profile->violations,
                    {known->kind, known->flags, known->name, known->other, node, LOAD(known->count),
                     known->frames, known->start, known->stop});
}

static bool add_violations(struct snapshot *snapshot) {
    bool fits = true;
    for (uint32_t i = 0; fits && i < shelf_count(&stored_violations); i++)
        fits = add_stored(snapshot, shelf_at(&stored_violations, i, sizeof(struct stored)));
    struct never_stopped never_stopped = {0};
    for (uint32_t i = 0; fits && i < snapshot->thread_count; i++)
        fits = add_open_frames(snapshot, &never_stopped, threads_at(i));
    for (struct ledger_cursor at = {&abandoned_nodes, snapshot}; fits && ledger_next(&at);) {
        const struct abandoned *abandoned = at.record;
        const uint64_t frames = LOAD(abandoned->frames);
        snapshot->profile->nodes.items[at.node].flags |= NODE_OPEN;
        fits = frames == 0 || add_open_frame(snapshot, &never_stopped, at.thread, abandoned->node, frames);
    }
    map_free(&never_stopped.by_name);
    const uint64_t missing = LOAD(unstored) + never_stopped.unstored;
    if (snapshot->profile->process.ending == ENDING_EXIT)
        SHARED_ADD(unstored, never_stopped.unstored);
    return fits && profile_add_note(snapshot->profile,
                                    "violations repaired but not listed, as the list was full", missing);
}

static void forget_violations(void) {
    stored_violations = (struct shelf){0};
    stored_by_identity = printed_by_words = (struct map){0};
    unstored = message_count = 0;
}

const struct feature violations_feature = {
    .after_fork = forget_violations,
    .thread_end = note_open_frames,
    .violation = record,
    .snapshot = add_violations,
    .last_written = sum_up,
};
