#include "profile/profile.h"

const struct field process_fields[] = {
    FIELD(process, rank, U32),
    FIELD(process, ranks, U32),
    FIELD(process, context, U32),
    FIELD(process, pid, U32),
    FIELD(process, run_id, U64),
    FIELD(process, started_ns, U64),
    FIELD(process, written_ns, U64),
    FIELD(process, ending, U32),
    FIELD(process, signal, U32),
    FIELD(process, pair_cost_ps, U64),
    FIELD(process, flags, U32),
    FIELD(process, count_cost_ps, U64),
    FIELD(process, loaded_ns, U64),
    FIELD(process, family, U32),
    FIELD(process, peak_resident, U64),
    FIELD(process, cpu_ns, U64),
    FIELD(process, mpi_span_ns, U64),
    FIELD(process, tau_path_depth, U32),
    {0},
};

static const struct field module_fields[] = {
    FIELD(module, path, NAME),
    FIELD(module, build_id, NAME_OR_NONE),
    {0},
};

#define DETAIL(member, type) \
    { #member, FIELD_##type, offsetof(struct stored_node, details.member) }

static const struct field node_fields[] = {
    FIELD(profile_node, parent, NODE_OR_NONE),
    FIELD(profile_node, name, NAME),
    FIELD(profile_node, group, NAME_OR_NONE),
    FIELD(profile_node, flags, U32),
    FIELD(profile_node, calls, U64),
    FIELD(profile_node, total_ns, U64),
    DETAIL(shortest_ns, FIGURE),
    DETAIL(longest_ns, U64),
    FIELD(stored_node, cpu_ns, U64),
    DETAIL(enclosing, NODE_OR_NONE),
    {0},
};

static const struct field thread_fields[] = {
    FIELD(profile_thread, number, U32),
    FIELD(profile_thread, root, NODE),
    FIELD(profile_thread, node_count, U32),
    FIELD(profile_thread, tid, U32),
    FIELD(profile_thread, overhead_ns, U64),
    FIELD(profile_thread, counted_calls, U64),
    {0},
};

static const struct field event_fields[] = {
    FIELD(event, node, NODE),
    FIELD(event, name, NAME),
    FIELD(event, flags, U32),
    FIELD(event, values.count, U64),
    FIELD(event, values.min, REAL),
    FIELD(event, values.max, REAL),
    FIELD(event, values.sum, REAL),
    FIELD(event, values.sum_of_squares, REAL),
    {"values.spread", FIELD_REAL, offsetof(struct event, values.squared_deviations)},
    {0},
};

static const struct field violation_fields[] = {
    FIELD(violation, kind, U32),          FIELD(violation, flags, U32),
    FIELD(violation, name, NAME_OR_NONE), FIELD(violation, other, NAME_OR_NONE),
    FIELD(violation, node, NODE),         FIELD(violation, count, U64),
    FIELD(violation, frames, U64),        PLACE_FIELDS(violation, start),
    PLACE_FIELDS(violation, stop),        {0},
};

static const struct field metadata_fields[] = {
    FIELD(metadata, name, NAME), FIELD(metadata, value, NAME), {0}};
static const struct field note_fields[] = {FIELD(note, text, NAME), FIELD(note, count, U64), {0}};

static const struct field metric_fields[] = {
    FIELD(metric, name, NAME),        FIELD(metric, title, NAME),     FIELD(metric, unit, U32),
    FIELD(metric, over_threads, U32), FIELD(metric, over_ranks, U32), {0},
};
static const struct field value_fields[] = {FIELD(metric_value, total, U64), {0}};

static const struct record_type core_record_types[] = {
    RECORD_TYPE("module", module, module_fields, modules),
    RECORD_TYPE("node", profile_node, node_fields, nodes),
    RECORD_TYPE("thread", profile_thread, thread_fields, threads),
    RECORD_TYPE("event", event, event_fields, events),
    RECORD_TYPE("violation", violation, violation_fields, violations),
    RECORD_TYPE("metadata", metadata, metadata_fields, metadata),
    RECORD_TYPE("note", note, note_fields, notes),
    RECORD_TYPE("metric", metric, metric_fields, metrics),
    RECORD_TYPE("value", metric_value, value_fields, metric_values),
    {0},
};

const struct record_type *record_type_at(size_t index) {
    const struct record_type *const lists[] = {core_record_types, memory_record_types, code_record_types,
                                               parallel_record_types, heap_record_types};
    for (size_t list = 0; list < COUNT_OF(lists); list++)
        for (const struct record_type *type = lists[list]; type->keyword; type++)
            if (index-- == 0)
                return type;
    return NULL;
}

bool record_type_is_tree(const struct record_type *type) {
    return type->vec_offset == offsetof(struct profile, nodes) ||
           type->vec_offset == offsetof(struct profile, threads) ||
           type->vec_offset == offsetof(struct profile, metric_values);
}

bool record_renumber(const struct record_type *type, void *record, const uint32_t *new_index) {
    for (const struct field *field = type->fields; field->name; field++) {
        if (field->type != FIELD_NODE && field->type != FIELD_NODE_OR_NONE)
            continue;
        uint32_t *node = (uint32_t *)((char *)record + field->offset);
        if (*node != NONE)
            *node = new_index[*node];
        if (*node == NONE && field->type == FIELD_NODE)
            return false;
    }
    return true;
}
