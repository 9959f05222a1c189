#include "profile/native.h"

#include "base/checksum.h"

enum { LINE_SIZE = 1024, ROUND_TRIP_DIGITS = 17 };

static void put_field(struct output *line, enum field_type type, const void *value) {
    put_char(line, ' ');
    if (type == FIELD_REAL) {
        put_real(line, *(const double *)value, ROUND_TRIP_DIGITS);
        return;
    }
    const bool is_wide = type == FIELD_U64 || type == FIELD_FIGURE;
    const uint64_t number = is_wide ? *(const uint64_t *)value : *(const uint32_t *)value;
    if ((type == FIELD_FIGURE && number == UNAVAILABLE) || (type >= FIELD_NAME && number == NONE))
        put_char(line, '-');
    else
        put_unsigned(line, number);
}

static void put_summed(struct output *output, const char *bytes, size_t length, uint32_t *checksum) {
    put_bytes(output, bytes, length);
    *checksum = checksum_add(*checksum, bytes, length);
}

static void put_record(struct output *output, const char *keyword, const struct field *fields,
                       const void *record, uint32_t *checksum) {
    char buffer[LINE_SIZE];
    struct output line = output_to_string(buffer, sizeof buffer);
    put_string(&line, keyword);
    for (const struct field *field = fields; field->name; field++)
        put_field(&line, field->type, (const char *)record + field->offset);
    put_summed(output, buffer, line.length, checksum);
    put_char(output, '\n');
}

static void put_name(struct output *output, const struct name *name, uint32_t *checksum) {
    put_summed(output, "name \"", strlen("name \""), checksum);
    size_t plain = 0;
    for (size_t at = 0; at < name->length; at++) {
        const uint8_t byte = (uint8_t)name->text[at];
        if (byte >= ' ' && byte != '"' && byte != '\\' && byte != 0x7f)
            continue;
        const char escape[] = {'\\', 'x', "0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 15]};
        put_summed(output, name->text + plain, at - plain, checksum);
        put_summed(output, escape, sizeof escape, checksum);
        plain = at + 1;
    }
    put_summed(output, name->text + plain, name->length - plain, checksum);
    put_summed(output, "\"", 1, checksum);
    put_char(output, '\n');
}

static const void *store_node(struct stored_node *stored, const struct profile *profile, size_t node) {
    const uint64_t cpu_ns = node_cpu_ns(profile, node);
    *stored = (struct stored_node){profile->nodes.items[node], profile_details(profile, node),
                                   cpu_ns == UNAVAILABLE ? 0 : cpu_ns};
    return stored;
}

int native_write(struct output *output, const void *context) {
    const struct profile *profile = context;
    char sums[LINE_SIZE];
    struct output end = output_to_string(sums, sizeof sums);
    put_format(output, NATIVE_MAGIC " %d\n", NATIVE_VERSION);

    uint32_t checksum = CHECKSUM_OF_NOTHING;
    put_record(output, "process", process_fields, &profile->process, &checksum);
    put_format(&end, " process=%08x", checksum);

    checksum = CHECKSUM_OF_NOTHING;
    for (size_t i = 0; i < profile->names.count; i++)
        put_name(output, profile->names.items[i], &checksum);
    put_format(&end, " name=%08x", checksum);

    const struct record_type *type;
    for (size_t t = 0; (type = record_type_at(t)); t++) {
        const struct vec *records = profile_records(profile, type);
        checksum = CHECKSUM_OF_NOTHING;
        for (size_t i = 0; i < records->count; i++) {
            struct stored_node node;
            const void *record = records == &profile->nodes.raw
                                     ? store_node(&node, profile, i)
                                     : (const char *)records->items + i * type->size;
            put_record(output, type->keyword, type->fields, record, &checksum);
        }
        if (records->count > 0)
            put_format(&end, " %s=%08x", type->keyword, checksum);
    }
    put_format(output, "end%s\n", output_string(&end));
    return 0;
}
