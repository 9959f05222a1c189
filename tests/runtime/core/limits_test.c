/* Past each limit, starts and stops still balance and call counts stay exact. */
#include "tests/support/check.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

TEST(frames_past_the_depth_limit_fold_with_their_self_time) {
    setenv("PHASE_MAX_DEPTH", "2", 1);
    const char *const names[] = {"a", "b", "c", "d", "c", "d"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        phase_start(names[i]);
        pass_ns((int64_t)1 << i);
    }
    for (size_t i = COUNT_OF(names); i-- > 0;)
        phase_stop(names[i]);
    timed("after", 100);
    const struct profile *profile = profile_now();
    CHECK_EQUAL(node_at(profile, "a")->total_ns, 63);
    CHECK_EQUAL(node_at(profile, "a/b/c")->total_ns, 4 + 16);
    CHECK_EQUAL(node_at(profile, "a/b/d")->total_ns, 8 + 32);
    CHECK_EQUAL(node_at(profile, "a/b/d")->calls, 2);
    CHECK_EQUAL(node_at(profile, "after")->total_ns, 100);
    CHECK_EQUAL(note_count(profile, "PHASE_MAX_DEPTH"), 4);
    CHECK_EQUAL(profile->violations.count, 0);
}

TEST(calls_past_the_node_limit_are_counted_and_leave_their_time_with_the_caller) {
    setenv("PHASE_MAX_NODES", "2", 1);
    phase_start("a");
    timed("b", 1);
    timed("c", 10);
    timed("c", 10);
    timed("b", 1);
    phase_stop("a");
    const struct profile *profile = profile_now();
    CHECK_EQUAL(node_at(profile, "a")->total_ns, 22);
    CHECK_EQUAL(node_at(profile, "a/b")->total_ns, 2);
    CHECK_EQUAL(node_at(profile, "c")->calls, 2);
    CHECK_EQUAL(node_at(profile, "c")->total_ns, 0);
    CHECK_EQUAL(note_count(profile, "PHASE_MAX_NODES"), 2);
    CHECK_EQUAL(profile->violations.count, 0);
}

enum { STEPS = 70 };

static void *run_steps(void *unused) {
    for (int64_t i = 0; i < STEPS; i++) {
        phase_start_numbered("step", i);
        phase_stop_numbered("step", i);
    }
    return unused;
}

static void run_steps_on_two_threads(void) {
    run_steps(NULL);
    pthread_t thread;
    pthread_create(&thread, NULL, run_steps, NULL);
    pthread_join(thread, NULL);
}

TEST(what_is_counted_past_the_node_limit_has_a_limit_for_all_threads_together) {
    setenv("PHASE_MAX_NODES", "1", 1);
    setenv("PHASE_MAX_NAMES", "100", 1);
    run_steps_on_two_threads();
    const struct profile *profile = profile_now();
    const struct profile_node *rest = &VEC_LAST(profile->nodes);
    CHECK_EQUAL(profile->nodes.count, 2 + 1 + 100 + 1);
    CHECK(text_is(profile_text(profile, rest->name), "<other names>"));
    CHECK_EQUAL(rest->calls, 2 * STEPS - 101);
    CHECK_EQUAL(profile->violations.count, 0);
}

TEST(so_has_what_is_remembered_of_skipped_starts) {
    CHECK(freopen("messages", "w", stderr));
    setenv("PHASE_MAX_NAMES", "100", 1);
    phase_disable();
    run_steps_on_two_threads();
    CHECK_EQUAL(note_count(profile_now(), "not remembered"), 2 * STEPS - 100);
}

TEST(names_past_the_limit_share_one_row) {
    setenv("PHASE_MAX_NAMES", "100", 1);
    for (int64_t i = 0; i < 500; i++) {
        phase_start_numbered("step", i);
        pass_ns(1);
        phase_stop_numbered("step", i);
    }
    const struct profile *profile = profile_now();
    const uint64_t own_rows = profile->nodes.count - 2;
    CHECK(own_rows > 50);
    CHECK_EQUAL(node_at(profile, "<other names>")->calls, 500 - own_rows);
    CHECK_EQUAL(node_at(profile, "<other names>")->total_ns, 500 - own_rows);
    CHECK(note_count(profile, "PHASE_MAX_NAMES") > 0);
    CHECK_EQUAL(profile->violations.count, 0);
}

TEST(a_name_may_have_65535_bytes_and_no_more) {
    static char name[65537];
    memset(name, 'x', 65535);
    timed(name, 1);
    CHECK_EQUAL(profile_now()->violations.count, 0);
    name[65535] = 'x';
    phase_start(name);
    CHECK_EQUAL(profile_now()->nodes.count, 2);
    CHECK_EQUAL(profile_now()->violations.items[0].kind, VIOLATION_BAD_LENGTH);
}

TEST(violations_past_the_list_are_counted) {
    CHECK(freopen("messages", "w", stderr));
    for (int64_t i = 0; i < 1200; i++)
        phase_stop_numbered("stray", i);
    CHECK_EQUAL(profile_now()->violations.count, 1000);
    CHECK_EQUAL(note_count(profile_now(), "not listed"), 200);
}
