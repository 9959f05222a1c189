#include "runtime/core/stack.h"

#include "base/clock.h"
#include "runtime/core/feature.h"
#include "runtime/core/frame.h"
#include "runtime/core/settings.h"
#include "runtime/core/totals.h"

enum { USUAL_MAX_DEPTH = 1000, MOST_DEPTH = 10000, USUAL_MAX_NODES = 4000000, MAX_FOLDED_FRAMES = 1 << 23 };

static uint64_t max_depth;
static uint64_t max_nodes;
static uint64_t node_count, untimed_count;
static struct loss unchecked_starts = {
    "starts too deep or too many to remember, whose stops were not checked"};
static struct loss lost_starts = {"starts not counted because memory had run out"};
static struct observer *outermost, *innermost;

struct pacer pacer;

void stack_glimpse(struct observer *observer) {
    observer->outer = innermost;
    *(innermost ? &innermost->inner : &outermost) = observer;
    innermost = observer;
    gate_set(GATE_GLIMPSED);
}

void stack_observe(struct observer *observer) {
    stack_glimpse(observer);
    gate_set(GATE_OBSERVED);
}

/* Untimed nodes have a limit of their own, as they keep call counts exact. Each thread may pass it by one. */
static bool has_room(uint32_t key, uint32_t flags) {
    if (flags != NODE_UNTIMED)
        return LOAD(node_count) < max_nodes;
    return key >> HANDLE_ID_SHIFT == OTHER_NAMES_ID || LOAD(untimed_count) < catalog_limit();
}

static struct node *find_or_add(struct thread *thread, struct node *parent, uint32_t key, uint32_t flags,
                                const void *site) {
    struct node *node = tree_find(&thread->tree, parent, key);
    if (node || !has_room(key, flags))
        return node;
    const int64_t before = clock_ticks();
    openmp_review(thread, site);
    node = tree_add(&thread->tree, parent, key, flags);
    if (node && !(key & KEY_FOLDED))
        node_set_manner(node, openmp_manner(thread, node) | pacer_manner(node), true);
    SHARED_ADD(*(flags == NODE_UNTIMED ? &untimed_count : &node_count), 1);
    ADD(thread->overhead_ticks, clock_ticks() - before);
    return node;
}

/* NULL if the frame has to be folded. */
static struct node *ordinary_child(struct thread *thread, uint32_t key, const void *site) {
    if (thread->folding.anchor)
        return NULL;
    if (thread->role == OPENMP_WORKER && thread_open(thread)->depth == 0 &&
        openmp_may_have_moved(thread, thread_open(thread)))
        openmp_move_worker(thread, has_room(key, 0));
    struct position *position = thread->position;
    if (position->guess != &no_node && node_key(position->guess) == key)
        return position->guess;
    struct node *node =
        position->open->depth < max_depth ? find_or_add(thread, position->open, key, 0, site) : NULL;
    if (node)
        position->guess = node;
    return node;
}

/* False if the call is only counted. */
static bool push_ordinary(struct thread *thread, struct node *node, const void *site) {
    totals_reopen(thread, node);
    frame_tell_workers(thread, node);
    frame_push(thread, node, site);
    if (frame_is_counted(node))
        return false;
    for (const struct observer *observer = outermost; observer; observer = observer->inner)
        if (observer->opening)
            observer->opening(thread, node);
    return true;
}

/* Gives the time that observers discounted. */
static int64_t pop_ordinary(struct thread *thread, struct node *node, bool was_timed) {
    const int64_t before = thread->discounted;
    if (node->manner & MANNER_NESTING)
        openmp_note_nested_stop(thread, node);
    frame_pop_in_manner(thread, node);
    for (const struct observer *observer = innermost; was_timed && observer; observer = observer->outer)
        if (observer->closed)
            observer->closed(thread, node);
    return thread->discounted - before;
}

/* Of the folded frames only the innermost has its clock running, so their nodes hold self time. */
static void set_folded_top(struct thread *thread, struct node *top, int64_t now) {
    struct node *old = thread->folding.top;
    if (old->flags & NODE_FOLDED)
        ADD(old->ticks, now);
    if (top->flags & NODE_FOLDED)
        ADD(top->ticks, -now);
    STORE(thread->folding.top, top);
}

