#include "report/export/json_rank.h"

#include <stdio.h>

enum { KEY_SIZE = 64, MOST_WORDS = 24, MOST_FIELDS = 64 };

/* A field whose number is written as a word, or whose bits are written as a list of words. */
struct vocabulary {
    const char *keyword;
    const char *field;
    const char *words[MOST_WORDS];
};

static const struct vocabulary vocabularies[] = {
    {"node",
     "flags",
     {"phase", "automatic", "open", "folded", "untimed", "throttled", "pooled", "estimated", "mpi",
      "openmp"}},
    {"process", "ending", {"exit", "signal", "running", "strict"}},
    {"process",
     "flags",
     {"cpu_time", "from_tau", "no_callers", "phase_parents", "overlaps", "only_sampled", "spawned",
      "may_be_alone", "gathered"}},
    {"event", "flags", {"with_context", "context_only"}},
    {"violation",
     "kind",
     {"overlap", "stray_stop", "never_stopped", "zero_handle", "garbage_handle", "bad_length"}},
    {"violation", "flags", {"started_twice"}},
    {"memory-sample", "source.cause", {"call", "entry", "exit", "periodic"}},
    {"memory-point", "source.cause", {"call", "entry", "exit", "periodic"}},
    {"parallel-region",
     "kind",
     {"setup", "local", "point", "poll", "collective", "to_each", "together",
      "posting", [CONSTRUCT_PARALLEL] = "parallel", "task", "barrier", "taskwait", "critical", "ordered",
      "lock"}},
    {"sample", "reach", {"not_taken", "whole", "stopped", "too_long"}},
    {"allocation-mistake",
     "fault",
     {"reused_address", "double_free", "unknown_address", "null_address", "size_recovered", "size_wrapped",
      "size_impossible"}},
    {"heap-overview", "flags", {"scanned", "thinned", "cut_short", "has_lines"}},
    {"resident-part", "kind", {"static", "stacks", "shared", "files", "libphase"}},
};

/* How one field of a record type is written. */
struct column {
    const struct field *field;
    const struct vocabulary *vocabulary; /* or NULL */
    bool is_place;
    char key[KEY_SIZE];
};

struct rank_job {
    struct json *json;
    struct rank_writer *writer;
    const struct merged_rank *rank;
};

static void put_words(struct json *json, const char *key, const struct vocabulary *vocabulary,
                      uint32_t number) {
    if (strcmp(key, "flags") != 0) {
        json_string(json, key,
                    number < MOST_WORDS && vocabulary->words[number] ? vocabulary->words[number] : "unknown");
        return;
    }
    json_array(json, key);
    for (uint32_t bit = 0; bit < MOST_WORDS && vocabulary->words[bit]; bit++)
        if (number >> bit & 1)
            json_string(json, NULL, vocabulary->words[bit]);
    json_end_array(json);
}

void json_node_flags(struct json *json, uint32_t flags) {
    put_words(json, "flags", &vocabularies[0], flags);
}

static void make_key(char *key) {
    for (char *mark = key; (mark = strpbrk(mark, ".-"));)
        *mark = '_';
}

/* "values.min" becomes "min", "live.bytes" "live_bytes", and "start.module" with its address "start". */
static struct column column_of(const char *keyword, const struct field *field) {
    struct column column = {field};
    struct text rest = text_of(field->name);
    const struct text group = text_split(&rest, ".");
    const bool is_filler = text_is(group, "values") || text_is(group, "source") || text_is(group, "figures");
    snprintf(column.key, sizeof column.key, "%s", is_filler && rest.length > 0 ? rest.start : field->name);
    char *last_dot = strrchr(column.key, '.');
    column.is_place = field->type == FIELD_MODULE_OR_NONE && last_dot;
    if (column.is_place)
        *last_dot = '\0';
    make_key(column.key);
    for (size_t i = 0; i < COUNT_OF(vocabularies); i++)
        if (strcmp(vocabularies[i].keyword, keyword) == 0 && strcmp(vocabularies[i].field, field->name) == 0)
            column.vocabulary = &vocabularies[i];
    return column;
}

static size_t list_columns(const char *keyword, const struct field *fields, struct column *columns) {
    size_t count = 0;
    for (const struct field *field = fields; field->name && count < MOST_FIELDS; field++) {
        columns[count] = column_of(keyword, field);
        field += columns[count++].is_place;
    }
    return count;
}

static void put_name(const struct rank_job *job, const char *key, uint32_t name) {
    if (name == NONE)
        json_null(job->json, key);
    else
        json_text(job->json, key, name_text(job->rank->texts[name]));
}

static void put_node_id(const struct rank_job *job, const char *key, uint32_t node) {
    json_index(job->json, key, node == NONE ? NONE : job->writer->ids.items[node]);
}

static void put_place(const struct rank_job *job, const char *key, struct place own) {
    struct rank_writer *writer = job->writer;
    const struct place place = merged_place(job->rank, own);
    const uint32_t index = place.module == NONE
                               ? NONE
                               : map_number(&writer->place_index, place_hash(place), writer->places.count);
    if (index == writer->places.count)
        VEC_PUSH(writer->places, place);
    json_index(job->json, key, index);
}

