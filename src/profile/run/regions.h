/* What the names of a run's regions say: which code a timer stands for, and which series it belongs to. Names
 * are taken apart here, once, as the ranks are read.
 *
 * A series is the regions whose names differ only in one number. Of several numbers in a name, the one with
 * the most values counts. Of automatic timers only dynamic ones form a series, by the "[7]" that they end in.
 */
#pragma once

#include "base/map.h"
#include "profile/derive.h"
#include "profile/tau/names.h"

struct run;

struct region {
    double number;     /* in its series */
    uint32_t series;   /* NONE for a name without a number; final once the run is finished */
    uint32_t position; /* which of the name's numbers that is */
    /* The first name that differs from this one only in numbers, which may be itself. It is known as soon as
     * the name is, and all members of a series share it. */
    uint32_t first_alike;
    uint32_t code; /* an index into `code`, or NONE */
};

struct regions {
    VEC(struct region) by_name;
    VEC(struct code_parts) code;
    size_t construct_count; /* how many of those are OpenMP's constructs, and no timers */
    struct map kinds;       /* see region_kind */
    size_t series_count;    /* every series is below this */
    struct region_reader *reader;
    struct arena storage; /* of the run's labels */
};

/* Reads the names of the nodes that are new since the last call. */
void regions_extend(struct run *run);
void regions_finish(struct run *run);
void regions_free(struct regions *regions);

/* The enum parallel_kind of an MPI call or an OpenMP construct, and else NONE. */
static inline uint32_t region_kind(const struct regions *regions, uint32_t name) {
    return (uint32_t)map_get(&regions->kinds, name) - 1;
}

/* True for MPI calls, and for the constructs in which threads are idle. */
static inline bool region_is_waiting(const struct regions *regions, uint32_t name) {
    const uint32_t kind = region_kind(regions, name);
    return kind_is_call(kind) || kind_is_idle(kind);
}

/* NULL unless the name is that of a routine's or a loop's timer, or of a construct. */
static inline const struct code_parts *region_code(const struct regions *regions, uint32_t name) {
    const uint32_t code = name < regions->by_name.count ? regions->by_name.items[name].code : NONE;
    return code == NONE ? NULL : &regions->code.items[code];
}
