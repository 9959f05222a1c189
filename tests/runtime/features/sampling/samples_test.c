#include "tests/support/check.h"

#include "phase.h"
#include "runtime/core/stack.h"
#include "runtime/features/sampling/samples.h"

static uint64_t noted(const struct profile *profile, const char *words) {
    for (size_t i = 0; i < profile->notes.count; i++)
        if (strstr(profile_text(profile, profile->notes.items[i].text).start, words))
            return profile->notes.items[i].count;
    return 0;
}

TEST(a_filling_table_gives_up_nodes_before_places_and_counts_both) {
    phase_start("A");
    CHECK(samples_start(8));
    for (int32_t round = 0; round < 3; round++)
        for (uint64_t address = 0; address < 12; address++)
            CHECK_EQUAL(
                samples_add(this_thread,
                            (struct sample_key){stack_top(this_thread), NO_PLACE, {{address, NONE}, NONE}},
                            10),
                address < 8);
    struct profile profile = {0};
    struct snapshot snapshot;
    CHECK(snapshot_take(&snapshot, &profile, ENDING_RUNNING, 0) && samples_add_to(&snapshot));
    CHECK_EQUAL(profile.code.samples.count, 8);
    for (size_t i = 0; i < 8; i++) {
        const struct sample *sample = &profile.code.samples.items[i];
        CHECK(sample->place.address == i && sample->count == 3 && sample->cpu_ns == 30);
        CHECK_EQUAL(sample->node, i < 6);
    }
    CHECK_EQUAL(noted(&profile, "outside every phase"), 2 * 3);
    CHECK_EQUAL(noted(&profile, "dropped"), 4 * 3);
}
