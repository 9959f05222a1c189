/* A growable array on pages. A zeroed one is empty. Items move when it grows. The smallest takes a whole
 * page, so keep a few long ones, not one per item. */
#pragma once

#include "base/pages.h"

#include <string.h>

struct vec {
    void *items;
    size_t count;
    size_t bytes;
};

#define VEC(type)         \
    union {               \
        struct vec raw;   \
        struct {          \
            type *items;  \
            size_t count; \
        };                \
    }

/* Sets the count; new items are zero. False when memory has run out. */
bool vec_resize(struct vec *vec, size_t count, size_t item_size);
bool vec_make_room(struct vec *vec, size_t used, size_t bytes);
void vec_free(struct vec *vec);

static inline bool vec_push(struct vec *vec, const void *item, size_t item_size) {
    const size_t used = vec->count * item_size;
    if (used + item_size > vec->bytes && !vec_make_room(vec, used, used + item_size))
        return false;
    ASAN_UNPOISON_MEMORY_REGION((char *)vec->items + used, item_size);
    memcpy((char *)vec->items + used, item, item_size);
    vec->count++;
    return true;
}

static inline bool vec_reserve(struct vec *vec, size_t count, size_t item_size) {
    return count * item_size <= vec->bytes || vec_make_room(vec, vec->count * item_size, count * item_size);
}

#define VEC_ITEM_SIZE(vec) sizeof(__typeof__(*(vec).items))
#define VEC_RESIZE(vec, count) vec_resize(&(vec).raw, (count), VEC_ITEM_SIZE(vec))
#define VEC_PUSH(vec, ...) \
    vec_push(&(vec).raw, (__typeof__(*(vec).items)[1]){__VA_ARGS__}, VEC_ITEM_SIZE(vec))
/* Makes room for so many items in all. */
#define VEC_RESERVE(vec, count) vec_reserve(&(vec).raw, (count), VEC_ITEM_SIZE(vec))
#define VEC_LAST(vec) ((vec).items[(vec).count - 1])
#define VEC_FREE(vec) vec_free(&(vec).raw)

static inline void vec_free_at_scope_end(void *vec) {
    vec_free(vec);
}

/* Before the declaration of a local variable, frees it when its scope ends. */
#define SCOPED_VEC __attribute__((cleanup(vec_free_at_scope_end)))
