/* TAU's rows, in every layout, give back the figures of the tree that they were made from. */
#include "tests/support/check.h"

#include "profile/tau/read/read.h"
#include "profile/tau/write.h"

enum { NAMES = 8, MOST_NODES = 40, FILE_SIZE = 1 << 18 };

#define HEAD(count) #count " templated_functions_MULTI_TIME\n# Name Calls Subrs Excl Incl ProfileCalls\n"

struct totals {
    uint64_t calls;
    uint64_t self_ns;
    uint64_t total_ns;
};

static struct totals totals_of(const struct profile *profile, const char *name) {
    figure_vec self_ns = {0};
    index_vec outer = {0};
    derive_self(profile, WALL_TIME, &self_ns);
    derive_recursion(TREE_SHAPE(*profile), &outer);
    struct totals totals = {0};
    for (size_t i = 0; i < profile->nodes.count; i++) {
        const struct profile_node *node = &profile->nodes.items[i];
        if (!text_is(profile_text(profile, node->name), name))
            continue;
        totals.calls += node->calls;
        totals.self_ns += self_ns.items[i];
        totals.total_ns += outer.items[i] == NONE ? node->total_ns : 0;
    }
    VEC_FREE(self_ns);
    VEC_FREE(outer);
    return totals;
}

static const struct profile *read_text(const char *text) {
    static struct tau_reader *reader;
    static struct profile profile;
    struct read_error error;
    reader = reader ? reader : tau_reader_new();
    profile_clear(&profile);
    if (!tau_read_thread(reader, text_of(text), 0, &profile, &error))
        check_failed(__FILE__, __LINE__, "line %lu: %s", error.line, error.cause);
    return &profile;
}

static bool has_child(const struct profile *profile, uint32_t parent, uint32_t name) {
    for (size_t i = 0; i < profile->nodes.count; i++)
        if (profile->nodes.items[i].parent == parent && profile->nodes.items[i].name == name)
            return true;
    return false;
}

/* So few names make for much recursion and many callers. Every other name is a phase. */
static void grow_random_tree(struct profile *profile, uint64_t *state) {
    profile_clear(profile);
    profile_add_name(profile, text_of(ROOT_NAME));
    for (int i = 1; i < NAMES; i++)
        profile_add_name(profile, (struct text){&"-abcdefg"[i], 1});
    VEC_PUSH(profile->nodes, {NONE, 0, NONE, .calls = 1});
    for (uint64_t tries = random_below(state, MOST_NODES); tries > 0; tries--) {
        const uint32_t parent = (uint32_t)random_below(state, profile->nodes.count);
        const uint32_t name = 1 + (uint32_t)random_below(state, NAMES - 1);
        if (!has_child(profile, parent, name))
            VEC_PUSH(profile->nodes,
                     {parent, name, NONE, name % 2 ? NODE_PHASE : 0, 1 + random_below(state, 9)});
    }
    for (size_t i = profile->nodes.count; i-- > 0;) {
        struct profile_node *node = &profile->nodes.items[i];
        node->total_ns += random_below(state, 10000000);
        if (i > 0)
            profile->nodes.items[node->parent].total_ns += node->total_ns;
    }
    VEC_PUSH(profile->threads, {.node_count = (uint32_t)profile->nodes.count});
}

static const struct profile *through_a_file(const struct profile *profile, struct tau_layout layout) {
    static char file[FILE_SIZE];
    struct output output = output_to_string(file, sizeof file);
    struct tau_rows rows = {0};
    CHECK(tau_rows_prepare(&rows, profile, layout, WALL_TIME));
    const struct tau_file thread = {&rows, 0};
    CHECK_EQUAL(tau_write_file(&output, &thread), 0);
    tau_rows_free(&rows);
    return read_text(output_string(&output));
}

TEST(totals_by_name_survive_every_layout) {
    const struct tau_layout layouts[] = {{TAU_PATHS_NONE, 2}, {TAU_PATHS_PHASE, 2}, {TAU_PATHS_CALL, 2},
                                         {TAU_PATHS_CALL, 3}, {TAU_PATHS_CALL, 4},  {TAU_PATHS_CALL, 100}};
    struct profile original = {0};
    uint64_t state = 1;
    for (int round = 0; round < 300; round++) {
        grow_random_tree(&original, &state);
        for (size_t i = 0; i < COUNT_OF(layouts); i++) {
            const struct profile *copy = through_a_file(&original, layouts[i]);
            for (size_t name = 0; name < NAMES; name++) {
                const struct totals expected = totals_of(&original, original.names.items[name]->text);
                const struct totals actual = totals_of(copy, original.names.items[name]->text);
                CHECK_EQUAL(actual.calls, expected.calls);
                CHECK_EQUAL(actual.self_ns, expected.self_ns);
                CHECK_EQUAL(actual.total_ns, expected.total_ns);
            }
        }
    }
}

