/* Decides which calls are only counted: those of throttled nodes, and most of those of estimated ones. */
#include "runtime/core/feature.h"
#include "runtime/core/frame.h"
#include "runtime/core/settings.h"
#include "runtime/features/pacing/estimates.h"
#include "runtime/features/pacing/throttle.h"

/* An observer measures more than time, and has no estimate for the calls that it does not see. */
static bool may_estimate(const struct node *node) {
    return pacer.watches_automatic && (node->flags & NODE_AUTOMATIC) && !(LOAD(runtime_gate) & GATE_OBSERVED);
}

static void review(struct thread *thread, struct node *node, int64_t duration, int64_t now) {
    if (may_estimate(node))
        estimates_review(thread, node, duration, now);
    if (pacer.watches_all)
        throttle_review(node);
}

static void read_settings(void) {
    pacer.review = review;
    pacer.reconcile = estimates_reconcile;
    pacer.watches_automatic = setting_flag("PHASE_ESTIMATE", true);
    pacer.watches_all = throttle_start(&pacer.reviewed_call);
}

static bool describe(struct snapshot *snapshot) {
    uint64_t estimated = 0;
    for (size_t i = 0; i < snapshot->profile->nodes.count; i++)
        estimated += (snapshot->profile->nodes.items[i].flags & NODE_ESTIMATED) != 0;
    return profile_add_note(
               snapshot->profile,
               "call paths of tiny routines have an estimated time: every call was counted, and about "
               "one in 64 timed (PHASE_ESTIMATE=0 times all)",
               estimated) &&
           throttle_describe(snapshot);
}

const struct feature pacing_feature = {.start = read_settings, .snapshot = describe};
