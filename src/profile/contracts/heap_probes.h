/* What the runtime offers to libphase_heap.so, which stands in for the malloc family. Only a library of the
 * same build may use it. The first five work before any constructor has run. All keep errno, and none may be
 * entered again by a thread that is in one. */
#pragma once

#include "base/compiler.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* 'phase run --heap' sets it, so that a program which cannot load that library says so. */
#define HEAP_VARIABLE "PHASE_HEAP"

struct heap_inheritance;

struct heap_probes {
    /* `caller` is where the function of the malloc family returns to. */
    void (*allocated)(void *block, size_t size, const void *caller);
    /* These two come before the allocator gets the block back. The second gives a receipt for `kept`. */
    void (*freeing)(void *block);
    uint64_t (*resizing)(void *block);
    /* After a realloc has failed. */
    void (*kept)(void *block, uint64_t receipt);
    /* After a request has failed. True if it is worth trying again, as the runtime has given up its memory.
     */
    bool (*make_room)(size_t size);

    /* From the library's constructor. `allocator` is the malloc that it passes calls on to, or NULL if the
     * program has one of its own, so that they never come. */
    void (*start)(void (*allocator)(void));
    /* For the program's own copy of the runtime, if it was linked with libphase.a. Ends the other's tracking.
     */
    void (*bequeath)(struct heap_inheritance *inheritance);

    /* The variables of a Fortran main program last to the end, but some are on its stack. This is the lowest
     * address of that frame, or 0. The library sets `keeps_main_frame` if it leaves the frame as it was when
     * main returns. */
    uintptr_t main_frame;
    bool keeps_main_frame;
};

/* The functions change when tracking ends, so keep the pointer and no copy. A program that was linked with
 * libphase.a puts its own there, and uses the table of libphase.so from then on. */
EXPORTED struct heap_probes *phase_heap_probes(void);