static struct node *push_folded(struct thread *thread, uint32_t key, const void *site, int64_t now) {
    struct folding *folding = &thread->folding;
    if (!folding->anchor) {
        folding->anchor = thread_open(thread);
        STORE(folding->top, folding->anchor);
        __atomic_signal_fence(__ATOMIC_SEQ_CST);
        PUBLISH(thread->position, &no_node.inside);
    }
    struct node *node = NULL;
    if (folding->anchor->depth >= max_depth)
        node = find_or_add(thread, folding->anchor, key | KEY_FOLDED, NODE_FOLDED, site);
    if (!node)
        node = find_or_add(thread, thread->root, key | KEY_FOLDED, NODE_UNTIMED, site);
    const bool is_named = node != NULL;
    if (!node)
        node = find_or_add(thread, thread->root, key_of(OTHER_NAMES_ID, KEY_FOLDED), NODE_UNTIMED, site);
    if (node) {
        totals_reopen(thread, node);
        ADD(node->calls, 1);
        STORE(node->site, site);
    }
    if (!is_named || folding->unchecked > 0 || folding->frames.count >= MAX_FOLDED_FRAMES ||
        !VEC_PUSH(folding->frames, node)) {
        folding->unchecked++;
        SHARED_ADD((node ? &unchecked_starts : &lost_starts)->count, 1);
        return node;
    }
    ADD(node->open_frames, 1);
    set_folded_top(thread, node, now);
    return node;
}

static void pop_folded(struct thread *thread, int64_t now) {
    struct folding *folding = &thread->folding;
    if (folding->unchecked > 0) {
        folding->unchecked--;
    } else {
        STORE(folding->top->open_frames, folding->top->open_frames - 1);
        folding->frames.count--;
        set_folded_top(thread, folding->frames.count > 0 ? VEC_LAST(folding->frames) : folding->anchor, now);
    }
    if (folding->unchecked == 0 && folding->frames.count == 0) {
        PUBLISH(thread->position, &folding->anchor->inside);
        folding->anchor = NULL;
    }
}

struct node *stack_push(struct thread *thread, uint32_t key, const void *site) {
    struct node *node = ordinary_child(thread, key, site);
    if (!node)
        return push_folded(thread, key, site, clock_ticks());
    if (push_ordinary(thread, node, site))
        frame_begin(node, clock_ticks());
    return node;
}

/* A total that stayed negative would mark the node as open for good. */
static int64_t end_of(const struct node *node, int64_t now) {
    return MAX(MAX(now, node->started), -node->ticks);
}

int64_t stack_pop(struct thread *thread, int64_t now) {
    if (thread->folding.anchor) {
        pop_folded(thread, now);
        return now;
    }
    struct node *node = thread_open(thread);
    if (!node_is_running(node))
        return now + pop_ordinary(thread, node, false);
    const int64_t duration = frame_end_paced(node, end_of(node, now));
    now += pop_ordinary(thread, node, true);
    if (pacer_is_due(node))
        pacer.review(thread, node, duration, now);
    return now;
}

static struct node *find_folded(const struct thread *thread, uint32_t region) {
    const struct node *const parents[] = {thread->folding.anchor, thread->root};
    for (size_t i = 0; i < COUNT_OF(parents); i++) {
        for (uint32_t kind = KEY_TIMER; kind <= KEY_PHASE; kind++) {
            struct node *node = tree_find(&thread->tree, parents[i], key_of(region, KEY_FOLDED | kind));
            if (node && node->open_frames > 0)
                return node;
        }
    }
    return NULL;
}

struct node *stack_find(const struct thread *thread, uint32_t region) {
    struct node *folded = thread->folding.anchor ? find_folded(thread, region) : NULL;
    if (folded)
        return folded;
    for (struct node *node = stack_ordinary_top(thread); node->depth > 0; node = node->parent)
        if (node_region(node) == region)
            return node;
    return NULL;
}

