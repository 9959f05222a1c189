/* Pieces of text that need not end in a NUL. Nothing here depends on the locale. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct text {
    const char *start;
    size_t length;
};

/* NULL gives the empty text. */
static inline struct text text_of(const char *string) {
    return string ? (struct text){string, strlen(string)} : (struct text){"", 0};
}

/* What takes a string of characters is inline, so that a literal turns into plain comparisons. */
static inline bool char_is_among(char character, const char *characters) {
    for (size_t i = 0; i < strlen(characters); i++)
        /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): it misjudges strlen */
        if (characters[i] == character)
            return true;
    return false;
}

/* Drops any of `characters` from both ends. */
static inline struct text text_trim(struct text text, const char *characters) {
    while (text.length > 0 && char_is_among(text.start[text.length - 1], characters))
        text.length--;
    while (text.length > 0 && char_is_among(text.start[0], characters)) {
        text.start++;
        text.length--;
    }
    return text;
}

/* Takes the part before the first of `separators` (or everything) off `rest`, and the separator with it. */
static inline struct text text_split(struct text *rest, const char *separators) {
    struct text part = {rest->start, 0};
    while (part.length < rest->length && !char_is_among(part.start[part.length], separators))
        part.length++;
    const size_t taken = part.length + (part.length < rest->length);
    rest->start += taken;
    rest->length -= taken;
    return part;
}

static inline bool text_is(struct text text, const char *string) {
    return strlen(string) == text.length && memcmp(text.start, string, strlen(string)) == 0;
}

/* At most `most` bytes, and no part of a UTF-8 character. */
struct text text_start(struct text text, size_t most);
bool text_is_any_case(struct text text, const char *string);
/* True if the whole text is digits of `base` (10 or 16) and fits. */
bool text_to_number(struct text text, uint32_t base, uint64_t *number);

/* Takes the decimal digits off the start of the text, but no more than are sure to fit, and gives their
 * value. The quick way through the numbers of a large file. */
static inline uint64_t text_take_digits(struct text *text) {
    enum { SURE_TO_FIT = 19 };
    const size_t most = text->length < SURE_TO_FIT ? text->length : SURE_TO_FIT;
    uint64_t value = 0;
    size_t count = 0;
    for (uint32_t digit; count < most && (digit = (uint32_t)(text->start[count] - '0')) <= 9; count++)
        value = value * 10 + digit;
    *text = (struct text){text->start + count, text->length - count};
    return value;
}

/* Where `part` first stands in `text`; NULL if nowhere. */
static inline const char *text_find(struct text text, const char *part) {
    return memmem(text.start, text.length, part, strlen(part));
}

static inline bool text_begins(struct text text, const char *prefix) {
    return text.length >= strlen(prefix) && memcmp(text.start, prefix, strlen(prefix)) == 0;
}

/* `prefixes` are parted by blanks. */
bool text_begins_with_any(struct text text, const char *prefixes);

static inline struct text text_between(const char *start, const char *end) {
    return (struct text){start, (size_t)(end - start)};
}

static inline struct text text_from(struct text text, const char *start) {
    return text_between(start, text.start + text.length);
}

/* Takes the prefix off the text, if it has it. */
static inline bool text_take(struct text *text, const char *prefix) {
    const bool has_prefix = text_begins(*text, prefix);
    *text = text_from(*text, text->start + (has_prefix ? strlen(prefix) : 0));
    return has_prefix;
}

static inline char ascii_lower(char letter) {
    return (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
}

/* The length of the UTF-8 character that starts a non-empty text, or 0 if it is malformed. */
size_t utf8_decode(struct text text, uint32_t *code_point);
/* The same, but also 0 for a character that could steer a terminal. */
size_t utf8_printable_length(struct text text);
