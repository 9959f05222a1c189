#include "tests/support/check.h"

#include "runtime/features/automatic/generated_regions.h"

#include <stdio.h>
#include <stdlib.h>

enum { CALLS = 200000, QUICK_NS = 20, BETWEEN_NS = 10, LONGEST_GAP = 127, MS = 1000000 };

static void enter(const char *routine) {
    generated_start(text_of(routine), text_of("model.f90"), NULL);
}

static void leave(const char *routine) {
    generated_stop(text_of(routine), NULL);
}

static void call_tiny(int64_t ns) {
    enter("tiny");
    pass_ns(ns);
    leave("tiny");
    pass_ns(BETWEEN_NS);
}

static void call_often(size_t calls, int64_t ns) {
    for (size_t i = 0; i < calls; i++)
        call_tiny(ns);
}

static bool next_call_is_timed(void) {
    const struct node *node = this_thread->position->guess;
    return !(node->manner & MANNER_COUNTED) || node->calls + 1 >= node->next_timed;
}

static void call_until(bool is_timed) {
    while (next_call_is_timed() != is_timed)
        call_tiny(QUICK_NS);
}

static void check_near(uint64_t actual, uint64_t expected, uint64_t tolerance) {
    if (actual + tolerance < expected || actual > expected + tolerance)
        check_failed(__FILE__, __LINE__, "%lu is not within %lu of %lu", actual, tolerance, expected);
}

static const struct profile_node *now_at(const char *path) {
    return node_at(profile_now(), path);
}

TEST(every_call_is_counted_and_few_are_timed) {
    enter("loop");
    call_often(CALLS, QUICK_NS);
    leave("loop");
    const struct profile *profile = profile_now();
    const struct profile_node *loop = node_at(profile, "loop"), *tiny = node_at(profile, "loop/tiny");
    CHECK_EQUAL(tiny->calls, CALLS);
    CHECK_EQUAL(tiny->flags, NODE_AUTOMATIC | NODE_ESTIMATED);
    check_near(tiny->total_ns, (uint64_t)CALLS * QUICK_NS, (uint64_t)LONGEST_GAP * QUICK_NS);
    CHECK_EQUAL(loop->flags, NODE_AUTOMATIC);
    CHECK_EQUAL(loop->total_ns, CALLS * (QUICK_NS + BETWEEN_NS));
    check_near(profile->threads.items[0].counted_calls, CALLS * 88 / 100, CALLS / 100);
    CHECK_EQUAL(note_count(profile, "estimated"), 1);
}

static void check_timed_in_full(uint64_t calls, uint64_t ns) {
    const struct profile *profile = profile_now();
    const struct profile_node *tiny = node_at(profile, "tiny");
    CHECK(!(tiny->flags & NODE_ESTIMATED));
    CHECK_EQUAL(tiny->calls, calls);
    CHECK_EQUAL(tiny->total_ns, calls * ns);
    CHECK_EQUAL(profile->threads.items[0].counted_calls, 0);
}

TEST(a_rare_routine_is_timed_in_full) {
    call_often(4000, QUICK_NS);
    check_timed_in_full(4000, QUICK_NS);
}

TEST(a_routine_of_a_microsecond_is_timed_in_full) {
    call_often(CALLS, 1000);
    check_timed_in_full(CALLS, 1000);
}

TEST(a_users_phase_is_timed_in_full) {
    for (size_t i = 0; i < CALLS; i++)
        timed("tiny", QUICK_NS);
    check_timed_in_full(CALLS, QUICK_NS);
}

TEST(a_setting_turns_estimates_off) {
    setenv("PHASE_ESTIMATE", "0", 1);
    call_often(CALLS, QUICK_NS);
    check_timed_in_full(CALLS, QUICK_NS);
}

TEST(with_another_metric_all_is_timed_in_full) {
    setenv("TAU_METRICS", "TIME:CPU_TIME", 1);
    call_often(10000, QUICK_NS);
    check_timed_in_full(10000, QUICK_NS);
}

TEST(timed_calls_do_not_fall_in_step_with_a_loop) {
    static const size_t periods[] = {2, 3, 16, 64};
    for (size_t p = 0; p < COUNT_OF(periods); p++) {
        phase_purge();
        uint64_t truth = 0;
        for (size_t i = 0; i < (size_t)10 * CALLS; i++) {
            const int64_t ns = i % periods[p] == 0 ? 500 : QUICK_NS;
            call_tiny(ns);
            truth += (uint64_t)ns;
        }
        CHECK(now_at("tiny")->flags & NODE_ESTIMATED);
        check_near(now_at("tiny")->total_ns, truth, truth / 20);
    }
}

