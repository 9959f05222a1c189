/* How a caller names a region, in the form that a node keeps for the fast path to compare. */
#pragma once

#include "base/constants.h"
#include "runtime/core/catalog.h"

struct spelling {
    /* In a node this is memory that never changes: the caller's own constant, or else the catalog's copy. So
     * equal addresses mean equal bytes. A routine that the compiler instrumented is spelt by its address. */
    const char *text;
    /* The text's length, so 0 for a routine. For "name[number]" it holds the number too. */
    uint64_t extent;
};

enum { SPELLING_NUMBER_SHIFT = 16 };
_Static_assert(MAX_NAME_LENGTH >> SPELLING_NUMBER_SHIFT == 0, "a length lies below the number");

ALWAYS_INLINE struct spelling spelling_of(struct text name) {
    return (struct spelling){name.start, name.length};
}

ALWAYS_INLINE bool spelling_has_room(struct text name, int64_t number) {
    return name.length <= MAX_NAME_LENGTH && number == (int32_t)number;
}

/* The top bit keeps it apart from any length that a caller can pass. */
ALWAYS_INLINE struct spelling spelling_numbered(struct text name, int32_t number) {
    return (struct spelling){name.start,
                             ((uint64_t)number - ((uint64_t)1 << 40)) << SPELLING_NUMBER_SHIFT | name.length};
}

/* `length` is that of the text of `passed`. */
ALWAYS_INLINE bool spelling_is(const struct spelling *known, struct spelling passed, size_t length) {
    return LIKELY(known->extent == passed.extent) &&
           (LIKELY(known->text == passed.text) || nonempty_bytes_equal(known->text, passed.text, length));
}

/* A start in a signal handler may read it at any step. */
static inline void spelling_set(struct spelling *known, struct spelling lasting) {
    known->extent = 0;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    known->text = lasting.text;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    known->extent = lasting.extent;
}

/* The caller's text if it is a constant, and else `copy`, which catalog_intern gave for it. */
static inline struct text lasting_text(struct text passed, const struct name *copy) {
    return constants_hold(passed) ? passed : name_text(copy);
}
