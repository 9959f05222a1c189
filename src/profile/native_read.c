#include "profile/native.h"

#include "base/checksum.h"

#include <math.h>

struct reader {
    struct lines lines;
    struct text words; /* the part of the current line not yet taken */
    struct profile *profile;
    struct read_error *error;
    uint32_t process_checksum;
    uint32_t name_checksum;
    uint32_t checksums[MAX_RECORD_TYPES];
    VEC(struct metric_value) cpu_times; /* of the node records */
};

static bool next_line(struct reader *reader) {
    const bool has_line = lines_next(&reader->lines);
    reader->words = reader->lines.line;
    return has_line;
}

static struct text next_word(struct reader *reader) {
    return take_word(&reader->words);
}

static void sum_line(const struct reader *reader, uint32_t *checksum) {
    *checksum = checksum_add(*checksum, reader->lines.line.start, reader->lines.line.length);
}

/* An index may only refer to a record that stands earlier in the file. */
static uint64_t limit_of(const struct profile *profile, enum field_type type) {
    switch (type) {
    case FIELD_NAME:
    case FIELD_NAME_OR_NONE:
        return profile->names.count;
    case FIELD_NODE:
    case FIELD_NODE_OR_NONE:
        return profile->nodes.count;
    case FIELD_MODULE_OR_NONE:
        return profile->modules.count;
    case FIELD_STACK_OR_NONE:
        return profile->code.stacks.count;
    case FIELD_MOMENT:
        return profile->heap.moments.count;
    default:
        return (uint64_t)UINT32_MAX + 1;
    }
}

static bool may_be_absent(enum field_type type) {
    return type == FIELD_FIGURE || type == FIELD_NAME_OR_NONE || type == FIELD_NODE_OR_NONE ||
           type == FIELD_MODULE_OR_NONE || type == FIELD_STACK_OR_NONE;
}

static bool store_number(const struct profile *profile, uint64_t number, enum field_type type, void *value) {
    if (type == FIELD_U64 || type == FIELD_FIGURE) {
        *(uint64_t *)value = number;
        return true;
    }
    *(uint32_t *)value = (uint32_t)number;
    return number < limit_of(profile, type);
}

static bool read_word(const struct profile *profile, struct text word, enum field_type type, void *value) {
    if (type == FIELD_REAL)
        return read_real(word, value) && isfinite(*(double *)value);
    if (text_is(word, "-")) {
        store_number(profile, UNAVAILABLE, type, value);
        return may_be_absent(type);
    }
    uint64_t number;
    return text_to_number(word, 10, &number) && store_number(profile, number, type, value);
}

/* Words past the known fields belong to a later release, and a record that ends early to an earlier one. */
static bool read_fields(struct reader *reader, const char *keyword, const struct field *fields,
                        void *record) {
    struct text words = reader->words;
    for (const struct field *field = fields; field->name; field++) {
        void *value = (char *)record + field->offset;
        const struct text before = words;
        uint64_t number;
        if (field->type != FIELD_REAL && take_plain_number(&words, &number) &&
            store_number(reader->profile, number, field->type, value))
            continue;
        words = before;
        struct text word = take_word(&words);
        if (word.length == 0 && (field->type == FIELD_NAME || field->type == FIELD_NODE))
            return read_failed(reader->error, "the %s record ends before its %s", keyword, field->name);
        if (word.length == 0)
            word = text_of(may_be_absent(field->type) ? "-" : "0");
        if (!read_word(reader->profile, word, field->type, value))
            return read_failed(reader->error, "'%.*s' cannot be the %s of a %s record", QUOTED(word),
                               field->name, keyword);
    }
    return true;
}

static bool add_node(struct reader *reader, struct stored_node *stored) {
    struct profile *profile = reader->profile;
    stored->details.node = (uint32_t)profile->nodes.count;
    return VEC_PUSH(profile->nodes, stored->node) && profile_add_details(profile, stored->details) &&
           (!(profile->process.flags & PROCESS_HAS_CPU_TIME) ||
            VEC_PUSH(reader->cpu_times, {stored->cpu_ns}));
}