/* Gives the time of the tiny routine beyond that of its quick calls. */
static int64_t excess_with_one_slow_call(bool is_timed) {
    enter("loop");
    call_often(CALLS, QUICK_NS);
    call_until(is_timed);
    call_tiny(50 * (int64_t)MS);
    call_often(CALLS, QUICK_NS);
    pass_ns(10000 * (int64_t)MS); /* room for an estimate that is far too large */
    leave("loop");
    const struct profile_node *tiny = now_at("loop/tiny");
    return (int64_t)tiny->total_ns - (int64_t)(tiny->calls - 1) * QUICK_NS;
}

TEST(a_slow_call_that_was_timed_counts_once) {
    check_near((uint64_t)excess_with_one_slow_call(true), 50 * (uint64_t)MS,
               (uint64_t)LONGEST_GAP * QUICK_NS);
}

TEST(a_slow_call_that_was_only_counted_stays_with_the_caller) {
    CHECK(llabs(excess_with_one_slow_call(false)) <= (int64_t)(LONGEST_GAP + 1) * QUICK_NS);
}

TEST(a_routine_that_grows_long_is_timed_in_full_again) {
    enum { LONG_CALLS = 300 };
    enter("loop");
    call_often(CALLS, QUICK_NS);
    call_often(LONG_CALLS, MS);
    const uint64_t so_far = now_at("loop/tiny")->total_ns;
    check_near(so_far, (uint64_t)CALLS * QUICK_NS + (uint64_t)LONG_CALLS * MS, MS);
    for (int64_t i = 1; i <= 100; i++)
        call_tiny(i * MS);
    CHECK_EQUAL(now_at("loop/tiny")->total_ns - so_far, 5050 * (int64_t)MS);
}

TEST(a_routine_that_is_tiny_again_is_estimated_again) {
    call_often(CALLS, QUICK_NS);
    call_often(300, MS);
    const uint64_t counted = profile_now()->threads.items[0].counted_calls;
    call_often(CALLS, QUICK_NS);
    CHECK(profile_now()->threads.items[0].counted_calls - counted > CALLS * 9 / 10);
}

/* As a routine that fills a buffer, and now and then writes it. */
TEST(slow_calls_that_recur_are_not_lost) {
    enter("loop");
    call_often(CALLS, QUICK_NS);
    uint64_t truth = (uint64_t)CALLS * QUICK_NS;
    for (size_t i = 0; i < (size_t)10 * CALLS; i++) {
        const int64_t ns = i % 100 == 0 ? 50000 : QUICK_NS;
        call_tiny(ns);
        truth += (uint64_t)ns;
    }
    check_near(now_at("loop/tiny")->total_ns, truth, truth / 20);
}

/* One call in `period` takes `slow_ns`, or the caller does. Gives the routine's true time. */
static uint64_t call_with_delays(size_t delays, size_t period, int64_t slow_ns, bool in_caller) {
    for (size_t i = 0; i < delays; i++) {
        call_often(period - 1, QUICK_NS);
        pass_ns(in_caller ? slow_ns : 0);
        call_tiny(in_caller ? QUICK_NS : slow_ns);
    }
    return delays * ((period - 1) * QUICK_NS + (uint64_t)(in_caller ? QUICK_NS : slow_ns));
}

TEST(slow_calls_too_rare_to_be_met_by_chance_are_not_lost) {
    static const struct {
        size_t period;
        int64_t slow_ns;
    } kinds[] = {{1000, 3 * MS}, {1000, 200000}, {20000, 50 * MS}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        phase_purge();
        call_often(CALLS, QUICK_NS);
        const uint64_t truth =
            (uint64_t)CALLS * QUICK_NS + call_with_delays(200, kinds[i].period, kinds[i].slow_ns, false);
        check_near(now_at("tiny")->total_ns, truth, truth / 10);
    }
}

TEST(the_callers_own_work_between_bursts_is_not_the_routines_and_costs_few_timed_calls) {
    enter("loop");
    const uint64_t truth = call_with_delays(4000, 1000, 300000, true);
    check_near(now_at("loop/tiny")->total_ns, truth, truth / 100);
    CHECK(profile_now()->threads.items[0].counted_calls > 4000 * 1000 * 95 / 100);
}

TEST(many_routines_that_see_the_same_delays_take_turns_at_being_audited) {
    enum { ROUTINES = 100, STEPS = 400, BURST = 100 };
    for (size_t step = 0; step < STEPS; step++) {
        for (size_t i = 0; i < (size_t)ROUTINES * BURST; i++) {
            char name[16];
            snprintf(name, sizeof name, "tiny%zu", i / BURST);
            enter(name);
            pass_ns(QUICK_NS);
            leave(name);
        }
    }
    CHECK(profile_now()->threads.items[0].counted_calls > ROUTINES * STEPS * BURST / 100 * 85);
}

TEST(slow_calls_that_begin_after_the_routine_was_acquitted_are_found) {
    enter("loop");
    uint64_t truth = call_with_delays(1000, 5000, 300000, true);
    truth += call_with_delays(1000, 5000, 300000, false);
    check_near(now_at("loop/tiny")->total_ns, truth, truth / 3);
}

