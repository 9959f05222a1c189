/* What the readers of both file formats share: lines as editors leave them, numbers, and the first fault. */
#pragma once

#include "base/compiler.h"
#include "base/text.h"

/* About 31 years. Refusing longer times leaves room for their sums. */
#define LONGEST_TIME_NS UINT64_C(1000000000000000000)

struct read_error {
    uint64_t line; /* from 1; 0 if the fault is not in a line */
    char cause[200];
};

struct lines {
    struct text rest;
    struct text line;         /* the current one, without white space at its ends */
    struct read_error *error; /* counts the lines */
};

/* Passes over a byte order mark. */
struct lines lines_of(struct text file, struct read_error *error);
/* Passes over blank lines. False at the end of the file. */
bool lines_next(struct lines *lines);
/* Sets the cause, and gives false. Takes put_format's conversions. */
bool read_failed(struct read_error *error, const char *format, ...) PRINTF_LIKE(2, 3);

/* Takes the next word off `words`; empty if there is none. */
static inline struct text take_word(struct text *words) {
    const char *at = words->start, *const end = at + words->length;
    while (at < end && (*at == ' ' || *at == '\t'))
        at++;
    const char *const start = at;
    while (at < end && *at != ' ' && *at != '\t')
        at++;
    *words = (struct text){at, (size_t)(end - at)};
    return (struct text){start, (size_t)(at - start)};
}

/* Takes a number like 12 or 0.5 off the text, if it has up to 15 characters. Its digits and their power of
 * ten are exact doubles then, so the quotient is rounded as strtod would. */
static inline bool take_short_decimal(struct text *text, double *value) {
    static const int64_t scales[] = {1,           10,           100,           1000,          10000,
                                     100000,      1000000,      10000000,      100000000,     1000000000,
                                     10000000000, 100000000000, 1000000000000, 10000000000000};
    enum { EXACT_DIGITS = 15 };
    const char *const start = text->start;
    const int64_t whole = (int64_t)text_take_digits(text);
    if (text->start == start)
        return false;
    *value = (double)whole;
    if (!text_take(text, "."))
        return text->start - start <= EXACT_DIGITS;
    const char *const point = text->start;
    const int64_t fraction = (int64_t)text_take_digits(text);
    if (text->start - start > EXACT_DIGITS)
        return false;
    const int64_t scale = scales[text->start - point];
    *value = (double)(whole * scale + fraction) / (double)scale;
    return true;
}

static inline bool is_at_end_of_word(struct text words) {
    return words.length == 0 || words.start[0] == ' ';
}

/* These two take one blank and a number off `words` in one pass, which is how nearly every word of a file
 * goes. After false, `words` is as it was, to be read with more care. */
static inline bool take_plain_number(struct text *words, uint64_t *number) {
    struct text rest = *words;
    if (!text_take(&rest, " "))
        return false;
    const size_t before = rest.length;
    *number = text_take_digits(&rest);
    if (rest.length == before || !is_at_end_of_word(rest))
        return false;
    *words = rest;
    return true;
}

static inline bool take_plain_real(struct text *words, double *value) {
    struct text rest = *words;
    if (!text_take(&rest, " ") || !take_short_decimal(&rest, value) || !is_at_end_of_word(rest))
        return false;
    *words = rest;
    return true;
}

/* True if the whole word is a number, which may be infinite or NaN. */
bool read_real(struct text word, double *value);

/* The arguments of "%.*s" for quoting a piece of a file in a cause. */
#define QUOTED(text) (int)MIN((text).length, 40), (text).start
