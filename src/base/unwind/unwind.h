/* Follows a thread's calls outwards from where a signal interrupted it, by the tables in .eh_frame. It takes
 * no lock, allocates nothing and never faults. Where neither they nor the code tell the way, it stops, and
 * does not guess. */
#pragma once

#include "base/unwind/cache.h"

#include <ucontext.h>

enum {
    MAX_KEPT_FRAMES = 256,
    MAX_FOLLOWED_FRAMES = 10000,
};

/* A loaded program or library. */
struct code_file {
    uint32_t number; /* never used for another */
    uint64_t bias;   /* run-time address less link-time address */
    bool is_permanent;
    const struct unwind_tables *tables;
};

/* Both are called in the signal handler. */
struct code_finder {
    bool (*find)(uint64_t address, struct code_file *file);
    bool (*is_still_loaded)(uint32_t file);
};

struct unwound_frame {
    uint64_t address; /* link-time: inside the call, or of the instruction that a signal interrupted */
    uint32_t file;
    bool is_repeat; /* of an earlier call in this stack */
};

enum unwind_end {
    UNWIND_WHOLE,
    UNWIND_STOPPED,
    UNWIND_TOO_LONG,
    UNWIND_UNSUPPORTED, /* on this processor */
};

/* Recursion is shortened: a cycle of calls is left out if all of them are in the stack already. So every call
 * is there at least once, and each lies in the routine that the next one called. */
struct unwound_stack {
    enum unwind_end end;
    uint32_t count;                               /* 0 if even the interrupted address is outside all code */
    struct unwound_frame frames[MAX_KEPT_FRAMES]; /* the interrupted one first */
};

struct unwinder;

/* NULL when memory has run out. It is never freed. */
struct unwinder *unwinder_new(struct code_finder finder);
/* For the calling thread. NULL if some hundred others are at it just now. Otherwise give the result back with
 * unwind_release. May change errno. */
const struct unwound_stack *unwind(struct unwinder *unwinder, const ucontext_t *context);
void unwind_release(const struct unwound_stack *stack);

/* Shows the calling thread's frames instead, from the innermost, until `visit` gives false. It gets what is
 * known of each frame's registers. May change errno. */
typedef bool frame_visitor(const struct step *step, const struct registers *registers, void *context);
void unwind_visit(struct unwinder *unwinder, const ucontext_t *from, frame_visitor *visit, void *context);
/* What is known of one address, which is a return address unless `is_interrupted`. False if no frame can have
 * it. May change errno. */
bool unwind_describe(struct unwinder *unwinder, uint64_t pc, bool is_interrupted, struct step *step);
