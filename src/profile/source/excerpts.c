#include "profile/source/excerpts.h"

#include "base/checksum.h"
#include "base/message.h"
#include "base/whole_file.h"

#include <stdlib.h>

enum {
    LARGEST_WHOLE_FILE = 512 << 10,
    ROOM_FOR_WHOLE_FILES = 4 << 20,
    LINES_AROUND = 5,
    FIXED_FORM_MARK = 5, /* so many columns come before it */
    LONGEST_LINE_OF_EXCERPT = 1000,
};

static bool may_store_text(const struct store *store) {
    static const char *const words[] = {"0", "1", "no", "yes", "false", "true", "off", "on"};
    const struct text value = text_of(getenv("PHASE_STORE_SOURCE"));
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (text_is_any_case(value, words[i]))
            return i % 2 == 1;
    if (value.length > 0)
        message("PHASE_STORE_SOURCE is neither on nor off, so no source text is stored");
    return value.length == 0 && !store->holds_no_text;
}

static int in_file_order(const void *a, const void *b) {
    const struct wanted_line *ours = a, *theirs = b;
    if (ours->build != theirs->build)
        return ORDER(ours->build, theirs->build);
    return ours->file != theirs->file ? strcmp(ours->file, theirs->file) : ORDER(ours->line, theirs->line);
}

/* From here on, `wanted` up to `end` are the rising lines of one file. */
static bool has_all(const struct store *store, const struct wanted_line *wanted,
                    const struct wanted_line *end) {
    const struct stored_text *text = store_text(store, wanted->build, wanted->file);
    while (text && wanted < end && (text->is_whole || store_line(store, text, wanted->line)))
        wanted++;
    return wanted == end;
}

typedef VEC(struct text) line_vec;

/* True unless the line shows, in either form of Fortran, that a statement does not reach across it. */
static bool may_be_inside_statement(struct text line) {
    const struct text visible = text_trim(line, " \t");
    if (visible.length == 0 || char_is_among(visible.start[0], "!#") || char_is_among(line.start[0], "cC*"))
        return true;
    const bool is_marked = line.start[0] == '\t' ? char_is_among(visible.start[0], "123456789")
                                                 : visible.start - line.start == FIXED_FORM_MARK;
    return is_marked || text_find(line, "&");
}

/* Stores the lines on one side of a wanted one. A statement is not followed through lines that were stored
 * before, so that its cost does not grow with the number of its lines that are wanted. */
static void take_beside(struct store *store, uint32_t text, const line_vec *lines,
                        const struct wanted_line *wanted, int64_t step) {
    uint32_t left = LINES_AROUND + 1;
    for (int64_t line = wanted->line; left > 0 && line >= 1 && line <= (int64_t)lines->count; line += step) {
        const struct text content = lines->items[line - 1];
        const bool is_new = !store_line(store, &store->texts.items[text], (uint32_t)line);
        const bool is_near = llabs(line - wanted->line) <= LINES_AROUND;
        store_add_line(store, text, (uint32_t)line, text_start(content, LONGEST_LINE_OF_EXCERPT));
        if (wanted->with_statement && (is_new || is_near) && may_be_inside_statement(content))
            left = MAX(left - 1, 1);
        else
            left--;
    }
}

static void take_lines(struct store *store, uint32_t text, struct text bytes,
                       const struct wanted_line *wanted, const struct wanted_line *end) {
    const bool is_whole = store->texts.items[text].last_line == 0 && bytes.length <= LARGEST_WHOLE_FILE &&
                          store->text_bytes + bytes.length <= ROOM_FOR_WHOLE_FILES;
    store->texts.items[text].is_whole = is_whole;
    SCOPED_VEC line_vec lines = {0};
    for (bytes = without_byte_order_mark(bytes); bytes.length > 0;)
        VEC_PUSH(lines, take_source_line(&bytes));
    for (uint32_t i = 0; is_whole && i < lines.count; i++)
        store_add_line(store, text, i + 1, lines.items[i]);
    for (; !is_whole && wanted < end; wanted++) {
        take_beside(store, text, &lines, wanted, -1);
        take_beside(store, text, &lines, wanted, 1);
    }
}

static void take_file(struct store *store, const struct wanted_line *wanted, const struct wanted_line *end,
                      bool with_text) {
    if (has_all(store, wanted, end) || store_check_binary(store, wanted->build) != BINARY_PRESENT ||
        !is_regular_file(wanted->file))
        return;
    struct whole_file file = {0};
    /* Its time is taken last, so that an edit during the reading shows too. */
    if (whole_file_read(&file, wanted->file, LARGEST_SHOWN_SOURCE) == 0 &&
        file_modified_ns(wanted->file) <= store->builds.items[wanted->build].modified_ns) {
        const struct text bytes = whole_file_text(&file);
        const uint32_t checksum = checksum_add(CHECKSUM_OF_NOTHING, bytes.start, bytes.length);
        const size_t known = store->texts.count + store->lines.count;
        const uint32_t text = store_add_text(store, wanted->build, wanted->file, checksum);
        if (with_text && store->texts.items[text].checksum == checksum)
            take_lines(store, text, bytes, wanted, end);
        store->has_news |= store->texts.count + store->lines.count > known;
    }
    whole_file_free(&file);
}

void excerpts_take(struct store *store, wanted_lines *wanted) {
    if (wanted->count == 0)
        return;
    const bool with_text = may_store_text(store);
    store->has_news |= store->holds_no_text == with_text;
    store->holds_no_text = !with_text;
    qsort(wanted->items, wanted->count, sizeof *wanted->items, in_file_order);
    const struct wanted_line *const last = &VEC_LAST(*wanted);
    for (const struct wanted_line *first = wanted->items, *end = first; first <= last; first = end) {
        while (end <= last && end->build == first->build && end->file == first->file)
            end++;
        take_file(store, first, end, with_text);
    }
}
