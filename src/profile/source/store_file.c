#include "profile/source/store_file.h"

#include "base/checksum.h"
#include "base/whole_file.h"
#include "profile/reading.h"
#include "profile/records.h"

#define FIRST_LINE "libphase-places 1"

enum { LARGEST_FILE = 1 << 30, IS_GLUE = 1, IS_OUTLINED = 2, IS_FORTRAN = 4 };

/* Writing */

struct writer {
    const struct store *store;
    struct output *output;
    struct map name_index; /* by a text of the pool */
};

static void put_quoted(struct output *output, struct text text) {
    put_string(output, " \"");
    for (size_t i = 0; i < text.length; i++) {
        const uint8_t byte = (uint8_t)text.start[i];
        if (byte < ' ' || byte == '"' || byte == '\\' || byte == 0x7f)
            put_format(output, "\\x%02x", byte);
        else
            put_char(output, text.start[i]);
    }
    put_string(output, "\"\n");
}

static void declare_name(struct writer *writer, const char *name) {
    const size_t known = writer->name_index.count;
    if (name && map_number(&writer->name_index, (uintptr_t)name, known) == known) {
        put_string(writer->output, "name");
        put_quoted(writer->output, text_of(name));
    }
}

static void put_name(struct writer *writer, const char *name) {
    if (name)
        put_format(writer->output, " %lu", map_get(&writer->name_index, (uintptr_t)name) - 1);
    else
        put_string(writer->output, " -");
}

static void put_location(struct writer *writer, const struct location *location) {
    declare_name(writer, location->callee);
    declare_name(writer, location->own_callee);
    put_format(writer->output, "place %lu %lu %u %u", location->address, location->offset,
               (location->is_glue ? IS_GLUE : 0U) | (location->is_outlined ? IS_OUTLINED : 0U) |
                   (location->is_fortran ? IS_FORTRAN : 0U),
               (uint32_t)location->lack);
    put_name(writer, location->callee);
    put_name(writer, location->own_callee);
    put_char(writer->output, '\n');
    for (const struct source_link *link = &location->innermost; link; link = link->inlined_at) {
        declare_name(writer, link->routine);
        declare_name(writer, link->file);
        put_string(writer->output, "in");
        put_name(writer, link->routine);
        put_name(writer, link->file);
        put_format(writer->output, " %u\n", link->line);
    }
}

static void put_text(struct writer *writer, const struct stored_text *text) {
    declare_name(writer, text->path);
    put_string(writer->output, "source");
    put_name(writer, text->path);
    put_format(writer->output, " %u %u\n", text->checksum, (uint32_t)text->is_whole);
    for (uint32_t line = 1; line <= text->last_line; line++) {
        const struct name *content = store_line(writer->store, text, line);
        if (content) {
            put_format(writer->output, "line %u", line);
            put_quoted(writer->output, name_text(content));
        }
    }
}

static void put_build(struct writer *writer, uint32_t index) {
    const struct store *store = writer->store;
    const struct stored_build *build = &store->builds.items[index];
    declare_name(writer, build->path);
    declare_name(writer, build->id);
    put_string(writer->output, "build");
    put_name(writer, build->path);
    put_name(writer, build->id);
    put_format(writer->output, " %lu\n", build->modified_ns);
    for (size_t i = 0; i < store->locations.count; i++)
        if (store->locations.items[i].build == index)
            put_location(writer, &store->locations.items[i].location);
    for (size_t i = 0; i < store->texts.count; i++)
        if (store->texts.items[i].build == index)
            put_text(writer, &store->texts.items[i]);
}

static int put_records(struct output *output, const void *context) {
    const struct store *store = context;
    struct writer writer = {store, output};
    put_format(output, FIRST_LINE "\nrun %lu %u\n", store->run_stamp, (uint32_t)store->holds_no_text);
    for (uint32_t i = 0; i < store->builds.count; i++)
        if (store->builds.items[i].is_in_run || !store->is_of_other_run)
            put_build(&writer, i);
    map_free(&writer.name_index);
    return 0;
}

/* Gives the sum of the lines before the one that begins with "end", or of all. That one stays in `lines`. */
static uint32_t sum_lines(struct lines *lines) {
    uint32_t sum = CHECKSUM_OF_NOTHING;
    while (lines_next(lines) && !text_begins(lines->line, "end "))
        sum = checksum_add(sum, lines->line.start, lines->line.length);
    return sum;
}

static int put_with_sum(struct output *output, const void *context) {
    const struct text records = whole_file_text(context);
    struct read_error error;
    struct lines lines = lines_of(records, &error);
    put_bytes(output, records.start, records.length);
    put_format(output, "end %u\n", sum_lines(&lines));
    return 0;
}

void store_write(const struct store *store, const char *path) {
    struct whole_file records = {0};
    if (whole_file_write(&records, put_records, store) == 0)
        file_replace(path, put_with_sum, &records);
    whole_file_free(&records);
}

/* Reading. A field that makes no sense counts as 0 or as none, and a record that needs it is passed over. */

struct reader {
    struct store *store;
    VEC(const char *) names;
    VEC(char) unquoted;
    uint32_t build; /* these three are what the next records belong to, or NONE */
    uint32_t location;
    uint32_t text;
    struct source_link *link; /* that location's latest, or NULL */
};

