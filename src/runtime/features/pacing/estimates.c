#include "runtime/features/pacing/estimates.h"

#include "profile/estimates.h"
#include "runtime/core/ledger.h"
#include "runtime/features/pacing/audit.h"

enum {
    TRIAL_CALLS = 4096, /* are timed in full, and must average under TINY_NS */
    TINY_NS = 1000,
    LONGEST_GAP = 127,
    CALLS_PER_GAP_STEP = 2048, /* gaps grow with a thread's counted calls, as a short run can afford more */
    SLOW_NS = 4000,            /* such a call stands for itself alone */
    GROWN_AFTER = 3,           /* slow calls in a row */
    BIAS_SCALE = 32,
    MOST_NODES = 1000000,
};

struct estimate {
    const struct node *node;
    /* The node's figures when its latest timed call ended, or its trial began. */
    uint64_t calls;
    int64_t ticks;
    uint64_t trial_calls; /* enough to meet its slow calls */
    uint64_t random;
    int64_t tiny_ticks, slow_ticks;
    int64_t bias;    /* what the clock shows for a call that does nothing, times BIAS_SCALE */
    int64_t balance; /* estimated time that the node has not been given, times BIAS_SCALE */
    /* An ancestor that is timed in full. Its time tells how long a whole gap took. */
    const struct node *witness;
    int64_t witnessed;    /* its time when the latest timed call ended */
    int64_t usual_period; /* how much of it passes from one call to the next, if nothing is slow */
    struct {
        uint32_t length;
        uint64_t gap;   /* before the first of them */
        int64_t excess; /* how much longer than usual that gap took */
        int64_t shortest;
    } streak; /* of slow calls */
    struct audit audit;
    /* Of the timed calls that were not slow, less the bias. A snapshot reads these. */
    uint64_t quick_calls;
    int64_t quick_ticks;
};

static void forget_recent_calls(struct estimate *estimate) {
    estimate->witness = NULL;
    estimate->balance = estimate->usual_period = 0;
    estimate->streak.length = 0;
    estimate->audit = (struct audit){0};
}

static void forget(void *record) {
    struct estimate *estimate = record;
    forget_recent_calls(estimate);
    estimate->trial_calls = 0;
    STORE(estimate->quick_calls, 0);
    STORE(estimate->quick_ticks, 0);
}

static struct ledger estimates = {
    sizeof(struct estimate), MOST_NODES, forget,
    .refused = {"times that a tiny routine found no room for an estimate, and went on being timed in full"}};
REGISTER(ledger, estimates);

static int64_t measure_bias(void) {
    enum { TRIES = 3 };
    int64_t least = INT64_MAX;
    for (int32_t attempt = 0; attempt < TRIES; attempt++) {
        const int64_t first = clock_ticks();
        int64_t last = first;
        for (int32_t i = 0; i < BIAS_SCALE; i++)
            last = clock_ticks();
        least = MIN(least, last - first);
    }
    return least;
}

static void begin_gap(const struct thread *thread, struct estimate *estimate, struct node *node) {
    const uint64_t longest = MIN(thread->counted_calls / CALLS_PER_GAP_STEP + 1, LONGEST_GAP);
    estimate->random = estimate->random * 6364136223846793005U + 1442695040888963407U; /* Knuth's MMIX */
    node->next_timed = node->calls + 1 + (estimate->random >> 32) % (longest + 1);
}

/* How much of the witness's time has passed since the last look; 0 if that is not known. */
static int64_t consult_witness(const struct thread *thread, struct estimate *estimate, int64_t now) {
    const struct node *witness = estimate->witness ? estimate->witness : estimate->node->parent;
    while (witness->depth > 0 && !(node_is_running(witness) && !(witness->manner & MANNER_COUNTED)))
        witness = witness->parent;
    witness = witness->depth > 0 ? witness : thread->root;
    const int64_t so_far = witness->ticks + now;
    const int64_t passed = witness == estimate->witness ? so_far - estimate->witnessed : 0;
    estimate->witness = witness;
    estimate->witnessed = so_far;
    return passed;
}

/* A total must stay below the clock, or a start could not make it negative. */
static void add_time(struct node *node, int64_t ticks, int64_t now) {
    STORE(node->ticks, MIN(node->ticks + ticks, now - 1));
}

static void time_in_full(struct estimate *estimate, struct node *node) {
    node_set_manner(node, MANNER_COUNTED, false);
    forget_recent_calls(estimate);
    estimate->calls = node->calls;
    estimate->ticks = node->ticks;
}

