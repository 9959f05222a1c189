#include "runtime/features/pacing/estimates.h"

#include "runtime/core/ledger.h"

enum {
    TRIAL_CALLS = 4096, /* are timed in full, and must average under TINY_NS */
    TINY_NS = 1000,
    LONGEST_GAP = 127,
    SLOW_NS = 4000,       /* such a call stands for itself alone */
    GROWN_AFTER = 3,      /* slow calls in a row */
    RECURRING_AFTER = 8,  /* slow calls that ended a gap */
    RECURRING_SHARE = 10, /* and would stand for this part of the node's time */
    BIAS_SCALE = 32,
    MOST_NODES = 1000000,
};

struct estimate {
    const struct node *node;
    /* The node's figures when its latest timed call ended, or its trial began. */
    uint64_t calls;
    int64_t ticks;
    uint64_t random;
    int64_t slow_ticks;
    int64_t bias;    /* what the clock shows for a call that does nothing, times BIAS_SCALE */
    int64_t balance; /* estimated time that the node has not been given, times BIAS_SCALE */
    /* An ancestor that is timed in full. Its time tells how long a whole gap took. */
    const struct node *witness;
    int64_t witnessed;    /* its time when the latest timed call ended */
    int64_t usual_period; /* how much of it passes from one call to the next */
    struct {
        uint32_t length;
        uint64_t gap;   /* before the first of them */
        int64_t excess; /* how much longer than usual that gap took */
        int64_t shortest;
    } streak; /* of slow calls */
    struct {
        uint32_t count;
        int64_t ticks, largest; /* that they would stand for */
    } withheld;                 /* slow calls that ended a gap */
    bool has_slow_calls;        /* that recur and matter, so it is timed in full for good */
};

static void forget(void *record) {
    struct estimate *estimate = record;
    *estimate = (struct estimate){.node = estimate->node, .random = estimate->random};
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

static void begin_gap(struct estimate *estimate, struct node *node) {
    estimate->random = estimate->random * 6364136223846793005U + 1442695040888963407U; /* Knuth's MMIX */
    node->next_timed = node->calls + 1 + (estimate->random >> 32) % (LONGEST_GAP + 1);
}

/* How much of the witness's time has passed since the last look; 0 if that is not known. */
static int64_t consult_witness(const struct thread *thread, struct estimate *estimate, int64_t now) {
    const struct node *witness = estimate->witness ? estimate->witness : estimate->node->parent;
    while (witness->depth > 0 && !(node_is_running(witness) && !(witness->manner & MANNER_COUNTED)))
        witness = witness->parent;
    witness = witness->depth > 0 ? witness : thread->root;
    const int64_t passed = witness == estimate->witness ? witness->ticks + now - estimate->witnessed : 0;
    estimate->witness = witness;
    estimate->witnessed = witness->ticks + now;
    return passed;
}

/* A total must stay below the clock, or a start could not make it negative. */
static void add_time(struct node *node, int64_t ticks, int64_t now) {
    STORE(node->ticks, MIN(node->ticks + ticks, now - 1));
}

static void time_in_full(struct estimate *estimate, struct node *node) {
    node_set_manner(node, MANNER_COUNTED, false);
    forget(estimate);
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
    if (calls < TRIAL_CALLS || (estimate && estimate->has_slow_calls))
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
    estimate->slow_ticks = clock_from_ns(rate, SLOW_NS);
    estimate->bias = measure_bias();
    consult_witness(thread, estimate, clock_ticks());
    STORE(node->flags, node->flags | NODE_ESTIMATED);
    begin_gap(estimate, node);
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
    begin_gap(estimate, node);
}

/* The largest is left out, so that one call never decides. */
static int64_t recurring_ticks(const struct estimate *estimate) {
    const int64_t ticks = estimate->withheld.ticks - estimate->withheld.largest;
    return estimate->withheld.count >= RECURRING_AFTER && ticks > estimate->node->ticks / RECURRING_SHARE
               ? ticks
               : 0;
}

/* The calls after a slow one are timed too, to tell a lone one from calls that have grown long. */
static void take_slow_call(struct estimate *estimate, struct node *node, uint64_t gap, int64_t duration,
                           int64_t passed, int64_t now) {
    if (estimate->streak.length++ == 0) {
        estimate->streak.gap = gap;
        estimate->streak.excess = MAX(passed - duration - (int64_t)(gap + 1) * estimate->usual_period, 0);
        estimate->streak.shortest = duration;
        estimate->withheld.count++;
        estimate->withheld.ticks += (int64_t)gap * duration;
        estimate->withheld.largest = MAX(estimate->withheld.largest, (int64_t)gap * duration);
    }
    estimate->streak.shortest = MIN(estimate->streak.shortest, duration);
    const int64_t recurring = recurring_ticks(estimate);
    if (estimate->streak.length == GROWN_AFTER) {
        add_time(node,
                 MIN(estimate->streak.excess, (int64_t)estimate->streak.gap * estimate->streak.shortest),
                 now);
        time_in_full(estimate, node);
    } else if (recurring > 0) {
        add_time(node, recurring, now);
        time_in_full(estimate, node);
        estimate->has_slow_calls = true;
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
    if (duration >= estimate->slow_ticks) {
        take_slow_call(estimate, node, gap, duration, passed, now);
        return;
    }
    estimate->usual_period = passed / (int64_t)(gap + 1);
    take_quick_call(estimate, node, gap, duration, now);
}