static void put_path(struct output *path, const struct profile *profile, const struct profile_node *node) {
    if (node->parent == NONE)
        return;
    put_path(path, profile, &profile->nodes.items[node->parent]);
    put_format(path, path->length > 0 ? "/%s" : "%s", profile->names.items[node->name]->text);
}

TEST(whole_paths_give_back_the_tree) {
    struct profile original = {0};
    uint64_t state = 2;
    for (int round = 0; round < 300; round++) {
        grow_random_tree(&original, &state);
        const struct profile *copy = through_a_file(&original, (struct tau_layout){TAU_PATHS_CALL, 100});
        CHECK_EQUAL(copy->nodes.count, original.nodes.count);
        CHECK_EQUAL(copy->process.flags, PROCESS_FROM_TAU);
        CHECK_EQUAL(copy->notes.count, 0);
        for (size_t i = 0; i < original.nodes.count; i++) {
            char buffer[2 * MOST_NODES];
            struct output path = output_to_string(buffer, sizeof buffer);
            put_path(&path, &original, &original.nodes.items[i]);
            const struct profile_node *node = node_at(copy, output_string(&path));
            CHECK(node != NULL);
            CHECK_EQUAL(node->total_ns, original.nodes.items[i].total_ns);
        }
    }
}

TEST(children_of_a_cut_path_go_under_its_longest_caller) {
    const struct profile *profile = read_text(HEAD(8) "\"main\" 1 2 1 100 0\n"
                                                      "\"main => setup\" 1 1 1 9 0\n"
                                                      "\"setup => dot\" 1 1 4 8 0\n"
                                                      "\"dot => sum\" 2 0 24 24 0\n"
                                                      "\"main => solve\" 1 1 50 90 0\n"
                                                      "\"solve => dot\" 1 1 20 40 0\n"
                                                      "\"dot\" 2 2 24 48 0\n"
                                                      "\"lost => found\" 1 0 0 0 0\n"
                                                      "0 aggregates\n");
    CHECK_EQUAL(node_at(profile, "")->total_ns, 100000);
    CHECK_EQUAL(node_at(profile, "main/solve/dot/sum")->calls, 2);
    CHECK_EQUAL(node_at(profile, "main/solve/dot")->flags, NODE_POOLED);
    CHECK_EQUAL(node_at(profile, "main/setup/dot")->total_ns, 8000);
    CHECK_EQUAL(node_at(profile, "found")->calls, 1);
    CHECK_EQUAL(profile->process.flags, PROCESS_FROM_TAU | PROCESS_RAN_UNDER_TAU | PROCESS_OVERLAPS);
    CHECK_EQUAL(profile->notes.count, 2);
}

TEST(padded_and_throttled_spellings_are_one_region) {
    const struct profile *profile =
        read_text(HEAD(6) "\".TAU application  \" 1 5 1 10 0 GROUP=\"TAU_DEFAULT\"\n"
                          "\"f() [THROTTLED]\" 5 1 7 9 0 GROUP=\"TAU_DISABLE\"\n"
                          "\".TAU application   => f()  \" 3 1 4 6 0 GROUP=\"TAU_CALLPATH|A\"\n"
                          "\".TAU application => f()\" 2 0 3 3 0 GROUP=\"TAU_CALLPATH|A\"\n"
                          "\".TAU application => f() => \" 1 0 2 2 0 GROUP=\"TAU_CALLPATH|\"\n"
                          "\"\" 1 0 2 2 0 GROUP=\"A | TAU_PHASE\"\n"
                          "0 aggregates\n");
    CHECK_EQUAL(profile->nodes.count, 3);
    CHECK_EQUAL(node_at(profile, "f()")->calls, 5);
    CHECK_EQUAL(node_at(profile, "f()")->flags, NODE_THROTTLED | NODE_FROZEN);
    CHECK_EQUAL(node_at(profile, "f()/<unnamed>")->flags, NODE_PHASE);
    CHECK_TEXT(profile_text(profile, node_at(profile, "f()/<unnamed>")->group), "A");
    CHECK_EQUAL(profile->process.flags, PROCESS_FROM_TAU | PROCESS_RAN_UNDER_TAU);
}

