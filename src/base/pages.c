#include "base/pages.h"

#include "base/compiler.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { RESERVE_SIZE = 4 << 20, RESERVE_ALIGNMENT = 64, WORTH_HUGE_PAGES = 4 << 20 };

static _Alignas(RESERVE_ALIGNMENT) char reserve[RESERVE_SIZE];
static size_t reserve_used;
static THREAD_LOCAL bool reserve_is_open;
static bool uses_malloc;
static bool all_are_dense;
static bool all_are_marked;
static uint64_t failures;
static void (*failure_handler)(void);

static bool in_reserve(const void *block) {
    return (uintptr_t)block - (uintptr_t)reserve < RESERVE_SIZE;
}

static void *take_from_reserve(size_t size) {
    if (!reserve_is_open || size > RESERVE_SIZE - reserve_used)
        return NULL;
    void *block = reserve + reserve_used;
    reserve_used += (size + RESERVE_ALIGNMENT - 1) / RESERVE_ALIGNMENT * RESERVE_ALIGNMENT;
    ASAN_UNPOISON_MEMORY_REGION(block, size);
    return memset(block, 0, size);
}

void pages_use_malloc_if_sanitized(void) {
    uses_malloc = SANITIZES_ADDRESSES;
}

void pages_expect_dense_use(void *block, size_t size) {
    const int saved_errno = errno;
    if (size >= WORTH_HUGE_PAGES && !uses_malloc && !in_reserve(block))
        madvise(block, size, MADV_HUGEPAGE);
    errno = saved_errno;
}

void pages_always_expect_dense_use(void) {
    all_are_dense = true;
}

void pages_always_mark_as_own(void) {
    all_are_marked = true;
}

static void *advised(void *block, size_t size) {
    if (all_are_marked)
        madvise(block, size, MADV_DONTDUMP);
    if (all_are_dense)
        pages_expect_dense_use(block, size);
    return block;
}

static void *take_from_kernel(size_t size) {
    void *block = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return block == MAP_FAILED ? take_from_reserve(size) : advised(block, size);
}

void *pages_map(size_t size) {
    const int saved_errno = errno;
    void *block = uses_malloc ? calloc(1, size) : take_from_kernel(size);
    errno = saved_errno;
    if (!block) {
        SHARED_ADD(failures, 1);
        if (failure_handler)
            failure_handler();
    }
    return block;
}

/* ThreadSanitizer does not follow mremap, and would blame the next owner of the old addresses. */
#ifdef PHASE_THREAD_SANITIZER
enum { CAN_REMAP = false };
#else
enum { CAN_REMAP = true };
#endif

void *pages_grow(void *block, size_t size, size_t new_size) {
    ASAN_UNPOISON_MEMORY_REGION(block, size);
    if (CAN_REMAP && !uses_malloc && block && !in_reserve(block)) {
        const int saved_errno = errno;
        void *moved = mremap(block, size, new_size, MREMAP_MAYMOVE);
        errno = saved_errno;
        if (moved != MAP_FAILED)
            return advised(moved, new_size);
    }
    void *copy = pages_map(new_size);
    if (copy && block) {
        memcpy(copy, block, size);
        pages_unmap(block, size);
    }
    return copy;
}

void pages_unmap(void *block, size_t size) {
    const int saved_errno = errno;
    ASAN_UNPOISON_MEMORY_REGION(block, block ? size : 0);
    if (uses_malloc)
        free(block);
    else if (block && !in_reserve(block))
        munmap(block, size);
    errno = saved_errno;
}

void pages_discard(void *block, size_t size) {
    const int saved_errno = errno;
    if (uses_malloc)
        free(block);
    else if (!in_reserve(block))
        madvise(block, size, MADV_DONTNEED);
    errno = saved_errno;
}

uint64_t pages_failures(void) {
    return LOAD(failures);
}

void pages_on_failure(void (*handler)(void)) {
    failure_handler = handler;
}

void pages_open_reserve(void) {
    reserve_used = 0;
    reserve_is_open = true;
}

void pages_close_reserve(void) {
    reserve_is_open = false;
}