static uint64_t take_field(struct text *words) {
    uint64_t number;
    return text_to_number(take_word(words), 10, &number) ? number : 0;
}

static const char *take_name(const struct reader *reader, struct text *words) {
    uint64_t index;
    return text_to_number(take_word(words), 10, &index) && index < reader->names.count
               ? reader->names.items[index]
               : NULL;
}

/* Lasts until the next call. */
static struct text unquote(struct reader *reader, struct text words) {
    text_split(&words, "\"");
    VEC_RESIZE(reader->unquoted, words.length + 1);
    size_t length = 0;
    for (size_t i = 0; i < words.length && words.start[i] != '"'; i++) {
        uint64_t byte = (uint8_t)words.start[i];
        if (byte == '\\' && i + 3 < words.length &&
            text_to_number((struct text){words.start + i + 2, 2}, 16, &byte))
            i += 3;
        reader->unquoted.items[length++] = (char)byte;
    }
    return (struct text){reader->unquoted.items, length};
}

/* Without a build id, the same code may have come from other lines. And a binary that is there may have been
 * made again from the same code, after a comment was edited. */
static bool serves_this_run(struct store *store, uint32_t build) {
    return !store->is_of_other_run || (!text_begins(text_of(store->builds.items[build].id), "code-") &&
                                       store_check_binary(store, build) != BINARY_PRESENT);
}

static void read_build(struct reader *reader, struct text words) {
    const char *path = take_name(reader, &words), *id = take_name(reader, &words);
    reader->build = reader->location = reader->text = NONE;
    if (!path || !id)
        return;
    const uint32_t build = store_add_build(reader->store, text_of(path), text_of(id));
    if (serves_this_run(reader->store, build)) {
        reader->build = build;
        reader->store->builds.items[build].modified_ns = take_field(&words);
    }
}

static void read_place(struct reader *reader, struct text words) {
    struct location location = {.address = take_field(&words)};
    location.offset = take_field(&words);
    const uint64_t flags = take_field(&words), lack = take_field(&words);
    location.is_glue = flags & IS_GLUE;
    location.is_outlined = flags & IS_OUTLINED;
    location.is_fortran = flags & IS_FORTRAN;
    location.lack = lack <= LACKS_READABLE_DWARF ? (enum lack)lack : LACKS_LINE_TABLE;
    location.callee = take_name(reader, &words);
    location.own_callee = take_name(reader, &words);
    reader->location = store_add_location(reader->store, reader->build, &location);
    reader->link = NULL;
}

static void read_link(struct reader *reader, struct text words) {
    struct source_link *link = reader->link
                                   ? location_pool_link(&reader->store->pool, reader->link)
                                   : &reader->store->locations.items[reader->location].location.innermost;
    link->routine = take_name(reader, &words);
    const char *file = take_name(reader, &words);
    link->line = file ? (uint32_t)take_field(&words) : 0;
    link->file = link->line > 0 ? file : NULL;
    reader->link = link;
}

static void read_source(struct reader *reader, struct text words) {
    const char *path = take_name(reader, &words);
    reader->text =
        path ? store_add_text(reader->store, reader->build, path, (uint32_t)take_field(&words)) : NONE;
    if (path)
        reader->store->texts.items[reader->text].is_whole = take_field(&words) != 0;
}

static void read_record(struct reader *reader, struct text words) {
    struct store *store = reader->store;
    const struct text keyword = take_word(&words);
    if (text_is(keyword, "run")) {
        store->is_of_other_run = take_field(&words) != store->run_stamp;
        store->holds_no_text = !store->is_of_other_run && take_field(&words) != 0;
    } else if (text_is(keyword, "name")) {
        const char *name = location_pool_keep(&store->pool, unquote(reader, words));
        VEC_PUSH(reader->names, location_pool_keep(&store->pool, text_of(name))); /* up to any NUL */
    } else if (text_is(keyword, "build")) {
        read_build(reader, words);
    } else if (text_is(keyword, "place") && reader->build != NONE) {
        read_place(reader, words);
    } else if (text_is(keyword, "in") && reader->location != NONE) {
        read_link(reader, words);
    } else if (text_is(keyword, "source") && reader->build != NONE && !store->is_of_other_run) {
        read_source(reader, words);
    } else if (text_is(keyword, "line") && reader->text != NONE) {
        const uint32_t line = (uint32_t)take_field(&words);
        store_add_line(store, reader->text, line, unquote(reader, words));
    }
}

void store_parse(struct store *store, struct text bytes) {
    struct read_error error;
    struct lines lines = lines_of(bytes, &error);
    const uint32_t sum = sum_lines(&lines);
    if (!text_take(&lines.line, "end ") || take_field(&lines.line) != sum)
        return;
    lines = lines_of(bytes, &error);
    if (!lines_next(&lines) || !text_is(lines.line, FIRST_LINE))
        return;
    struct reader reader = {store, .build = NONE, .location = NONE, .text = NONE};
    while (lines_next(&lines) && !text_begins(lines.line, "end "))
        read_record(&reader, lines.line);
    VEC_FREE(reader.names);
    VEC_FREE(reader.unquoted);
}

void store_read(struct store *store, const char *path) {
    struct whole_file file = {0};
    if (is_regular_file(path) && whole_file_read(&file, path, LARGEST_FILE) == 0)
        store_parse(store, whole_file_text(&file));
    whole_file_free(&file);
}
