#include "profile/tau/read/read.h"

#include "base/pages.h"
#include "profile/tau/read/metadata.h"
#include "profile/tau/read/mpi.h"
#include "profile/tau/read/reader.h"
#include "profile/tau/rows.h"

static const char *const oddity_notes[ODDITIES] = {
    [ODD_FLAT] = "TAU files without call paths: regions stand side by side, so their inclusive times overlap",
    [ODD_PHASES] =
        "TAU files with phase rows: regions stand side by side under their nearest phase, so their "
        "inclusive times overlap",
    [ODD_POOLED] =
        "regions with several callers that TAU's paths do not tell apart: all their children stand "
        "under one of them",
    [ODD_ORPHAN] = "TAU rows whose caller has no row: they stand at the top",
    [ODD_REPEAT] = "TAU rows for call sites or parameters: shown without exclusive time, which their "
                   "timers hold already",
    [ODD_TIME] =
        "TAU rows with a negative time, or less inclusive than exclusive time: raised to the least possible",
    [ODD_SUM] = "regions whose TAU path rows add up to more than their flat row: the path rows are shown",
    [ODD_EVENT] = "TAU events left out because they are not finite; 'phase pprof' shows them",
    [ODD_SAMPLE_PLACE] =
        "samples of a region with several callers that TAU's rows do not tell apart: they stand "
        "under the call with the most self time",
    [ODD_SAMPLE_TIMER] = "samples whose region TAU's rows do not tell: they stand outside every region",
};

struct tau_reader *tau_reader_new(void) {
    struct tau_reader *reader = pages_map(sizeof *reader);
    reader->root_name = tau_name_id(reader, text_of(TAU_ROOT_NAME));
    VEC_RESIZE(reader->contexts, EMPTY_CONTEXT + 1);
    return reader;
}

void tau_reader_free(struct tau_reader *reader) {
    struct vec *const vecs[] = {&reader->names.raw, &reader->contexts.raw, &reader->regions.raw,
                                &reader->rows.raw,  &reader->paths.raw,    &reader->pending.raw,
                                &reader->sums.raw};
    for (size_t i = 0; i < COUNT_OF(vecs); i++)
        vec_free(vecs[i]);
    map_free(&reader->context_ids);
    tau_places_free(&reader->places);
    tau_free_samples(&reader->samples);
    names_free(&reader->table);
    pages_unmap(reader, sizeof *reader);
}

const struct tau_places *tau_reader_places(const struct tau_reader *reader) {
    return &reader->places;
}

static uint32_t index_in_profile(struct tau_reader *reader, uint32_t id) {
    if (id == NONE)
        return NONE;
    struct tau_name *name = &reader->names.items[id];
    if (name->rank_stamp != reader->rank_stamp) {
        name->rank_stamp = reader->rank_stamp;
        name->index = (uint32_t)reader->profile->names.count;
        VEC_PUSH(reader->profile->names, name->name);
    }
    return name->index;
}

static void finish_thread(struct tau_reader *reader, uint32_t number, size_t first_event) {
    struct profile *profile = reader->profile;
    tau_node(reader, THREAD_ROOT)->name = tau_name_id(reader, text_of(ROOT_NAME));
    for (uint32_t i = 0; i < tau_node_count(reader); i++) {
        struct profile_node *node = tau_node(reader, i);
        node->parent = i == THREAD_ROOT ? NONE : node->parent + reader->first_node;
        node->name = index_in_profile(reader, node->name);
        node->group = index_in_profile(reader, node->group);
        node->flags &= ~(uint32_t)ROW_REPEATS_TIME;
    }
    for (size_t i = first_event; i < profile->events.count; i++) {
        profile->events.items[i].node += reader->first_node;
        profile->events.items[i].name = index_in_profile(reader, profile->events.items[i].name);
    }
    VEC_PUSH(profile->threads, {number, reader->first_node, tau_node_count(reader)});
    for (size_t i = 0; i < ODDITIES; i++)
        profile_add_note(profile, oddity_notes[i], reader->oddities[i]);
}

bool tau_read_thread(struct tau_reader *reader, struct text file, uint32_t number, struct profile *profile,
                     struct read_error *error) {
    struct tau_parser parser;
    if (!tau_parse_head(&parser, file, error))
        return false;
    if (!parser.is_time) {
        error->line = 1;
        return read_failed(error, "the metric is %.*s, which is no time; 'phase pprof' can show it",
                           QUOTED(parser.metric));
    }
    if (profile->threads.count == 0) {
        reader->rank_stamp++;
        tau_describe_process(parser.metadata, &profile->process);
        tau_add_metadata(parser.metadata, profile);
    }
    reader->stamp++;
    reader->profile = profile;
    reader->first_node = (uint32_t)profile->nodes.count;
    memset(reader->oddities, 0, sizeof reader->oddities);
    tau_begin_samples(reader);
    if (!tau_collect_rows(reader, &parser))
        return false;
    tau_build_tree(reader);
    tau_place_samples(reader, number);
    const size_t first_event = profile->events.count;
    if (!tau_collect_events(reader, &parser))
        return false;
    finish_thread(reader, number, first_event);
    tau_find_mpi_calls(profile, first_event);
    return true;
}
