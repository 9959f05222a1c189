#include "profile/run/numbering.h"

#include "base/output.h"

#include <stdlib.h>

enum { LONGEST_NUMBER = 40 };

static inline bool is_one_of(struct text name, size_t at, const char *characters) {
    return at < name.length && char_is_among(name.start[at], characters);
}

static bool is_digit(struct text name, size_t at) {
    return at < name.length && name.start[at] >= '0' && name.start[at] <= '9';
}

static size_t skip_digits(struct text name, size_t at) {
    while (is_digit(name, at))
        at++;
    return at;
}

static struct number_span span_from(struct text name, size_t digit) {
    struct number_span span = {.start = digit, .end = skip_digits(name, digit)};
    if (is_one_of(name, span.end, ".") && is_digit(name, span.end + 1)) {
        span.end = skip_digits(name, span.end + 1);
        if (is_one_of(name, span.end, "Ee") && is_one_of(name, span.end + 1, "+-") &&
            is_digit(name, span.end + 2))
            span.end = skip_digits(name, span.end + 2);
    }
    if (digit >= 2 && name.start[digit - 1] == '-' && is_one_of(name, digit - 2, " [(=:"))
        span.start--;
    for (span.padding = span.start; span.padding > 0 && name.start[span.padding - 1] == ' ';)
        span.padding--;
    return span;
}

void find_numbers(struct text name, struct spans *spans) {
    static const bool matters[256] = {['0'] = true, true, true, true, true,         true,
                                      true,         true, true, true, ['{'] = true, ['}'] = true};
    bool in_braces = false;
    spans->count = 0;
    for (size_t at = 0; at < name.length; at++) {
        if (LIKELY(!matters[(uint8_t)name.start[at]]))
            continue;
        if (!is_digit(name, at)) {
            in_braces = name.start[at] == '{';
        } else if (!in_braces) {
            spans->at[spans->count] = span_from(name, at);
            at = spans->at[spans->count++].end - 1;
            if (spans->count == MOST_NUMBERS)
                return;
        }
    }
}

double number_at(struct text name, struct number_span span) {
    const struct text digits = {name.start + span.start, MIN(span.end - span.start, LONGEST_NUMBER)};
    uint64_t whole;
    if (text_to_number(digits, 10, &whole))
        return (double)whole;
    char copy[LONGEST_NUMBER + 1] = {0};
    memcpy(copy, digits.start, digits.length);
    return strtod(copy, NULL);
}

struct text replace_numbers(struct text name, const struct number_span *spans, uint32_t count,
                            struct text mark, char_vec *buffer) {
    if (buffer->count <= name.length)
        VEC_RESIZE(*buffer, name.length + 1);
    struct output output = output_to_string(buffer->items, buffer->count);
    size_t from = 0;
    for (uint32_t i = 0; i < count; i++) {
        put_bytes(&output, name.start + from, spans[i].padding - from);
        put_bytes(&output, mark.start, mark.length);
        from = spans[i].end;
    }
    put_bytes(&output, name.start + from, name.length - from);
    return (struct text){output_string(&output), output.length};
}

struct text numbered_pattern(struct text name, uint32_t position, char_vec *buffer) {
    struct spans spans;
    find_numbers(name, &spans);
    if (position >= spans.count)
        return text_of("");
    const struct number_span *span = &spans.at[position];
    const bool has_blank = span->padding < span->start && !is_one_of(name, span->padding - 1, "[(");
    return replace_numbers(name, span, 1, text_of(has_blank ? " #" : "#"), buffer);
}

struct text numbered_digits(struct text name, uint32_t position) {
    struct spans spans;
    find_numbers(name, &spans);
    if (position >= spans.count)
        return text_of("");
    return (struct text){name.start + spans.at[position].start,
                         spans.at[position].end - spans.at[position].start};
}
