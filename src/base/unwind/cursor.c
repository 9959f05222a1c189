#include "base/unwind/cursor.h"

static uint64_t fail(struct cursor *cursor) {
    cursor->has_failed = true;
    return 0;
}

struct cursor cursor_take(struct cursor *cursor, uint64_t size) {
    const uint64_t start = cursor->at;
    if (start > cursor->end || size > cursor->end - start)
        fail(cursor);
    else
        cursor->at += size;
    return (struct cursor){cursor->memory, start, cursor->at, cursor->has_failed};
}

/* Both processors are little-endian. */
uint64_t cursor_unsigned(struct cursor *cursor, size_t size) {
    const struct cursor part = cursor_take(cursor, size);
    uint64_t value = 0;
    return !part.has_failed && memory_read(cursor->memory, part.at, &value, size) ? value : fail(cursor);
}

static uint64_t extend_sign(uint64_t value, size_t bits) {
    const uint64_t sign = UINT64_C(1) << (MIN(bits, 64) - 1);
    return (value ^ sign) - sign;
}

uint64_t cursor_signed(struct cursor *cursor, size_t size) {
    return extend_sign(cursor_unsigned(cursor, size), 8 * size);
}

static uint64_t read_leb(struct cursor *cursor, bool is_signed) {
    uint64_t value = 0;
    for (size_t bits = 0; bits < 64; bits += 7) {
        const uint64_t byte = cursor_unsigned(cursor, 1);
        value |= (byte & 0x7f) << bits;
        if (byte < 0x80)
            return is_signed ? extend_sign(value, bits + 7) : value;
    }
    return fail(cursor);
}

uint64_t cursor_uleb(struct cursor *cursor) {
    return read_leb(cursor, false);
}

uint64_t cursor_sleb(struct cursor *cursor) {
    return read_leb(cursor, true);
}

uint64_t cursor_pointer(struct cursor *cursor, uint8_t encoding) {
    const int relation = encoding & ~POINTER_FORMAT;
    if (relation != 0 && relation != POINTER_FROM_ITSELF)
        return fail(cursor);
    const uint64_t base = relation ? cursor->at : 0;
    switch (encoding & POINTER_FORMAT) {
    case POINTER_WORD:
    case POINTER_U64:
    case POINTER_S64:
        return base + cursor_unsigned(cursor, 8);
    case POINTER_ULEB:
        return base + cursor_uleb(cursor);
    case POINTER_U16:
        return base + cursor_unsigned(cursor, 2);
    case POINTER_U32:
        return base + cursor_unsigned(cursor, 4);
    case POINTER_SLEB:
        return base + cursor_sleb(cursor);
    case POINTER_S16:
        return base + cursor_signed(cursor, 2);
    case POINTER_S32:
        return base + cursor_signed(cursor, 4);
    default:
        return fail(cursor);
    }
}
