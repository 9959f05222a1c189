/* Sorts without malloc, which glibc's qsort calls. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct keyed_word {
    uint64_t key;
    uint64_t value;
};

/* By rising key, in time that grows in step with `count`. False when memory has run out. */
bool sort_by_key(struct keyed_word *items, size_t count);
/* How many of the sorted items have a key of at most `key`. */
static inline size_t sorted_count_up_to(const struct keyed_word *items, size_t count, uint64_t key) {
    size_t below = 0;
    while (count > 0) {
        const size_t half = count / 2;
        const bool is_up_to = items[below + half].key <= key;
        below += is_up_to ? count - half : 0;
        count = half;
    }
    return below;
}