int64_t stack_lift(struct thread *thread, struct carried_frame *frame, int64_t now) {
    struct node *node = stack_top(thread);
    *frame = (struct carried_frame){node_key(node) & ~(uint32_t)KEY_FOLDED, 0, node->site};
    if (node_is_folded(node) || !node_is_running(node))
        return stack_pop(thread, now);
    const int64_t end = end_of(node, now);
    frame->elapsed = end - node->started;
    node->next_timed = 0;
    ADD(node->ticks, end);
    return now + pop_ordinary(thread, node, true);
}

int64_t stack_resume(struct thread *thread, const struct carried_frame *frame, int64_t now) {
    struct node *node = ordinary_child(thread, frame->key, frame->site);
    if (node) {
        const int64_t before = thread->discounted;
        const bool is_timed = push_ordinary(thread, node, frame->site);
        now += thread->discounted - before;
        if (is_timed) {
            frame_begin(node, now);
            node->started -= frame->elapsed;
        }
    } else {
        node = push_folded(thread, frame->key, frame->site, now);
    }
    if (node)
        STORE(node->calls, node->calls - 1);
    return now;
}

int64_t stack_discount(struct thread *thread, int64_t began) {
    const int64_t ticks = clock_ticks() - began;
    ADD(thread->overhead_ticks, ticks);
    thread->discounted += ticks;
    struct node *top = stack_top(thread);
    if (top->flags & NODE_FOLDED)
        ADD(top->ticks, -ticks);
    for (struct node *node = stack_ordinary_top(thread); node->depth > 0; node = node->parent) {
        if (node_is_running(node)) {
            ADD(node->ticks, -ticks);
            node->started += ticks;
        }
    }
    return ticks;
}

void stack_inherit(struct thread *thread, const struct thread *parent) {
    VEC(const struct node *) open = {0};
    for (const struct node *node = stack_ordinary_top(parent); node->depth > 0; node = node->parent)
        VEC_PUSH(open, node);
    for (size_t i = open.count; i-- > 0;)
        stack_push(thread, node_key(open.items[i]), open.items[i]->site);
    for (size_t i = 0; i < parent->folding.frames.count; i++) {
        const struct node *node = parent->folding.frames.items[i];
        stack_push(thread, node_key(node) & ~(uint32_t)KEY_FOLDED, node->site);
    }
    STORE(thread->inherited, thread->tree.nodes.count - 1);
    VEC_FREE(open);
}

void stack_abandon(struct thread *thread) {
    struct carried_frame frame;
    for (int64_t now = clock_ticks(); thread->folding.anchor || thread_open(thread)->depth > 0;)
        now = stack_lift(thread, &frame, now);
    VEC_FREE(thread->folding.frames);
}

void stack_purge(struct thread *thread) {
    const int64_t now = clock_ticks();
    totals_forget(thread);
    for (uint32_t i = 0; i < thread->tree.nodes.count; i++) {
        struct node *node = tree_node(&thread->tree, i);
        const bool is_running = node_is_running(node);
        STORE(node->calls, node_is_folded(node) ? node->open_frames : is_running);
        STORE(node->ticks, is_running ? -now : 0);
        STORE(node->shortest, INT64_MAX);
        STORE(node->longest, 0);
        STORE(node->flags, (uint8_t)(node->flags & ~NODE_ESTIMATED));
        node_set_manner(node, MANNER_SUMMED | (node->flags & NODE_THROTTLED ? 0 : MANNER_COUNTED), false);
    }
    for (struct node *node = stack_ordinary_top(thread); node->depth > 0; node = node->parent) {
        STORE(node->calls, 1);
        if (!(node->flags & NODE_THROTTLED)) {
            node->started = now;
            STORE(node->ticks, -now);
        }
    }
    STORE(thread->overhead_ticks, 0);
    STORE(thread->counted_calls, 0);
    STORE(thread->purged_at, now);
}

static void read_limits(void) {
    max_depth = setting_number("PHASE_MAX_DEPTH", USUAL_MAX_DEPTH, 1, MOST_DEPTH);
    max_nodes = setting_number("PHASE_MAX_NODES", USUAL_MAX_NODES, 1, 1000000000);
}

static void forget_counts(void) {
    node_count = untimed_count = 0;
}

const struct feature stack_feature = {
    .start = read_limits,
    .after_fork = forget_counts,
    .losses = {&unchecked_starts, &lost_starts},
};