TEST(time_slices_of_other_processes_do_not_end_the_estimate) {
    enum { SLICES = 500, CALLS_PER_SLICE = 20000 };
    for (size_t i = 0; i < SLICES; i++)
        call_with_delays(1, CALLS_PER_SLICE, MS, i % 3 == 0);
    CHECK(profile_now()->threads.items[0].counted_calls > SLICES * CALLS_PER_SLICE / 10 * 9);
}

TEST(a_few_long_calls_at_the_end_of_a_short_run_are_seen) {
    enter("loop");
    call_often(12000, QUICK_NS);
    call_often(20, MS);
    check_near(now_at("loop/tiny")->total_ns, 12000 * QUICK_NS + 20 * MS, MS);
}

TEST(a_rare_slow_callee_comes_on_top_of_the_routines_own_time) {
    enter("loop");
    for (size_t i = 1; i <= (size_t)5 * CALLS; i++) {
        enter("tiny");
        pass_ns(QUICK_NS);
        if (i % CALLS == 0)
            timed("flush", 10 * (int64_t)MS);
        leave("tiny");
        pass_ns(BETWEEN_NS);
    }
    check_near(now_at("loop/tiny")->total_ns, (uint64_t)5 * (CALLS * QUICK_NS + 10 * MS), MS / 10);
}

TEST(an_estimate_never_takes_more_than_its_caller_had) {
    enter("loop");
    call_often(5000, QUICK_NS);
    for (size_t i = 0; i < CALLS; i++)
        call_tiny(next_call_is_timed() ? 900 : 1);
    leave("loop");
    const struct profile *profile = profile_now();
    CHECK_EQUAL(node_at(profile, "loop")->total_ns, node_at(profile, "")->total_ns);
    CHECK_EQUAL(node_at(profile, "loop/tiny")->total_ns, node_at(profile, "loop")->total_ns);
}

TEST(a_users_phase_inside_an_estimated_routine_stays_exact) {
    for (size_t i = 0; i < CALLS; i++) {
        enter("tiny");
        timed("mine", i == CALLS / 2 ? MS : QUICK_NS);
        leave("tiny");
    }
    const struct profile *profile = profile_now();
    const struct profile_node *mine = node_at(profile, "tiny/mine");
    CHECK(node_at(profile, "tiny")->flags & NODE_ESTIMATED);
    CHECK_EQUAL(mine->flags, NODE_PHASE);
    CHECK_EQUAL(mine->total_ns, (CALLS - 1) * QUICK_NS + MS);
    CHECK_EQUAL(node_at(profile, "tiny")->total_ns, mine->total_ns);
}

TEST(a_call_that_is_only_counted_is_still_open_and_still_checked) {
    CHECK(freopen("messages", "w", stderr));
    call_often(CALLS, QUICK_NS);
    call_until(false);
    enter("tiny");
    CHECK(now_at("tiny")->flags & NODE_OPEN);
    phase_stop("never started");
    leave("tiny");
    CHECK(!(now_at("tiny")->flags & NODE_OPEN));
    CHECK_EQUAL(profile_now()->violations.items[0].kind, VIOLATION_STRAY_STOP);
}

TEST(a_purge_forgets_the_estimate) {
    call_often(CALLS, QUICK_NS);
    phase_purge();
    call_often(100, 700);
    check_timed_in_full(100, 700);
}

TEST(the_shortest_call_is_no_longer_than_the_estimated_mean) {
    enter("loop");
    call_often(5000, QUICK_NS);
    for (size_t i = 0; i < CALLS; i++) {
        const int64_t ns = next_call_is_timed() ? QUICK_NS : 0;
        enter("tiny");
        pass_ns(ns);
        leave("tiny");
    }
    const struct profile *profile = profile_now();
    const struct profile_node *tiny = node_at(profile, "loop/tiny");
    CHECK(tiny->total_ns / tiny->calls < QUICK_NS);
    CHECK_EQUAL(profile_details(profile, (uint32_t)(tiny - profile->nodes.items)).shortest_ns,
                tiny->total_ns / tiny->calls);
}

TEST(throttling_counts_a_users_phase_without_timing_it) {
    setenv("TAU_THROTTLE", "1", 1);
    setenv("TAU_THROTTLE_NUMCALLS", "500", 1);
    for (size_t i = 0; i < CALLS; i++)
        timed("tiny", QUICK_NS);
    const struct profile_node *tiny = now_at("tiny");
    CHECK_EQUAL(tiny->flags, NODE_PHASE | NODE_THROTTLED);
    CHECK_EQUAL(tiny->calls, CALLS);
    CHECK_EQUAL(tiny->total_ns, 501 * QUICK_NS);
}
