/* Reads the little-endian numbers and the strings of DWARF. Reading past the end empties the cursor and gives
 * zeros, so every loop over one ends. */
#pragma once

#include "base/compiler.h"
#include "base/text.h"

struct section_cursor {
    const char *at;
    size_t left;
};

static inline struct section_cursor cursor_at(struct text section, uint64_t offset) {
    offset = MIN(offset, section.length);
    return (struct section_cursor){section.start + offset, section.length - offset};
}

static inline struct section_cursor take(struct section_cursor *cursor, uint64_t size) {
    const struct section_cursor part = {cursor->at, MIN(size, cursor->left)};
    *cursor = (struct section_cursor){cursor->at + part.left, cursor->left - part.left};
    return part;
}

static inline uint64_t take_number(struct section_cursor *cursor, size_t size) {
    const struct section_cursor bytes = take(cursor, size);
    uint64_t number = 0;
    for (size_t i = bytes.left; i-- > 0;)
        number = number << 8 | (uint8_t)bytes.at[i];
    return number;
}

/* The lowest `bits` of a number as a signed one, in two's complement. */
static inline uint64_t sign_extended(uint64_t number, uint32_t bits) {
    const uint64_t sign = (uint64_t)1 << (MIN(bits, 64) - 1);
    return ((number & (2 * sign - 1)) ^ sign) - sign;
}

static inline uint64_t take_leb128(struct section_cursor *cursor) {
    uint64_t number = 0, byte = 0x80;
    for (uint32_t shift = 0; byte & 0x80; shift += 7) {
        byte = take_number(cursor, 1);
        number |= shift < 64 ? (byte & 0x7f) << shift : 0;
    }
    return number;
}

/* In two's complement. */
static inline uint64_t take_signed_leb128(struct section_cursor *cursor) {
    const size_t before = cursor->left;
    const uint64_t number = take_leb128(cursor);
    return number ? sign_extended(number, 7 * (uint32_t)MIN(before - cursor->left, 10)) : 0;
}

static inline struct text take_string(struct section_cursor *cursor) {
    const struct text string = {cursor->at, strnlen(cursor->at, cursor->left)};
    take(cursor, string.length + 1);
    return string;
}
