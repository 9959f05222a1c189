/* Inline comparison and hashing of short texts. Loads overlap instead of running over the end, so nothing
 * past the given length is ever read. */
#pragma once

#include "base/compiler.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

typedef uint64_t bytes16 __attribute__((vector_size(16)));
__extension__ typedef unsigned __int128 uint128;

ALWAYS_INLINE bytes16 load16(const char *at) {
    bytes16 value;
    memcpy(&value, at, sizeof value);
    return value;
}

ALWAYS_INLINE uint64_t load8(const char *at) {
    uint64_t value;
    memcpy(&value, at, sizeof value);
    return value;
}

ALWAYS_INLINE uint64_t load4(const char *at) {
    uint32_t value;
    memcpy(&value, at, sizeof value);
    return value;
}

/* All the bytes of a text of 1 to 3 bytes. */
ALWAYS_INLINE uint64_t load_tiny(const char *at, size_t length) {
    return (uint64_t)(uint8_t)at[0] << 16 | (uint64_t)(uint8_t)at[length / 2] << 8 | (uint8_t)at[length - 1];
}

/* The same for 0 to 7 bytes. */
ALWAYS_INLINE uint64_t load_short(const char *at, size_t length) {
    if (length >= 4)
        return load4(at) << 32 | load4(at + length - 4);
    return length > 0 ? load_tiny(at, length) : 0;
}

/* 0xff for each byte that is the same in both. */
ALWAYS_INLINE bytes16 same16(const char *a, const char *b) {
    typedef uint8_t lanes __attribute__((vector_size(16)));
    return (bytes16)((lanes)load16(a) == (lanes)load16(b));
}

ALWAYS_INLINE bool all_same(bytes16 same) {
#ifdef __SSE2__
    return _mm_movemask_epi8((__m128i)same) == 0xffff;
#else
    return (same[0] & same[1]) == UINT64_MAX;
#endif
}

/* False for length 0, which lets an empty text stand for "matches nothing". */
ALWAYS_INLINE bool nonempty_bytes_equal(const char *a, const char *b, size_t length) {
    if (LIKELY(length - 16 <= 16))
        return all_same(same16(a, b) & same16(a + length - 16, b + length - 16));
    if (length > 32) {
        bytes16 same = same16(a, b);
        for (size_t end = length; end > 16; end -= 16)
            same &= same16(a + end - 16, b + end - 16);
        return all_same(same);
    }
    if (length >= 8)
        return load8(a) == load8(b) && load8(a + length - 8) == load8(b + length - 8);
    if (length >= 4)
        return load4(a) == load4(b) && load4(a + length - 4) == load4(b + length - 4);
    return length > 0 && a[0] == b[0] && a[length / 2] == b[length / 2] && a[length - 1] == b[length - 1];
}

/* Multiplies to 128 bits and folds the halves. The odd constants are digits of pi and e. */
ALWAYS_INLINE uint64_t hash_pair(uint64_t a, uint64_t b) {
    const uint128 product = (uint128)(a ^ 0x243f6a8885a308d3U) * (b ^ 0xb7e151628aed2a6bU);
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

/* Fibonacci hashing: the top bits of the result are the well-mixed ones. */
ALWAYS_INLINE uint64_t hash_mix(uint64_t value) {
    return value * 0x9e3779b97f4a7c15U;
}

ALWAYS_INLINE uint64_t hash_bytes(const char *text, size_t length) {
    if (LIKELY(length > 16)) {
        uint64_t hash = hash_pair(load8(text), load8(text + 8) ^ length);
        if (UNLIKELY(length > 32))
            for (size_t at = 16; at < length - 16; at += 16)
                hash = hash_pair(load8(text + at), load8(text + at + 8) ^ hash);
        return hash_pair(load8(text + length - 16), load8(text + length - 8) ^ hash);
    }
    if (length >= 8)
        return hash_pair(load8(text), load8(text + length - 8)) + length;
    return hash_pair(load_short(text, length), length);
}
