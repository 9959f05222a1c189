/* Reads the numbers of unwind tables. After a read that fails or passes the end, every read gives 0. */
#pragma once

#include "base/unwind/memory.h"

/* DW_EH_PE_*: the low bits give the format of a pointer, and the high ones what it is relative to. */
enum pointer_encoding {
    POINTER_WORD = 0x00,
    POINTER_ULEB = 0x01,
    POINTER_U16 = 0x02,
    POINTER_U32 = 0x03,
    POINTER_U64 = 0x04,
    POINTER_SLEB = 0x09,
    POINTER_S16 = 0x0a,
    POINTER_S32 = 0x0b,
    POINTER_S64 = 0x0c,
    POINTER_FORMAT = 0x0f,
    POINTER_FROM_ITSELF = 0x10,
    POINTER_FROM_HEADER = 0x30,
};

struct cursor {
    struct memory *memory;
    uint64_t at;
    uint64_t end;
    bool has_failed;
};

static inline bool cursor_has_more(const struct cursor *cursor) {
    return !cursor->has_failed && cursor->at < cursor->end;
}

/* `size` is 1, 2, 4 or 8. */
uint64_t cursor_unsigned(struct cursor *cursor, size_t size);
/* Signed numbers come in two's complement, so that sums of wrong ones wrap around. */
uint64_t cursor_signed(struct cursor *cursor, size_t size);
uint64_t cursor_uleb(struct cursor *cursor);
uint64_t cursor_sleb(struct cursor *cursor);
/* Fails unless the pointer is absolute or relative to itself. */
uint64_t cursor_pointer(struct cursor *cursor, uint8_t encoding);
/* Passes over `size` bytes, and gives a cursor for them. */
struct cursor cursor_take(struct cursor *cursor, uint64_t size);
