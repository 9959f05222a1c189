/* The records of a process whose whole heap was tracked, as under 'phase run --heap'. Sizes are the bytes
 * that were asked for, and times count as in memory.h. */
#pragma once

#include "base/bytes.h"
#include "profile/memory.h"

/* Where in the code a block was asked for. */
struct heap_site {
    /* The nearest call in the user's code; NO_PLACE if the stack had none, as in a library's own thread. */
    struct place call;
    /* NO_PLACE if that call is one of the malloc family. Otherwise a place in the routine that it led to, or
     * with no `call` in the outermost library that is not the C library or the dynamic linker. */
    struct place inner;
};

/* The blocks that one site allocated while one node was innermost, whichever thread freed them. */
struct heap_origin {
    uint32_t node;
    struct heap_site site;
    struct block_total all;
    struct block_total live;    /* at the time of writing */
    struct block_total at_peak; /* of the process */
    struct block_total lost;    /* the part of `live` that nothing points to; 0 without a scan */
};

enum { HEAP_RUN_PARTS = 32 };

/* One for each site. A rise is an allocation that takes the site's live bytes higher than ever, and a
 * hundredth or more above its last rise. */
struct heap_course {
    struct heap_site site;
    uint64_t order; /* a site that allocated earlier for the first time has a lower one */
    uint64_t most_bytes;
    uint64_t rises;
    uint64_t first_rise_ns;
    uint64_t last_rise_ns;
    /* Bit n is set if it rose in part n of HEAP_RUN_PARTS equal ones, up to `end_ns`. In 32 bits, a rise in
     * every part would read as NONE. */
    uint64_t rising_parts;
};

/* The largest that the process's heap was while a node was the innermost of its thread. A node's own peak is
 * the largest of this and of the nodes below it. */
struct heap_level {
    uint32_t node;
    uint64_t bytes;
};

/* The heap over time, in order. Each moment holds until the next. Of each stretch of the run, the highest
 * moment and the last are kept. */
struct heap_moment {
    uint64_t time_ns;
    uint64_t bytes;
};

/* One of the largest sites at a moment. */
struct heap_share {
    uint32_t moment; /* an index */
    struct heap_site site;
    uint64_t bytes;
};

enum resident_kind {
    RESIDENT_STATIC, /* variables of the program and its libraries, with COMMON blocks */
    RESIDENT_STACKS,
    RESIDENT_SHARED, /* with other processes: MPI's buffers and windows. The most that was seen. */
    RESIDENT_FILES,  /* code and constants */
    RESIDENT_OWN,    /* libphase's table of blocks */
    RESIDENT_KINDS,
};

/* Resident memory that is not heap, at the time of the scan. The records of one kind add up to all of it. */
struct resident_part {
    uint32_t kind;
    uint32_t symbol; /* a large static variable as the linker spells it, or NONE for the rest of its kind */
    uint32_t module; /* of that variable, or NONE */
    uint64_t bytes;
    uint64_t declared_bytes; /* the variable's whole size, or 0 */
};

enum heap_flag {
    HEAP_SCANNED = 1,   /* so a live block is either lost or held */
    HEAP_THINNED = 2,   /* live bytes are estimates, and lost ones a lower bound */
    HEAP_CUT_SHORT = 4, /* tracking ended early, for want of memory */
    HEAP_HAS_LINES = 8, /* some block came from code with debug information */
};

/* One for the process. */
struct heap_overview {
    uint32_t flags;
    uint64_t end_ns;     /* before the scan, whose time is not the program's */
    uint64_t peak_bytes; /* the sum of all `at_peak` */
    /* When the heap first came within a thousandth of that, and in which node. */
    uint64_t peak_ns;
    uint32_t peak_node;
};

struct heap_records {
    VEC(struct heap_overview) overviews;
    VEC(struct heap_origin) origins;
    VEC(struct heap_course) courses;
    VEC(struct heap_level) levels;
    VEC(struct heap_moment) moments;
    VEC(struct heap_share) shares;
    VEC(struct resident_part) residents;
};

extern const struct record_type heap_record_types[];

static inline uint64_t heap_site_hash(struct heap_site site) {
    return hash_pair(hash_pair(site.call.address, site.call.module),
                     hash_pair(site.inner.address, site.inner.module));
}
