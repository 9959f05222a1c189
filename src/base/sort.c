#include "base/sort.h"

#include "base/pages.h"

#include <string.h>

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

static void distribute(const struct keyed_word *from, struct keyed_word *to, size_t count, uint32_t shift) {
    size_t starts[DIGITS] = {0};
    for (size_t i = 0; i < count; i++)
        starts[from[i].key >> shift & (DIGITS - 1)]++;
    for (size_t digit = 0, sum = 0; digit < DIGITS; digit++) {
        sum += starts[digit];
        starts[digit] = sum - starts[digit];
    }
    for (size_t i = 0; i < count; i++)
        to[starts[from[i].key >> shift & (DIGITS - 1)]++] = from[i];
}

/* A radix sort that passes over the bits in which all keys agree. */
bool sort_by_key(struct keyed_word *items, size_t count) {
    uint64_t differing = 0;
    for (size_t i = 1; i < count; i++)
        differing |= items[i].key ^ items[0].key;
    if (differing == 0)
        return true;
    struct keyed_word *const spare = pages_map(count * sizeof *items);
    if (!spare)
        return false;
    struct keyed_word *sorted = items;
    while (differing != 0) {
        const uint32_t shift = (uint32_t)__builtin_ctzll(differing);
        struct keyed_word *to = sorted == items ? spare : items;
        distribute(sorted, to, count, shift);
        sorted = to;
        differing &= ~((uint64_t)(DIGITS - 1) << shift);
    }
    if (sorted != items)
        memcpy(items, sorted, count * sizeof *items);
    pages_unmap(spare, count * sizeof *items);
    return true;
}