TEST(samples_and_parameters_do_not_count_time_twice) {
    const struct profile *profile =
        read_text(HEAD(6) "\"main\" 1 0 100 100 0 GROUP=\"TAU_DEFAULT\"\n"
                          "\"main [ <n> = <4> ]\" 1 0 100 100 0 GROUP=\"TAU_PARAM | A\"\n"
                          "\"[CONTEXT]  main\" 3 0 0 90 0 GROUP=\"TAU_SAMPLE_CONTEXT\"\n"
                          "\"main => [CONTEXT]  main\" 3 0 0 90 0 GROUP=\"TAU_CALLPATH\"\n"
                          "\"[SAMPLE] f\" 3 0 90 90 0 GROUP=\"TAU_SAMPLE\"\n"
                          "\"main => [CONTEXT]  main => [SAMPLE] f\" 3 0 90 90 0 GROUP=\"\"\n"
                          "0 aggregates\n");
    CHECK_EQUAL(node_at(profile, "")->total_ns, 100000);
    CHECK_EQUAL(profile->nodes.count, 3);
    CHECK_EQUAL(profile->code.samples.count, 1);
    CHECK(&profile->nodes.items[profile->code.samples.items[0].node] == node_at(profile, "main"));
    CHECK_EQUAL(profile->code.samples.items[0].cpu_ns, 90000);
    CHECK_EQUAL(totals_of(profile, "main [ <n> = <4> ]").self_ns, 0);
    CHECK_EQUAL(profile->notes.items[0].count, 1);
}

TEST(each_event_sample_counts_once) {
    const struct profile *profile =
        read_text(HEAD(2) "\"a\" 1 1 1 6 0\n\"b : c\" 1 0 5 5 0\n0 aggregates\n"
                          "6 userevents\n# eventname numevents max min mean sumsqr\n"
                          "\"n : m : a => b : c\" 2 3 1 2 10\n"
                          "\"n : m\" 4 7 1 4 84\n"
                          "\"whole\" 1 5 5 5 25\n"
                          "\"whole : a \" 1 5 5 5 25\n"
                          "\"idle\" 0 0 0 0 0\n"
                          "\"broken\" 1 INF 0 NAN 0\n");
    const struct event *events = profile->events.items;
    CHECK_EQUAL(profile->events.count, 3);
    CHECK(&profile->nodes.items[events[0].node] == node_at(profile, "a/b : c"));
    CHECK_TEXT(profile_text(profile, events[0].name), "n : m");
    CHECK_EQUAL(events[1].name, events[0].name);
    struct statistics all = events[0].values;
    statistics_merge(&all, &events[1].values);
    CHECK(all.count == 4 && all.sum == 16 && all.min == 1 && all.max == 7 && statistics_variance(&all) == 5);
    CHECK(&profile->nodes.items[events[2].node] == node_at(profile, "a"));
    CHECK_EQUAL(profile->notes.count, 2);
}

TEST(metadata_is_decoded) {
    const struct profile *profile = read_text(
        "0 templated_functions\n# Name Calls Subrs Excl Incl ProfileCalls # <metadata>"
        "<attribute><name>a&amp;b</name><value><![CDATA[</value> &lt;]]></value></attribute>"
        "<attribute><name>c</name><call_number>1</call_number><value>1 & 2&#xa;3\n4</value></attribute>"
        "<attribute><name>Starting Timestamp</name><value>12</value></attribute></metadata>\n0 aggregates");
    const char *const expected[][2] = {
        {"a&b", "</value> &lt;"}, {"c", "1 & 2\n3\n4"}, {"Starting Timestamp", "12"}};
    CHECK_EQUAL(profile->metadata.count, COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        CHECK_TEXT(profile_text(profile, profile->metadata.items[i].name), expected[i][0]);
        CHECK_TEXT(profile_text(profile, profile->metadata.items[i].value), expected[i][1]);
    }
    CHECK_EQUAL(profile->process.started_ns, 12000);
}
