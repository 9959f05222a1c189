/* The records of a profile that describe the program's code: where samples fell and how often lines ran. */
#pragma once

#include "base/vec.h"
#include "profile/records.h"

/* One call in the tree of all sampled stacks. */
struct stack_call {
    uint32_t caller; /* an earlier one, or NONE for the outermost that was found */
    struct place place;
};

/* How far a sample's stack was followed. */
enum stack_reach {
    STACK_NOT_TAKEN,
    STACK_WHOLE,    /* to the start of the program or of the thread */
    STACK_STOPPED,  /* at code whose tables are missing or wrong */
    STACK_TOO_LONG, /* or there was no room for it */
};

/* The samples of one thread that fell on one address, with one stack, while one node was innermost. */
struct sample {
    uint32_t node;
    struct place place;
    uint64_t count;
    uint64_t cpu_ns;    /* the CPU time that they stand for */
    uint32_t stack;     /* the innermost call, or NONE */
    uint32_t reach;     /* enum stack_reach */
    uint64_t thread;    /* its number, even if the node is another thread's; UNAVAILABLE if unknown */
    struct place start; /* of the node's latest call */
};

/* One for a process that was sampled. */
struct sampling {
    uint32_t program; /* the module of its executable */
    uint32_t threads;
    uint64_t period_ns;    /* as asked for; the kernel's tick may be longer */
    uint64_t unsampled_ns; /* CPU time that it used meanwhile, and that no sample stands for */
};

/* A source file built with line counting. */
struct source_file {
    uint32_t path;
    uint64_t fingerprint; /* the Adler-32 sum of its bytes when it was built */
};

/* One for every counted line, so a count of 0 means that it never ran. */
struct line_count {
    uint32_t path;
    uint32_t line;
    uint64_t count;
};

struct code_records {
    VEC(struct stack_call) stacks;
    VEC(struct sample) samples;
    VEC(struct sampling) samplings;
    VEC(struct source_file) sources;
    VEC(struct line_count) lines;
};

extern const struct record_type code_record_types[];
