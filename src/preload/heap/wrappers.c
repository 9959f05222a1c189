/* The malloc family. Each function passes its call on, and tells the runtime. Parameters have the names
 * that the C library's headers give them. */
#include "preload/heap/allocator.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>

/* A call that comes meanwhile is from the allocator itself, from the runtime, or from a signal handler. */
static THREAD_LOCAL bool is_inside;

/* False if the call is only to be passed on. */
ALWAYS_INLINE bool enter(void) {
    if (UNLIKELY(is_inside))
        return false;
    is_inside = true;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    if (UNLIKELY(!heap_probes))
        allocator_find();
    return true;
}

ALWAYS_INLINE void leave(void) {
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    is_inside = false;
}

/* The body of a function that gets a new block of `size` bytes by `call`. */
#define RETURN_TRACKED(call, size)                                              \
    if (!enter())                                                               \
        return call;                                                            \
    void *block = call;                                                         \
    if (UNLIKELY(!block) && LOAD(heap_probes->make_room)(size))                 \
        block = call;                                                           \
    if (LIKELY(block))                                                          \
        LOAD(heap_probes->allocated)(block, size, __builtin_return_address(0)); \
    leave();                                                                    \
    return block

EXPORTED void *malloc(size_t size) {
    RETURN_TRACKED(allocator.malloc(size), size);
}

EXPORTED void *calloc(size_t nmemb, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(nmemb, size, &bytes))
        bytes = SIZE_MAX;
    RETURN_TRACKED(allocator.calloc(nmemb, size), bytes);
}

EXPORTED void *memalign(size_t alignment, size_t size) {
    RETURN_TRACKED(allocator.memalign(alignment, size), size);
}

EXPORTED void *aligned_alloc(size_t alignment, size_t size) {
    RETURN_TRACKED(allocator.aligned_alloc(alignment, size), size);
}

EXPORTED void *valloc(size_t size) {
    RETURN_TRACKED(allocator.valloc(size), size);
}

EXPORTED void *pvalloc(size_t size) {
    RETURN_TRACKED(allocator.pvalloc(size), size);
}

EXPORTED int posix_memalign(void **memptr, size_t alignment, size_t size) {
    if (!enter())
        return allocator.posix_memalign(memptr, alignment, size);
    int error = allocator.posix_memalign(memptr, alignment, size);
    if (error == ENOMEM && LOAD(heap_probes->make_room)(size))
        error = allocator.posix_memalign(memptr, alignment, size);
    if (error == 0 && *memptr)
        LOAD(heap_probes->allocated)(*memptr, size, __builtin_return_address(0));
    leave();
    return error;
}

/* The old block is given up first, since another thread may get its address before realloc has returned. */
EXPORTED void *realloc(void *ptr, size_t size) {
    if (UNLIKELY(is_first_block(ptr)))
        return first_block_resize(ptr, size);
    if (!enter())
        return allocator.realloc(ptr, size);
    const uint64_t receipt = ptr ? LOAD(heap_probes->resizing)(ptr) : 0;
    void *resized = allocator.realloc(ptr, size);
    if (UNLIKELY(!resized) && size > 0 && LOAD(heap_probes->make_room)(size))
        resized = allocator.realloc(ptr, size);
    if (LIKELY(resized))
        LOAD(heap_probes->allocated)(resized, size, __builtin_return_address(0));
    else if (size > 0)
        LOAD(heap_probes->kept)(ptr, receipt);
    leave();
    return resized;
}

EXPORTED void free(void *ptr) {
    if (UNLIKELY(!ptr || is_first_block(ptr)))
        return;
    if (LIKELY(enter())) {
        LOAD(heap_probes->freeing)(ptr);
        leave();
    }
    allocator.free(ptr);
}

/* Only if the calls below reach this library do the program's. A compiler would bind the plain names to the
 * functions above. */
__attribute__((constructor)) static void start(void) {
    const struct allocator programs = {FUNCTION_IN(RTLD_DEFAULT, malloc), FUNCTION_IN(RTLD_DEFAULT, free)};
    programs.free(programs.malloc(1));
    phase_heap_probes()->start(heap_probes ? (void (*)(void))allocator.malloc : NULL);
}
