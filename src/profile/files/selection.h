/* A choice of ranks or threads, written like "0,4-7,100-". A zeroed one chooses all. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { MAX_SELECTED_RANGES = 64 };

struct selection {
    uint32_t count;
    struct selected_range {
        uint32_t first;
        uint32_t last;
    } ranges[MAX_SELECTED_RANGES];
};

/* Adds to what is chosen already. False if the list is malformed or makes too many ranges. */
bool selection_add(struct selection *selection, const char *list);
/* The lowest chosen number that is at least `from`; UINT32_MAX if there is none. */
uint32_t selection_next(const struct selection *selection, uint32_t from);
/* A number above the chosen `from`, such that all between them are chosen too. */
uint32_t selection_end(const struct selection *selection, uint32_t from);

static inline bool selection_has(const struct selection *selection, uint32_t number) {
    return selection_next(selection, number) == number;
}