static bool read_record(struct reader *reader, const struct record_type *type) {
    _Alignas(8) char record[256];
    memset(record, 0, type->size);
    if (!read_fields(reader, type->keyword, type->fields, record))
        return false;
    struct vec *records = profile_records(reader->profile, type);
    return (records == &reader->profile->nodes.raw ? add_node(reader, (struct stored_node *)record)
                                                   : vec_push(records, record, type->size)) ||
           read_failed(reader->error, "out of memory");
}

static bool read_name(struct reader *reader) {
    const struct text quoted = text_trim(reader->words, " ");
    if (quoted.length < 2 || quoted.start[0] != '"' || quoted.start[quoted.length - 1] != '"')
        return read_failed(reader->error, "a name is not in quotes");
    const uint32_t index =
        profile_add_name(reader->profile, (struct text){quoted.start + 1, quoted.length - 2});
    if (index == NONE)
        return read_failed(reader->error, "out of memory");
    /* Escapes only shrink, so the new copy is decoded in place. */
    struct name *name = (struct name *)reader->profile->names.items[index];
    if (!memchr(quoted.start, '\\', quoted.length))
        return true;
    uint32_t length = 0;
    for (uint32_t at = 0; at < name->length; at++) {
        uint64_t byte = (uint8_t)name->text[at];
        if (byte == '\\') {
            if (at + 3 >= name->length || name->text[at + 1] != 'x' ||
                !text_to_number((struct text){name->text + at + 2, 2}, 16, &byte))
                return read_failed(reader->error, "a name has a backslash that starts no \\xNN");
            at += 3;
        }
        name->text[length++] = (char)byte;
    }
    name->length = length;
    name->text[length] = '\0';
    return true;
}

static bool read_head(struct reader *reader, struct process *process) {
    if (!next_line(reader))
        return read_failed(reader->error, "the file is empty");
    uint64_t version;
    if (!text_is(next_word(reader), NATIVE_MAGIC) || !text_to_number(next_word(reader), 10, &version) ||
        version == 0)
        return read_failed(reader->error, "this is not a libphase profile");
    if (version > NATIVE_VERSION)
        return read_failed(reader->error,
                           "format version %lu is newer than this libphase reads (%d); upgrade libphase",
                           version, NATIVE_VERSION);
    if (!next_line(reader))
        return read_failed(reader->error, "the file is cut short: it has no process record");
    if (!text_is(next_word(reader), "process"))
        return read_failed(reader->error, "the process record is missing");
    reader->process_checksum = CHECKSUM_OF_NOTHING;
    sum_line(reader, &reader->process_checksum);
    return read_fields(reader, "process", process_fields, process);
}

static size_t type_index_of(struct text keyword) {
    size_t index = 0;
    while (record_type_at(index) && !text_is(keyword, record_type_at(index)->keyword))
        index++;
    return index;
}

static bool check_sums(struct reader *reader) {
    while (reader->words.length > 0) {
        struct text stated = next_word(reader);
        const struct text keyword = text_split(&stated, "=");
        uint64_t expected;
        if (stated.length != 8 || !text_to_number(stated, 16, &expected))
            return read_failed(reader->error, "the end marker is cut short or damaged");
        const size_t type = type_index_of(keyword);
        const uint64_t actual = text_is(keyword, "process") ? reader->process_checksum
                                : text_is(keyword, "name")  ? reader->name_checksum
                                : record_type_at(type)      ? reader->checksums[type]
                                                            : expected;
        if (actual != expected)
            return read_failed(reader->error,
                               "the %.*s records do not match their checksum: the file is damaged",
                               (int)keyword.length, keyword.start);
    }
    return !next_line(reader) || read_failed(reader->error, "there is text after the end marker");
}

