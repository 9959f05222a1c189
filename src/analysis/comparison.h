/* Two sets of runs compared by the labels of their regions, so a routine whose lines have moved stays itself.
 * A run's time is the mean over ranks of the busiest thread, and 0 if the region is not in it. */
#pragma once

#include "analysis/choice.h"
#include "analysis/spread.h"
#include "profile/run/run.h"

enum side { BEFORE, AFTER, SIDES };
/* The metrics follow, in the order of the comparison's. */
enum {
    MEASURE_TOTAL,
    MEASURE_SELF,
    MEASURE_CALLS,
    MEASURE_WORK, /* the busiest rank's time outside MPI, in a run whose MPI calls were timed */
    MEASURE_METRICS,
    MEASURES = MEASURE_METRICS + MAX_METRICS
};

struct compared_metric {
    const struct name *name;
    const struct name *title;
    uint32_t unit;
    uint32_t runs; /* that have it; it can be compared only if all do */
};

struct compared_region {
    const struct name *name;
    bool is_series;
    bool is_estimated; /* in some run */
    bool is_waiting;   /* an MPI call, or a construct in which threads are idle */
    bool is_matched;   /* by --match */
};

struct compared_run {
    enum side side;
    uint32_t ranks;
    uint32_t threads;
    bool has_mpi;             /* its MPI calls were timed */
    VEC(double) of[MEASURES]; /* by region; they end where only zeros would follow */
};

enum { WHOLE_PROGRAM = 0 }; /* a region */

/* A zeroed one is empty. */
struct comparison {
    VEC(struct compared_region) regions;
    VEC(struct compared_run) runs;
    double slower_ns; /* the mean time of the slower side, once finished */
    VEC(struct compared_metric) metrics;
    struct arena storage;
    struct names names;
};

/* Keeps what it needs, so that the run and the spreads of its inclusive times may be freed. */
void comparison_add(struct comparison *comparison, enum side side, const struct run *run,
                    const struct spreads *spreads, const struct view_options *options);
/* For figures other than time. The MEASURE_TOTAL of the row with this name in the last of `runs`, which is 0
 * at first. It lasts until the next call. */
double *comparison_figure(struct comparison *comparison, struct text name);
/* Call after the last run, with at least one on each side. */
void comparison_finish(struct comparison *comparison);
void comparison_free(struct comparison *comparison);

struct change {
    double mean[SIDES];
    double amount;
    double range; /* the wider of the two sides' ranges */
};

struct change change_in(const struct comparison *comparison, size_t region, uint32_t measure);
/* True if repeated runs differ among themselves by as much. */
bool change_is_noise(const struct change *change);

/* The part of the slower side's time that the region takes on its slower side, from 0 to 100. */
double comparison_share(const struct comparison *comparison, const struct change *time);
/* The region whose self time did most for the change of the whole, beyond noise; or NONE. If that
 * is waiting, and one that is waited for explains it, then that one. */
uint32_t comparison_cause(const struct comparison *comparison);
size_t comparison_runs_with_mpi(const struct comparison *comparison);