static void put_column(const struct rank_job *job, const struct column *column, const char *record) {
    const enum field_type type = column->field->type;
    const void *value = record + column->field->offset;
    const uint32_t index = *(const uint32_t *)value;
    if (column->is_place)
        put_place(job, column->key,
                  (struct place){*(const uint64_t *)(record + column->field[1].offset), index});
    else if (column->vocabulary)
        put_words(job->json, column->key, column->vocabulary, index);
    else if (type == FIELD_REAL)
        json_real(job->json, column->key, *(const double *)value);
    else if (type == FIELD_U64)
        json_unsigned(job->json, column->key, *(const uint64_t *)value);
    else if (type == FIELD_FIGURE)
        json_figure(job->json, column->key, *(const uint64_t *)value);
    else if (type == FIELD_NAME || type == FIELD_NAME_OR_NONE)
        put_name(job, column->key, index);
    else if (type == FIELD_NODE || type == FIELD_NODE_OR_NONE)
        put_node_id(job, column->key, index);
    else
        json_index(job->json, column->key, index);
}

static void put_records(const struct rank_job *job, const struct record_type *type) {
    const struct vec *records = profile_records(job->rank->profile, type);
    struct column columns[MOST_FIELDS];
    const size_t count = records->count > 0 ? list_columns(type->keyword, type->fields, columns) : 0;
    char key[KEY_SIZE];
    snprintf(key, sizeof key, "%s%s", type->keyword, strcmp(type->keyword, "metadata") == 0 ? "" : "s");
    make_key(key);
    json_array(job->json, key);
    for (size_t i = 0; i < records->count; i++) {
        json_object(job->json, NULL);
        for (size_t at = 0; at < count; at++)
            put_column(job, &columns[at], (const char *)records->items + i * type->size);
        json_end_object(job->json);
    }
    json_end_array(job->json);
}

static void put_metrics(struct json *json, const struct profile *profile, uint32_t node) {
    json_object(json, "metrics");
    for (uint32_t i = 0; i < profile->metrics.count; i++) {
        json_key(json, profile_text(profile, profile->metrics.items[i].name));
        json_unsigned(json, NULL, node_total(profile, i, node));
    }
    json_end_object(json);
}

static void put_node(const struct rank_job *job, uint32_t thread, uint32_t index) {
    const struct profile *profile = job->rank->profile;
    const struct profile_node *node = &profile->nodes.items[index];
    const struct pruned_node *place = &job->writer->pruned.items[index];
    struct json *json = job->json;
    json_object(json, NULL);
    put_node_id(job, "id", index);
    put_node_id(job, "parent", place->parent);
    json_unsigned(json, "thread", thread);
    json_unsigned(json, "depth", place->depth);
    put_name(job, "name", node->name);
    put_name(job, "group", node->group);
    json_node_flags(json, node->flags);
    json_unsigned(json, "calls", node->calls);
    json_unsigned(json, "total_ns", node->total_ns);
    json_unsigned(json, "self_ns", place->self_ns);
    const struct node_details details = profile_details(profile, index);
    json_figure(json, "shortest_ns", details.shortest_ns);
    json_figure(json, "longest_ns", details.shortest_ns == UNAVAILABLE ? UNAVAILABLE : details.longest_ns);
    json_figure(json, "cpu_ns", node_cpu_ns(profile, index));
    if (profile->metrics.count > 0)
        put_metrics(json, profile, index);
    json_end_object(json);
}

static void put_threads_and_nodes(const struct rank_job *job) {
    const struct profile *profile = job->rank->profile;
    const struct profile_thread *const end = profile->threads.items + profile->threads.count;
    json_array(job->json, "threads");
    for (const struct profile_thread *thread = profile->threads.items; thread < end; thread++) {
        json_object(job->json, NULL);
        json_unsigned(job->json, "number", thread->number);
        put_node_id(job, "root", thread->root);
        json_unsigned(job->json, "tid", thread->tid);
        json_unsigned(job->json, "overhead_ns", thread->overhead_ns);
        json_unsigned(job->json, "counted_calls", thread->counted_calls);
        json_end_object(job->json);
    }
    json_end_array(job->json);
    json_array(job->json, "nodes");
    for (const struct profile_thread *thread = profile->threads.items; thread < end; thread++)
        for (uint32_t i = thread->root; i < thread->root + thread->node_count; i++)
            if (is_kept(&job->writer->pruned, i))
                put_node(job, thread->number, i);
    json_end_array(job->json);
}

void json_rank(struct json *json, struct rank_writer *writer, const struct merged_rank *rank,
               const struct view_options *options) {
    const struct rank_job job = {json, writer, rank};
    prune_rank(&writer->pruned, rank, options);
    number_kept_nodes(&writer->pruned, &writer->ids);
    json_object(json, NULL);
    struct column columns[MOST_FIELDS];
    const size_t count = list_columns("process", process_fields, columns);
    for (size_t i = 0; i < count; i++)
        put_column(&job, &columns[i], (const char *)&rank->profile->process);
    put_threads_and_nodes(&job);
    const struct record_type *type;
    for (size_t i = 0; (type = record_type_at(i)); i++)
        if (!strstr("node thread metric value", type->keyword))
            put_records(&job, type);
    json_end_object(json);
}

void rank_writer_free(struct rank_writer *writer) {
    VEC_FREE(writer->places);
    map_free(&writer->place_index);
    VEC_FREE(writer->pruned);
    VEC_FREE(writer->ids);
}
