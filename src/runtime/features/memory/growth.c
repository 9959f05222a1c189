/* TAU_TRACK_HEAP: samples at each entry and exit, and how much each node's calls changed the heap. */
#include "profile/tau/events.h"
#include "runtime/core/ledger.h"
#include "runtime/core/settings.h"
#include "runtime/core/stack.h"
#include "runtime/core/steady.h"
#include "runtime/features/events/events.h"
#include "runtime/features/memory/budget.h"
#include "runtime/features/memory/memory.h"
#include "runtime/process/signals.h"

enum { MAX_NODES = 1000000 };

struct changes {
    uint64_t measured;
    uint64_t grew;
    uint64_t gained;
    uint64_t lost;
    uint64_t first_heap;
    uint64_t last_heap;
};

struct growth {
    const struct node *node;
    STEADY(struct changes) changes;
};

/* An open frame whose entry was sampled. */
struct measured_frame {
    const struct node *node;
    uint64_t heap;
    int64_t reserved; /* for the sample at its exit */
};

/* One for each thread, since most calls of a busy program are skipped and a shared count would slow them. */
struct watch {
    const struct node *root;
    VEC(struct measured_frame) frames;
    uint64_t skipped;
};

static void purge_growth(void *record) {
    struct growth *growth = record;
    STEADY_CLEAR(growth->changes);
}

static struct ledger ledger = {sizeof(struct growth), MAX_NODES, purge_growth,
                               .refused = {"calls whose growth was left out because there was no room"}};
REGISTER(ledger, ledger);
static struct ledger watches = {sizeof(struct watch), UINT64_MAX};
REGISTER(ledger, watches);
static struct loss in_handlers = {
    "calls that TAU_TRACK_HEAP did not measure, as they came in a signal handler "
    "or while its signal was blocked"};
static bool is_on;
static uint32_t increase_name, decrease_name;
static THREAD_LOCAL struct watch *own_watch;

/* Busy regions would use up the budget and starve the rare ones, such as a time step, that say the most. So
 * they get only half of it. A first call may turn out to be either. */
static bool can_afford(const struct node *node, int64_t now) {
    const int64_t allowed = budget_allowed(now), cost = 2 * budget_sample_cost();
    const bool is_rare = (uint128)node->calls * (uint64_t)cost <= (uint64_t)allowed / 8;
    const int64_t share = node->calls == 1 ? allowed / 4 * 3 : is_rare ? allowed : allowed / 2;
    return budget_spent() + cost <= share;
}

static uint64_t sample(const struct thread *thread, const struct node *node, enum sample_cause cause) {
    return memory_sample(&(struct sample_source){thread, node, NULL, NONE, cause});
}

/* A signal handler may have interrupted malloc, whose lock a sample needs. */
static bool is_safe_to_sample(void) {
    if (!signals_host_may_be_handling())
        return true;
    SHARED_ADD(in_handlers.count, 1);
    return false;
}

static void enter_frame(struct thread *thread, struct node *node) {
    struct watch *watch = own_watch;
    if (!watch || !memory_is_tracking(TRACKING_MEMORY))
        return;
    const int64_t began = clock_ticks();
    const bool is_affordable = can_afford(node, began);
    if (is_affordable && !is_safe_to_sample())
        return;
    if (!is_affordable || !VEC_PUSH(watch->frames, {node})) {
        ADD(watch->skipped, 1);
        return;
    }
    struct measured_frame *frame = &VEC_LAST(watch->frames);
    frame->heap = sample(thread, node, SAMPLE_AT_ENTRY);
    budget_charge_sample(stack_discount(thread, began));
    frame->reserved = budget_sample_cost();
    budget_reserve(frame->reserved);
}

static void record_change(struct thread *thread, const struct node *node, uint64_t before, uint64_t after) {
    const uint64_t gained = after - MIN(before, after), lost = before - MIN(before, after);
    if (before != after) /* exact in floating point, so it raises no flag */
        events_add(thread, node, gained ? increase_name : decrease_name, EVENT_WITH_CONTEXT,
                   (double)(int64_t)(gained + lost) / KIB);
    struct growth *growth = ledger_record(&ledger, thread, node->index, &(struct growth){node});
    if (!growth)
        return;
    const struct changes old = STEADY_VALUE(growth->changes);
    const struct changes changes = {
        .measured = old.measured + 1,
        .grew = old.grew + (gained > 0),
        .gained = old.gained + gained,
        .lost = old.lost + lost,
        .first_heap = old.measured > 0 ? old.first_heap : before,
        .last_heap = after,
    };
    STEADY_WRITE(growth->changes, changes);
}

static void leave_frame(struct thread *thread, struct node *node) {
    struct watch *watch = own_watch;
    if (!watch || watch->frames.count == 0 || VEC_LAST(watch->frames).node != node)
        return;
    const struct measured_frame frame = watch->frames.items[--watch->frames.count];
    const int64_t began = clock_ticks();
    budget_reserve(-frame.reserved);
    /* Samples may have turned slow since a deep stack of frames was entered. */
    if (budget_spent() / 2 > budget_allowed(began)) {
        ADD(watch->skipped, 1);
        return;
    }
    if (!is_safe_to_sample())
        return;
    const uint64_t heap = sample(thread, node, SAMPLE_AT_EXIT);
    if (heap != UNAVAILABLE && frame.heap != UNAVAILABLE)
        record_change(thread, node, frame.heap, heap);
    budget_charge_sample(stack_discount(thread, began));
}

static void start_watching(void) {
    is_on = setting_flag("TAU_TRACK_HEAP", false);
    if (!is_on)
        return;
    increase_name = catalog_intern(text_of(EVENT_HEAP_INCREASE))->id;
    decrease_name = catalog_intern(text_of(EVENT_HEAP_DECREASE))->id;
    static struct observer observer = {enter_frame, leave_frame};
    stack_observe(&observer);
}

static void watch_thread(struct thread *thread) {
    own_watch = is_on ? ledger_record(&watches, thread, 0, &(struct watch){thread->root}) : NULL;
}

static void free_frames(struct thread *thread) {
    if (own_watch)
        VEC_FREE(own_watch->frames);
}

static bool add_growth(struct snapshot *snapshot) {
    for (struct ledger_cursor at = {&ledger, snapshot}; ledger_next(&at);) {
        const struct growth *growth = at.record;
        struct changes seen;
        STEADY_READ(growth->changes, seen);
        if (seen.measured > 0 &&
            !VEC_PUSH(snapshot->profile->memory.growth, {at.node, seen.measured, seen.grew, seen.gained,
                                                         seen.lost, seen.first_heap, seen.last_heap}))
            return false;
    }
    uint64_t skipped = 0;
    for (struct ledger_cursor at = {&watches, snapshot}; ledger_next(&at);)
        skipped += LOAD(((const struct watch *)at.record)->skipped);
    return profile_add_note(
        snapshot->profile,
        "calls that TAU_TRACK_HEAP did not measure: it backed off to stay within its share "
        "of the run time (PHASE_MEMORY_PERCENT)",
        skipped);
}

const struct feature memory_growth_feature = {
    .start = start_watching,
    .thread_start = watch_thread,
    .thread_end = free_frames,
    .snapshot = add_growth,
    .losses = {&in_handlers, &ledger.refused},
};
