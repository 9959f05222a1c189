/* A handle is two 32-bit words: an id, and a check word that garbage is all but sure to get wrong. Fortran
 * aligns them to 4 bytes only, and threads may share them. */
#pragma once

#include "runtime/core/catalog.h"

/* The first word is shifted like a node's key, so that the two compare directly. */
enum { HANDLE_ID_SHIFT = 2 };

enum handle_kind { HANDLE_REGION = 0x50485345, HANDLE_EVENT = 0x45564e54 };

ALWAYS_INLINE uint32_t handle_check(uint32_t first_word, enum handle_kind kind) {
    return (first_word * 0x9e3779b1U) ^ (uint32_t)kind;
}

union handle_bits {
    uint32_t words[2];
    uint64_t both;
};

ALWAYS_INLINE union handle_bits handle_of(uint32_t id, enum handle_kind kind) {
    const uint32_t first_word = id << HANDLE_ID_SHIFT;
    return (union handle_bits){{first_word, handle_check(first_word, kind)}};
}

/* These two move both words at once. That need not be atomic: half a handle fails its check, and the thread
 * that sees it is about to fill it itself. Only ThreadSanitizer must be told so. */
ALWAYS_INLINE union handle_bits handle_read(const uint32_t *handle) {
#ifdef PHASE_THREAD_SANITIZER
    return (union handle_bits){{LOAD(handle[0]), LOAD(handle[1])}};
#else
    return (union handle_bits){.both = load8((const char *)handle)};
#endif
}

ALWAYS_INLINE void handle_write(uint32_t *handle, union handle_bits bits) {
#ifdef PHASE_THREAD_SANITIZER
    STORE(handle[0], bits.words[0]);
    PUBLISH(handle[1], bits.words[1]);
#else
    __atomic_thread_fence(__ATOMIC_RELEASE);
    memcpy(handle, &bits, sizeof bits);
#endif
}

ALWAYS_INLINE void handle_fill(uint32_t *handle, uint32_t id, enum handle_kind kind) {
    handle_write(handle, handle_of(id, kind));
}

ALWAYS_INLINE bool handle_is_filled(const uint32_t *handle, enum handle_kind kind) {
    const uint32_t check = ACQUIRE(handle[1]);
    const uint32_t first_word = LOAD(handle[0]);
    /* The count also catches a handle that came back from an earlier run's restart file. */
    return check == handle_check(first_word, kind) &&
           first_word >> HANDLE_ID_SHIFT < shelf_count(&catalog_entries);
}
