/* The fast path knows names by address, by number and by shortcut. None of these may ever mix two up. */
#include "tests/support/check.h"

#include "base/constants.h"

#include <stdio.h>

TEST(only_read_only_memory_is_constant) {
    static char variable[] = "Solve";
    char local[] = "Solve";
    constants_find();
    CHECK(constants_hold(text_of("Solve")));
    CHECK(!constants_hold(text_of(variable)));
    CHECK(!constants_hold(text_of(local)));
}

TEST(a_static_buffer_may_change_between_start_and_stop) {
    static char buffer[] = "Phase A";
    CHECK(freopen("messages", "w", stderr));
    for (size_t i = 0; i < 3; i++)
        timed(buffer, 1);
    phase_start(buffer);
    buffer[6] = 'B';
    phase_stop(buffer);
    CHECK_EQUAL(profile_now()->violations.items[0].kind, VIOLATION_STRAY_STOP);
    CHECK(node_at(profile_now(), "Phase A")->flags & NODE_OPEN);
}

static void timed_with_number(const char *name, int64_t number) {
    phase_start_numbered(name, number);
    pass_ns(1);
    phase_stop_numbered(name, number);
}

TEST(numbers_stay_apart_whatever_their_size_and_sign) {
    static const int64_t numbers[] = {0,         1,         -1,        65536,     INT32_MAX, INT32_MIN,
                                      1LL << 32, 1LL << 48, INT64_MAX, INT64_MIN, 1LL << 31, 1 + (1LL << 32)};
    for (size_t round = 0; round < 4; round++) {
        for (size_t i = 0; i < COUNT_OF(numbers); i++) {
            timed_with_number("Step", numbers[i]);
            timed_with_number("Stop", numbers[i]);
            timed("Step", 1);
        }
    }
    const struct profile *profile = profile_now();
    CHECK_EQUAL(profile->nodes.count, 2 + 2 * COUNT_OF(numbers));
    CHECK_EQUAL(profile->violations.count, 0);
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        char name[32];
        snprintf(name, sizeof name, "Step[%ld]", numbers[i]);
        CHECK_EQUAL(node_at(profile, name)->calls, 4);
    }
}

TEST(a_numbered_phase_is_the_same_as_its_whole_name) {
    for (size_t round = 0; round < 3; round++) {
        phase_start_numbered("Step  ", 7);
        phase_stop("Step[7]");
        phase_start("Step[7]");
        phase_stop_numbered("Step", 7);
        timed_with_number("Step", 7);
    }
    CHECK_EQUAL(node_at(profile_now(), "Step[7]")->calls, 9);
    CHECK_EQUAL(profile_now()->nodes.count, 2);
    CHECK_EQUAL(profile_now()->violations.count, 0);
}

TEST(the_stop_of_another_number_is_a_violation) {
    CHECK(freopen("messages", "w", stderr));
    timed_with_number("Step", 1);
    phase_start_numbered("Step", 1);
    phase_stop_numbered("Step", 2);
    CHECK_EQUAL(profile_now()->violations.items[0].kind, VIOLATION_STRAY_STOP);
}

TEST(scattered_siblings_from_one_buffer_keep_their_counts_under_each_parent) {
    enum { PARENTS = 2, SIBLINGS = 1000, PAIRS = 60000 };
    static const char *const parents[PARENTS] = {"Fluid", "Solid"};
    static uint64_t calls[PARENTS][SIBLINGS];
    uint64_t random = 1;
    char name[64];
    for (size_t pair = 0; pair < PAIRS; pair++) {
        const size_t parent = random_below(&random, PARENTS), sibling = random_below(&random, SIBLINGS);
        snprintf(name, sizeof name, "Element %zu", sibling);
        phase_start(parents[parent]);
        timed(name, 1);
        phase_stop(parents[parent]);
        calls[parent][sibling]++;
    }
    const struct profile *profile = profile_now();
    for (size_t parent = 0; parent < PARENTS; parent++) {
        for (size_t sibling = 0; sibling < SIBLINGS; sibling++) {
            snprintf(name, sizeof name, "%s/Element %zu", parents[parent], sibling);
            CHECK_EQUAL(node_at(profile, name)->calls, calls[parent][sibling]);
        }
    }
}
