/* The tracked blocks of all ranks, merged. analysis/memory makes variables of them. */
#pragma once

#include "profile/heap.h"
#include "profile/run/memory.h"

struct profile;

/* The last three are what was live at the end. Only a scan can tell lost from held. */
enum block_figure { BLOCKS_ALL, BLOCKS_AT_PEAK, BLOCKS_LOST, BLOCKS_HELD, BLOCKS_UNSCANNED, BLOCK_FIGURES };

/* How a site ended on one rank. */
struct site_ending {
    uint32_t rank;
    struct block_total live;
    struct heap_course course; /* zero for announced blocks */
    uint64_t end_ns;
};

struct run_site {
    struct heap_site code; /* for the heap */
    uint32_t text;         /* these two for announced blocks, as in struct allocation */
    uint32_t line;
    uint64_t order;      /* on the first rank that has it */
    uint64_t most_bytes; /* each rank's, summed */
    uint32_t ranks;      /* on how many it allocated, and on how many it left blocks */
    uint32_t ranks_with_live;
    struct site_ending fullest; /* on the rank where it left the most */
    uint32_t latest_rank;       /* the count of ranks when `latest_live` was last added to */
    struct block_total latest_live;
};

/* Summed over ranks and threads, but what is live at the peak is that of the rank with the highest. */
struct run_origin {
    uint32_t node;
    uint32_t site;
    struct block_total of[BLOCK_FIGURES];
};

struct run_blocks {
    VEC(struct run_site) sites;
    VEC(struct run_origin) origins;
    uint32_t ranks;           /* that tracked any */
    struct across_ranks peak; /* TAU's files have none */
    struct across_ranks live; /* at the end */
    uint64_t peak_ns;         /* these two are of peak.largest_rank */
    uint32_t peak_node;       /* NONE if it is a node of a thread that was not chosen */
    index_vec at_peak;        /* the origins of that rank */
    struct map site_index;
    struct map origin_index;
};

struct run_level {
    uint64_t bytes;
    uint32_t rank; /* that had the most */
};

struct run_share {
    uint32_t moment;
    uint32_t site;
    uint64_t bytes;
};

struct run_heap {
    struct run_blocks blocks;
    uint32_t flags;               /* of any rank */
    VEC(struct run_level) levels; /* by node; they end where only zeros would follow */

    /* These are of the rank with the highest peak. */
    VEC(struct heap_moment) moments; /* the last is at the end */
    VEC(struct run_share) shares;
    VEC(struct resident_part) residents;
    uint64_t peak_resident; /* 0 if unknown */
};

static inline void block_total_add(struct block_total *into, struct block_total other) {
    into->blocks += other.blocks;
    into->bytes += other.bytes;
}

/* The blocks that the program told libphase of. `holder` has the records and their names. */
void run_announced_merge(struct run *run, const struct merged_rank *rank, const struct profile *holder);
void run_blocks_free(struct run_blocks *blocks);

void run_heap_merge(struct run *run, const struct merged_rank *rank);
void run_heap_free(struct run_heap *heap);
