/* Finds the site of an allocation: the nearest call in the user's code. A thread remembers how to leave each
 * frame that it has met, so a frame costs a few nanoseconds. */
#pragma once

#include "base/unwind/formula.h"
#include "profile/heap.h"

enum { KNOWN_FRAME_BITS = 10 };

/* One for each thread. A zeroed one is ready. */
struct callers {
    struct address_range stack;
    struct known_frame {
        uint64_t pc;
        struct place place;
        uint32_t generation; /* of the loaded libraries; 0 in one that is never unloaded */
        uint8_t author;      /* enum author */
        struct formula frame_address, frame_pointer, return_address;
    } frames[1 << KNOWN_FRAME_BITS];
    char lines[2048];
};

struct found_site {
    struct heap_site site;
    bool is_libphases;
    bool follows_from_caller; /* for good, whatever else is on the stack */
};

/* `caller` is the return address of a call of the malloc family that is under way. Keeps errno. */
struct found_site callers_find(struct callers *callers, const void *caller);
