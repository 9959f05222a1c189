#include "check.h"

#include "phase.h"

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
    CHECK_EQUAL(assemble->shortest_ns, 10);
    CHECK_EQUAL(assemble->longest_ns, 30);
    CHECK_EQUAL(node_at(profile, "Solve")->total_ns, 65);
    CHECK_EQUAL(node_at(profile, "")->total_ns, 72);
    CHECK_EQUAL(profile->violations.count, 0);
}
