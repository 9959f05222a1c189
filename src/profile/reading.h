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

/* Takes a blank and a whole number off `words` in one pass, which is how nearly every word of a file goes.
 * After false, `words` is of no use: go back, and read the word with more care. */
static inline bool take_plain_number(struct text *words, uint64_t *number) {
    if (!text_take(words, " "))
        return false;
    const size_t before = words->length;
    *number = text_take_digits(words);
    return words->length < before && (words->length == 0 || words->start[0] == ' ');
}

/* True if the whole word is a number, which may be infinite or NaN. */
bool read_real(struct text word, double *value);

/* The arguments of "%.*s" for quoting a piece of a file in a cause. */
#define QUOTED(text) (int)MIN((text).length, 40), (text).start
