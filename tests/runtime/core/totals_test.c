/* phase_read keeps sums between calls. They must always agree with a walk of the whole tree. */
#include "tests/support/check.h"

#include "runtime/core/thread.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { REGIONS = 5, STEPS = 300, SEEDS = 100 };

static const char *const names[REGIONS] = {"Step", "Assemble", "Solve", "Exchange", "Output"};
static uint64_t seed;

static bool is_named(const struct profile *profile, uint32_t node, const char *name) {
    return node != NONE && text_is(profile_text(profile, profile->nodes.items[node].name), name);
}

static bool is_inside(const struct profile *profile, uint32_t node, const char *name) {
    while (node != NONE && !is_named(profile, node, name))
        node = profile->nodes.items[node].parent;
    return node != NONE;
}

static void compare_with_the_profile(const char *name) {
    const phase_totals totals = phase_read(name);
    const struct profile *profile = profile_now();
    uint64_t calls = 0, child_calls = 0, total_ns = 0, self_ns = 0;
    for (uint32_t i = 1; i < profile->nodes.count; i++) {
        const struct profile_node *node = &profile->nodes.items[i];
        if (is_named(profile, i, name)) {
            calls += node->calls;
            self_ns += node->total_ns;
            total_ns += is_inside(profile, node->parent, name) ? 0 : node->total_ns;
        }
        if (is_named(profile, node->parent, name)) {
            child_calls += node->calls;
            self_ns -= node->total_ns;
        }
    }
    CHECK_EQUAL(totals.calls, calls);
    CHECK_EQUAL(totals.child_calls, child_calls);
    CHECK_EQUAL(llround(totals.seconds * 1e9), total_ns);
    CHECK_EQUAL(llround(totals.self_seconds * 1e9), self_ns);
}

static void play(void) {
    CHECK(freopen("messages", "w", stderr));
    if (seed % 3 == 0)
        setenv("PHASE_MAX_DEPTH", "3", 1);
    uint64_t random = seed;
    const char *open[STEPS];
    size_t depth = 0;
    for (size_t step = 0; step < STEPS; step++) {
        const char *name = names[random_below(&random, REGIONS)];
        const uint64_t choice = random_below(&random, 100);
        if (choice < 40 || depth == 0)
            phase_start(open[depth++] = name);
        else if (choice < 80)
            phase_stop(open[--depth]);
        else if (choice < 82)
            phase_stop(name);
        else if (choice < 83)
            phase_purge();
        else
            compare_with_the_profile(name);
        pass_ns(1 + (int64_t)random_below(&random, 100));
    }
}

TEST(reads_agree_with_the_profile_whatever_came_between) {
    for (seed = 1; seed <= SEEDS; seed++)
        if (!passes_alone(play))
            check_failed(__FILE__, __LINE__, "with seed %lu", seed);
}

TEST(a_read_does_not_look_at_nodes_that_it_has_summed) {
    timed("Setup", 7);
    timed("Step", 1);
    CHECK_EQUAL(phase_read("Setup").calls, 1);
    tree_node(&this_thread->tree, 1)->calls = 99;
    timed("Step", 1);
    CHECK_EQUAL(phase_read("Step").calls, 2);
    CHECK_EQUAL(phase_read("Setup").calls, 1);
}