static void judge_trial(struct thread *thread, struct node *node) {
    if (node->calls < TRIAL_CALLS)
        return;
    struct estimate *estimate =
        node->flags & NODE_ESTIMATED ? ledger_find(&estimates, thread, node->index) : NULL;
    const uint64_t calls = node->calls - (estimate ? estimate->calls : 0);
    const int64_t ticks = node->ticks - (estimate ? estimate->ticks : 0);
    if (estimate && calls < MAX(estimate->trial_calls, TRIAL_CALLS))
        return;
    const struct clock_rate rate = clock_rate_so_far();
    if (clock_to_ns(rate, ticks) / calls >= TINY_NS) {
        if (estimate)
            time_in_full(estimate, node);
        return;
    }
    estimate = ledger_record(&estimates, thread, node->index,
                             &(struct estimate){node, .random = hash_mix(node->index)});
    if (!estimate) {
        node_set_manner(node, MANNER_WATCHED, false);
        return;
    }
    estimate->calls = node->calls;
    estimate->tiny_ticks = clock_from_ns(rate, TINY_NS);
    estimate->slow_ticks = clock_from_ns(rate, SLOW_NS);
    estimate->bias = measure_bias();
    consult_witness(thread, estimate, clock_ticks());
    STORE(node->flags, node->flags | NODE_ESTIMATED);
    begin_gap(thread, estimate, node);
    node_set_manner(node, MANNER_COUNTED, true);
}

static void take_quick_call(struct estimate *estimate, struct node *node, uint64_t gap, int64_t duration,
                            int64_t now) {
    /* The gap before a slow call is still owed. */
    gap += estimate->streak.length > 0 ? estimate->streak.gap : 0;
    estimate->streak.length = 0;
    /* One call can come out below the bias, and later ones make up for it. */
    estimate->balance += (int64_t)gap * (duration * BIAS_SCALE - estimate->bias);
    if (estimate->balance > 0) {
        add_time(node, estimate->balance / BIAS_SCALE, now);
        estimate->balance %= BIAS_SCALE;
    }
    ADD(estimate->quick_calls, 1);
    ADD(estimate->quick_ticks, duration - estimate->bias / BIAS_SCALE);
}

/* The calls after a slow one are timed too, to tell a lone one from calls that have grown long. */
static void take_slow_call(struct estimate *estimate, struct node *node, uint64_t gap, int64_t duration,
                           int64_t excess, int64_t now) {
    if (estimate->streak.length++ == 0) {
        estimate->streak.gap = gap;
        estimate->streak.excess = excess;
        estimate->streak.shortest = duration;
    }
    estimate->streak.shortest = MIN(estimate->streak.shortest, duration);
    if (estimate->streak.length < GROWN_AFTER)
        return;
    add_time(node, MIN(estimate->streak.excess, (int64_t)estimate->streak.gap * estimate->streak.shortest),
             now);
    time_in_full(estimate, node);
}

static void end_audit(struct estimate *estimate, struct node *node, int64_t now) {
    const uint64_t length = estimate->audit.length;
    const struct verdict verdict = audit_end(&estimate->audit);
    add_time(node, verdict.owed, now);
    if (verdict.delay_per_call >= estimate->tiny_ticks) {
        estimate->trial_calls = length;
        time_in_full(estimate, node);
    }
}

void estimates_review(struct thread *thread, struct node *node, int64_t duration, int64_t now) {
    struct estimate *estimate =
        node->manner & MANNER_COUNTED ? ledger_find(&estimates, thread, node->index) : NULL;
    if (!estimate) {
        judge_trial(thread, node);
        return;
    }
    const int64_t passed = consult_witness(thread, estimate, now);
    const uint64_t gap = node->calls - MIN(estimate->calls + 1, node->calls);
    estimate->calls = node->calls;
    ADD(thread->counted_calls, gap);
    const int64_t inside = duration >= estimate->slow_ticks ? duration : 0;
    const int64_t excess = passed - inside - (int64_t)(gap + 1) * estimate->usual_period;
    const int64_t before = excess >= estimate->slow_ticks ? excess : 0;
    if (inside == 0 && before == 0 && passed > 0)
        estimate->usual_period += (passed / (int64_t)(gap + 1) - estimate->usual_period) / 2;
    if (!audit_is_running(&estimate->audit))
        audit_note_gap(&estimate->audit, gap, before, inside, estimate->tiny_ticks, now);
    else if (audit_note_call(&estimate->audit, inside, before))
        end_audit(estimate, node, now);
    if (!(node->manner & MANNER_COUNTED))
        return;
    if (inside > 0) {
        take_slow_call(estimate, node, gap, duration, before, now);
        return;
    }
    take_quick_call(estimate, node, gap, duration, now);
    if (!audit_is_running(&estimate->audit))
        begin_gap(thread, estimate, node);
}

bool estimates_reconcile(struct snapshot *snapshot) {
    struct profile *profile = snapshot->profile;
    SCOPED_VEC figure_vec quick_ns = {0};
    for (struct ledger_cursor at = {&estimates, snapshot}; ledger_next(&at);) {
        const struct estimate *estimate = at.record;
        const uint64_t calls = LOAD(estimate->quick_calls);
        if (!VEC_RESIZE(quick_ns, profile->nodes.count))
            return false;
        quick_ns.items[at.node] =
            (uint64_t)((uint128)clock_to_ns(snapshot->rate, LOAD(estimate->quick_ticks)) *
                       profile->nodes.items[at.node].calls / MAX(calls, 1));
    }
    return quick_ns.count == 0 || estimates_fit(profile, quick_ns.items, SLOW_NS);
}