static bool check_thread(struct reader *reader, const struct profile_thread *thread) {
    const struct profile_node *nodes = reader->profile->nodes.items;
    if (nodes[thread->root].parent != NONE)
        return read_failed(reader->error, "the root of thread %u has a parent", thread->number);
    for (uint32_t i = thread->root + 1; i - thread->root < thread->node_count; i++) {
        const struct profile_node *node = &nodes[i];
        if (node->parent == NONE || node->parent < thread->root)
            return read_failed(reader->error, "node %u has no parent in its thread", i);
        if (node->total_ns > nodes[node->parent].total_ns)
            return read_failed(reader->error, "node %u took longer than its parent", i);
    }
    return true;
}

static bool check_tree(struct reader *reader) {
    const struct profile *profile = reader->profile;
    for (size_t i = 0; i < profile->nodes.count; i++)
        if (profile->nodes.items[i].total_ns > LONGEST_TIME_NS)
            return read_failed(reader->error, "the time of node %zu is over 30 years", i);
    uint64_t next_root = 0;
    for (size_t i = 0; i < profile->threads.count; i++) {
        const struct profile_thread *thread = &profile->threads.items[i];
        if (thread->root != next_root || thread->node_count == 0 ||
            next_root + thread->node_count > profile->nodes.count)
            return read_failed(reader->error, "thread %u does not fit the node records", thread->number);
        if (!check_thread(reader, thread))
            return false;
        next_root += thread->node_count;
    }
    return (next_root > 0 && next_root == profile->nodes.count) ||
           read_failed(reader->error, "a thread record is missing");
}

/* A file may have CPU time in its node records alone. */
static bool check_metrics(struct reader *reader) {
    struct profile *profile = reader->profile;
    if (profile->metrics.count > MAX_METRICS)
        return read_failed(reader->error, "there are more than %d metrics", MAX_METRICS);
    if (profile->metric_values.count != profile->metrics.count * profile->nodes.count)
        return read_failed(reader->error, "the value records do not fit the metrics and nodes");
    if (reader->cpu_times.count > 0 && profile_find_metric(profile, cpu_time_metric.name) == NONE) {
        struct metric_value *column = profile_add_metric(profile, &cpu_time_metric);
        if (!column)
            return read_failed(reader->error, "out of memory");
        memcpy(column, reader->cpu_times.items, profile->nodes.count * sizeof *column);
    }
    for (size_t i = 0; i < reader->cpu_times.count; i++)
        if (node_cpu_ns(profile, i) > LONGEST_TIME_NS)
            return read_failed(reader->error, "the time of node %zu is over 30 years", i);
    return true;
}

static bool read_records(struct reader *reader) {
    size_t index = 0;
    const struct record_type *type = NULL;
    while (next_line(reader)) {
        const struct text keyword = next_word(reader);
        if (text_is(keyword, "end"))
            return check_sums(reader) && check_tree(reader) && check_metrics(reader);
        if (reader->lines.rest.length == 0)
            break;
        if (text_is(keyword, "name")) {
            sum_line(reader, &reader->name_checksum);
            if (!read_name(reader))
                return false;
            continue;
        }
        if (!type || !text_is(keyword, type->keyword)) {
            index = type_index_of(keyword);
            type = record_type_at(index);
        }
        if (!type) /* from a later release */
            continue;
        sum_line(reader, &reader->checksums[index]);
        if (!read_record(reader, type))
            return false;
    }
    return read_failed(reader->error, "the file is cut short: it has no end marker");
}

bool native_read(struct text file, struct profile *profile, struct read_error *error) {
    struct reader reader = {.lines = lines_of(file, error), .profile = profile, .error = error};
    reader.name_checksum = CHECKSUM_OF_NOTHING;
    for (size_t i = 0; i < MAX_RECORD_TYPES; i++)
        reader.checksums[i] = CHECKSUM_OF_NOTHING;
    const bool is_read = read_head(&reader, &profile->process) && read_records(&reader);
    VEC_FREE(reader.cpu_times);
    return is_read;
}

bool native_read_process(struct text file, struct process *process, struct read_error *error) {
    struct profile empty = {0};
    struct reader reader = {.lines = lines_of(file, error), .profile = &empty, .error = error};
    return read_head(&reader, process);
}
