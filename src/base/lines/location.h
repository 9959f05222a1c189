/* What is known of an address in a program or library. Nothing in this folder uses malloc or stdio. When
 * memory runs out, which pages_failures tells, results are safe to read but may be wrong. */
#pragma once

#include "base/names.h"
#include "base/vec.h"

struct source_link {
    const char *routine; /* as the user wrote it; NULL if unknown */
    const char *file;    /* NULL if there is no line */
    uint32_t line;
    struct source_link *inlined_at; /* the routine around this one, with the line of the call; or NULL */
};

/* Why an address has no line. The numbers are stored in files. */
enum lack {
    LACKS_NOTHING, /* it has one, or is code that a compiler or linker made up */
    LACKS_LINE_TABLE,
    LACKS_SYMBOLS,
    LACKS_DEBUG_FILE,
    LACKS_ADDR2LINE,
    LACKS_NEWER_ADDR2LINE,
    LACKS_READABLE_DWARF,
    LACKS_LINE_IN_TAU, /* in no file */
};

/* The fields are explained at struct source_place. */
struct location {
    uint64_t address; /* link-time */
    uint64_t offset;
    struct source_link innermost;
    const char *callee;
    const char *own_callee;
    bool is_glue;
    bool is_outlined;
    bool is_fortran;
    enum lack lack;
};

/* Holds the texts and links of locations. Equal texts are equal pointers. A zeroed one is empty. */
struct location_pool {
    struct names texts;
    struct arena storage;
};

/* The addresses that are asked of one binary, in rising order. */
struct locations {
    VEC(struct location) all;
    struct location_pool *pool;
};

static inline const char *location_pool_keep(struct location_pool *pool, struct text text) {
    const struct name *name = names_intern(&pool->texts, text);
    return name ? name->text : "";
}

/* Adds an empty link around `inner`, and gives it; or NULL. */
static inline struct source_link *location_pool_link(struct location_pool *pool, struct source_link *inner) {
    inner->inlined_at = arena_alloc(&pool->storage, sizeof *inner);
    return inner->inlined_at;
}

static inline void location_pool_free(struct location_pool *pool) {
    names_free(&pool->texts);
    arena_free(&pool->storage);
}

/* The index of the first at or above the address. */
static inline size_t locations_from(const struct locations *locations, uint64_t address) {
    size_t first = 0;
    for (size_t end = locations->all.count; first < end;) {
        const size_t middle = first + (end - first) / 2;
        if (locations->all.items[middle].address < address)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}
