/* The records of a profile that describe memory. Sizes are in bytes, and times count from the first call
 * of the process. */
#pragma once

#include "base/output.h"
#include "base/vec.h"
#include "profile/records.h"

enum { KIB = 1 << 10, MIB = 1 << 20 };

enum sample_cause { SAMPLE_BY_CALL, SAMPLE_AT_ENTRY, SAMPLE_AT_EXIT, SAMPLE_PERIODIC, SAMPLE_CAUSES };

/* Where and why a sample was taken. */
struct memory_source {
    uint32_t cause;
    uint32_t node;
    uint32_t label;    /* or NONE */
    struct place site; /* for SAMPLE_BY_CALL */
};

/* Of the whole process. Each may be UNAVAILABLE. */
struct memory_figures {
    uint64_t heap;
    uint64_t resident;
    uint64_t peak_resident;
};

/* The timeline, in order. Thinning leaves gaps in the numbers, but keeps the first sample, the last, and the
 * first to reach the peak of each figure. */
struct memory_sample {
    uint64_t number; /* from 1 */
    uint64_t time_ns;
    struct memory_source source;
    struct memory_figures figures;
};

/* All UNAVAILABLE if no sample had the figure. */
struct memory_range {
    uint64_t least;
    uint64_t mean;
    uint64_t most;
};

/* All the samples from one source, whether the timeline kept them or not. */
struct memory_point {
    struct memory_source source;
    uint64_t count;
    struct memory_range heap;
    struct memory_range resident;
};

/* How the heap changed between entry and exit, over the calls of a node that were measured. */
struct memory_growth {
    uint32_t node;
    uint64_t measured;
    uint64_t grew; /* how many of those calls */
    uint64_t gained;
    uint64_t lost;
    uint64_t first_heap; /* at the first entry */
    uint64_t last_heap;  /* at the last exit */
};

struct block_total {
    uint64_t blocks;
    uint64_t bytes;
};

#define TOTAL_FIELDS(record, total) FIELD(record, total.blocks, U64), FIELD(record, total.bytes, U64)

/* The blocks that one line allocated in one node. */
struct allocation {
    uint32_t node;
    uint32_t site; /* a name, by convention "foo.f90, variable=X" */
    uint32_t line;
    struct block_total all;
    struct block_total live; /* at the time of writing: after an exit, the leaks */
    struct block_total at_peak;
};

/* When tracked memory first reached its peak. A profile has one at most. */
struct allocation_peak {
    uint32_t node;
    uint64_t time_ns;
    uint64_t bytes;
};

enum allocation_fault {
    FAULT_REUSED_ADDRESS, /* `other` allocated the block that was there */
    FAULT_DOUBLE_FREE,    /* `other` freed it first */
    FAULT_UNKNOWN_ADDRESS,
    FAULT_NULL_ADDRESS,
    FAULT_SIZE_RECOVERED, /* it overflowed 32 bits, and the allocator knew better */
    FAULT_SIZE_WRAPPED,
    FAULT_SIZE_IMPOSSIBLE,
    ALLOCATION_FAULTS,
};

struct allocation_mistake {
    uint32_t fault;
    uint32_t node;
    uint32_t site;
    uint32_t line;
    uint32_t other_site; /* or NONE */
    uint32_t other_line;
    uint64_t count;
};

struct memory_records {
    VEC(struct memory_sample) samples;
    VEC(struct memory_point) points;
    VEC(struct memory_growth) growth;
    VEC(struct allocation) allocations;
    VEC(struct allocation_peak) peaks;
    VEC(struct allocation_mistake) mistakes;
};

extern const struct record_type memory_record_types[];

/* False for UNAVAILABLE; any figure exceeds that. */
static inline bool figure_exceeds(uint64_t figure, uint64_t other) {
    return figure + 1 > other + 1;
}

static inline uint64_t larger_figure(uint64_t a, uint64_t b) {
    return figure_exceeds(b, a) ? b : a;
}

/* Rounds, and keeps within what a figure can be. */
static inline uint64_t whole_bytes(double bytes) {
    return bytes > 0 ? (uint64_t)MIN(bytes + 0.5, 0x1p63) : 0;
}

/* Sums every field but the node. */
void memory_growth_add(struct memory_growth *into, const struct memory_growth *other);

struct allocation_site {
    struct text file;
    struct text variable; /* empty if the site names none */
};

/* Splits "FILE, variable=NAME" or "FILE, var=NAME". Any other text is all file. */
struct allocation_site allocation_site_of(struct text site);

/* What happened and what was done about it, in the words that library and command share. */
void allocation_mistake_describe(struct output *output, const struct allocation_mistake *mistake,
                                 struct text site, struct text other_site);
