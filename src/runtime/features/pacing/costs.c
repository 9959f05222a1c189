/* What a start and a stop cost on this machine, for the report's estimate of the cost of measuring. */
#include "runtime/core/feature.h"
#include "runtime/core/frame.h"
#include "runtime/core/snapshot.h"

typedef void step(struct thread *thread, struct node *node);

static void start_counted(struct thread *thread, struct node *node) {
    frame_push(thread, node, NULL);
}

static void stop_counted(struct thread *thread, struct node *node) {
    frame_pop(thread, node);
}

static void start_timed(struct thread *thread, struct node *node) {
    frame_push(thread, node, NULL);
    frame_begin(node, clock_ticks());
}

static void stop_timed(struct thread *thread, struct node *node) {
    frame_end(node, clock_ticks());
    frame_pop(thread, node);
}

/* Times the fast path's own steps on a scratch node, as real calls, and takes the quickest of a few batches.
 */
static uint64_t measure_ps(struct clock_rate rate, step *volatile start, step *volatile stop) {
    enum { BATCHES = 8, PAIRS = 100 };
    struct node node = no_node;
    struct thread scratch = {0};
    int64_t quickest = INT64_MAX;
    for (int32_t batch = 0; batch < BATCHES; batch++) {
        const int64_t before = clock_ticks();
        for (int32_t pair = 0; pair < PAIRS; pair++) {
            start(&scratch, &node);
            stop(&scratch, &node);
        }
        const int64_t took = clock_ticks() - before;
        quickest = MIN(quickest, took);
    }
    return clock_to_ns(rate, quickest * (1000 / PAIRS));
}

static bool measure_costs(struct snapshot *snapshot) {
    snapshot->profile->process.pair_cost_ps = measure_ps(snapshot->rate, start_timed, stop_timed);
    snapshot->profile->process.count_cost_ps = measure_ps(snapshot->rate, start_counted, stop_counted);
    return true;
}

const struct feature costs_feature = {.snapshot = measure_costs};
