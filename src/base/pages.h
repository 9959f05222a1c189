/* Zeroed memory straight from the kernel: outside the heap that libphase reports on, and usable in a signal
 * handler. Every other container is built on this. No function here changes errno. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Both give NULL when memory has run out; a failed pages_grow leaves the old block as it was. */
void *pages_map(size_t size);
void *pages_grow(void *block, size_t size, size_t new_size);
void pages_unmap(void *block, size_t size);
/* Gives the memory back but keeps the addresses, which then read as zero. */
void pages_discard(void *block, size_t size);

/* Asks for huge pages under a large block that will be touched all over, such as a hash table. They spare
 * most page faults and misses of the address cache. */
void pages_expect_dense_use(void *block, size_t size);
/* Does so for every later block. For the command, where speed counts for more than resident size. */
void pages_always_expect_dense_use(void);

/* Leaves every later block out of core dumps. /proc/self/smaps shows that, and so tells this memory from the
 * program's. */
void pages_always_mark_as_own(void);

/* Under AddressSanitizer, later blocks come from malloc, so that it sees their ends and their leaks. For a
 * program with one thread, before any other call. */
void pages_use_malloc_if_sanitized(void);

/* Containers tell AddressSanitizer which parts of their blocks are in use. */
#ifdef PHASE_ADDRESS_SANITIZER
#include <sanitizer/asan_interface.h>
enum { SANITIZES_ADDRESSES = true };
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
enum { SANITIZES_ADDRESSES = false };
#endif

/* How many requests were refused so far. */
uint64_t pages_failures(void);
/* The command ends itself from this handler, so its code need not check each allocation. */
void pages_on_failure(void (*handler)(void));

/* While the reserve is open, requests of this thread that the kernel refuses come from a static block, so
 * that a process with no memory left can still write its profile. Closing takes all of that back. One thread
 * at a time. */
void pages_open_reserve(void);
void pages_close_reserve(void);
