#include "tests/support/check.h"

#include <math.h>

static int64_t nanoseconds(double seconds) {
    return llround(seconds * NS_PER_SECOND);
}

TEST(nested_phases_get_exact_times_and_counts) {
    phase_start("Solve");
    pass_ns(5);
    for (int64_t i = 1; i <= 3; i++) {
        phase_start("Assemble");
        pass_ns(10 * i);
        phase_stop("Assemble");
    }
    phase_stop("Solve");
    pass_ns(7);
    const struct profile *profile = profile_now();
    const struct profile_node *assemble = node_at(profile, "Solve/Assemble");
    CHECK_EQUAL(assemble->calls, 3);
    CHECK_EQUAL(assemble->total_ns, 60);
    const struct node_details details = profile_details(profile, (size_t)(assemble - profile->nodes.items));
    CHECK_EQUAL(details.shortest_ns, 10);
    CHECK_EQUAL(details.longest_ns, 30);
    CHECK_EQUAL(node_at(profile, "Solve")->total_ns, 65);
    CHECK_EQUAL(node_at(profile, "")->total_ns, 72);
    CHECK_EQUAL(profile->violations.count, 0);
}

TEST(one_region_has_a_node_in_each_context) {
    const char *const parents[] = {"A", "B"};
    for (int64_t i = 0; i < 2; i++) {
        phase_start(parents[i]);
        timed("shared", 10 + i);
        phase_stop(parents[i]);
    }
    CHECK_EQUAL(node_at(profile_now(), "A/shared")->total_ns, 10);
    CHECK_EQUAL(node_at(profile_now(), "B/shared")->total_ns, 11);
    CHECK_EQUAL(nanoseconds(phase_read("shared").seconds), 21);
}

TEST(recursion_counts_inclusive_time_once) {
    for (int64_t i = 0; i < 3; i++) {
        phase_start("R");
        pass_ns(10);
    }
    timed("leaf", 5);
    for (int64_t i = 0; i < 3; i++)
        phase_stop("R");
    const phase_totals totals = phase_read("R");
    CHECK_EQUAL(totals.calls, 3);
    CHECK_EQUAL(totals.child_calls, 3);
    CHECK_EQUAL(nanoseconds(totals.seconds), 35);
    CHECK_EQUAL(nanoseconds(totals.self_seconds), 30);
}

TEST(an_open_region_reads_up_to_now) {
    phase_start("open");
    pass_ns(40);
    CHECK_EQUAL(nanoseconds(phase_read("open").seconds), 40);
    CHECK_EQUAL(phase_read("never ran").calls, 0);
}

TEST(the_bytes_of_a_name_count_and_not_its_address) {
    enum { NAMES = 50, ROUNDS = 4 };
    /* Every length takes another route through the comparison, and one letter in any place must tell. */
    for (size_t length = 1; length <= NAMES; length++) {
        char name[NAMES + 1] = {0};
        for (size_t round = 0; round < ROUNDS; round++) {
            for (size_t odd = 0; odd < length; odd++) {
                memset(name, 'a', length);
                name[odd] = 'b';
                timed(name, 1);
                timed(name, 1);
            }
        }
    }
    const struct profile *profile = profile_now();
    CHECK_EQUAL(profile->nodes.count, 1 + NAMES * (NAMES + 1) / 2);
    for (size_t i = 1; i < profile->nodes.count; i++)
        CHECK_EQUAL(profile->nodes.items[i].calls, 2 * ROUNDS);
    CHECK_EQUAL(profile->violations.count, 0);
}

TEST(a_handle_and_its_name_are_one_region) {
    phase_handle handle = {0};
    phase_create(&handle, "  Solve ");
    phase_start_handle(&handle);
    pass_ns(3);
    phase_stop("Solve");
    phase_start("Solve  ");
    pass_ns(4);
    phase_stop_handle(&handle);
    CHECK_EQUAL(node_at(profile_now(), "Solve")->total_ns, 7);
    CHECK_EQUAL(profile_now()->nodes.count, 2);
}

TEST(creating_again_and_again_follows_the_name) {
    const char *const names[] = {"p1", "p2", "p1", "p3", "SOLVER>p2", "p1"};
    for (size_t i = 0; i < 10 * COUNT_OF(names); i++) {
        phase_handle handle;
        phase_create(&handle, names[i % COUNT_OF(names)]);
        phase_start_handle(&handle);
        phase_stop_handle(&handle);
    }
    CHECK_EQUAL(phase_read("p1").calls, 30);
    CHECK_EQUAL(phase_read("p2").calls, 20);
    CHECK_EQUAL(phase_read("p3").calls, 10);
}

TEST(numbered_regions_carry_their_number) {
    phase_start_numbered("step ", -7);
    pass_ns(2);
    phase_stop_numbered("step", -7);
    phase_timer_start_numbered("step", INT64_MAX);
    phase_timer_stop("step[9223372036854775807]");
    CHECK_EQUAL(node_at(profile_now(), "step[-7]")->total_ns, 2);
    CHECK_EQUAL(profile_now()->violations.count, 0);
}

TEST(the_start_decides_between_phase_and_timer) {
    timed("a", 1);
    phase_timer_start("b");
    phase_stop("b");
    CHECK_EQUAL(node_at(profile_now(), "a")->flags, NODE_PHASE);
    CHECK_EQUAL(node_at(profile_now(), "b")->flags, 0);
}

TEST(a_disabled_group_is_not_timed) {
    phase_handle output = {0};
    phase_create(&output, "IO>write");
    for (int64_t i = 0; i < 3; i++) {
        (i == 1 ? phase_disable_group : phase_enable_group)("IO");
        phase_start_handle(&output);
        timed("inside", 5);
        phase_stop_handle(&output);
    }
    const struct profile *profile = profile_now();
    CHECK_EQUAL(node_at(profile, "write")->calls, 2);
    CHECK_TEXT(profile_text(profile, node_at(profile, "write")->group), "IO");
    CHECK_EQUAL(node_at(profile, "inside")->total_ns, 5);
    CHECK_EQUAL(profile->violations.count, 0);
}

TEST(purging_restarts_open_regions) {
    phase_start("outer");
    timed("done", 100);
    phase_event("value", 1);
    phase_purge();
    pass_ns(9);
    phase_stop("outer");
    const struct profile *profile = profile_now();
    CHECK_EQUAL(node_at(profile, "outer")->total_ns, 9);
    CHECK_EQUAL(node_at(profile, "outer")->calls, 1);
    CHECK_EQUAL(node_at(profile, "outer/done")->calls, 0);
    CHECK_EQUAL(profile->events.count, 0);
}

TEST(events_keep_their_spread_far_from_zero) {
    phase_start("here");
    phase_event("size", 1e9 - 1);
    phase_event("size", 1e9 + 1);
    phase_event("size", __builtin_nan(""));
    const struct profile *profile = profile_now();
    const struct event *event = &profile->events.items[0];
    CHECK_EQUAL(profile->events.count, 1);
    CHECK(&profile->nodes.items[event->node] == node_at(profile, "here"));
    CHECK_EQUAL(event->values.count, 2);
    CHECK(event->values.min == 1e9 - 1 && event->values.max == 1e9 + 1);
    CHECK(statistics_variance(&event->values) == 1);
    CHECK_EQUAL(note_count(profile, "infinite or NaN"), 1);
}
