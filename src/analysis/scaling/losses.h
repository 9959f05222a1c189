/* Speed-up, efficiency and loss of a finished scaling, and the regions that they single out. */
#pragma once

#include "analysis/scaling/scaling.h"

struct scaled_time {
    double ns;
    double ideal_ns;
    double loss_ns;    /* negative where it is better than ideal */
    double efficiency; /* 1 is ideal. Both are NaN unless there is a time here and at the base. */
    double speed_up;   /* in weak scaling, of the work done in a second */
};

/* The point's cores over those of the base. */
double ideal_speed_up(const struct scaling *scaling, uint32_t point);
/* `measure` is MEASURE_SELF or MEASURE_TOTAL. */
struct scaled_time scaled_time_at(const struct scaling *scaling, uint32_t point, uint32_t region,
                                  uint32_t measure);

static inline struct scaled_time whole_run_at(const struct scaling *scaling, uint32_t point) {
    return scaled_time_at(scaling, point, WHOLE_PROGRAM, MEASURE_TOTAL);
}

/* Rows go by self time, so that a parent does not hide its cause, unless --sort asks for totals. */
static inline uint32_t leading_measure(const struct view_options *options) {
    return options->sort == SORT_TOTAL ? MEASURE_TOTAL : MEASURE_SELF;
}

/* Lists the regions that --match picks, and gives the number to show, which stand first: the greatest loss at
 * the last point first, unless --sort says otherwise. */
size_t choose_scaled_regions(const struct scaling *scaling, const struct view_options *options,
                             size_t usual_count, candidate_vec *rows);

/* The region with the greatest self loss at the last point; NONE if none loses 1% of that run. */
uint32_t greatest_loser(const struct scaling *scaling);

/* The region's self times at the last point, if its slowest rank is far above the mean; else zeros. Work that
 * one rank does alone shrinks in the mean as if it scaled, and the loss shows where the others wait. */
struct rank_times uneven_times(const struct scaling *scaling, uint32_t region);
/* The region of work, not of waiting, whose slowest rank is furthest above the mean; or NONE. */
uint32_t most_uneven_region(const struct scaling *scaling);

double calls_a_rank(const struct scaling *scaling, uint32_t point, uint32_t region);
/* True if the region ran at the point and at the base, and neither dividing its calls among ranks and threads
 * nor repeating them on each explains their numbers. */
bool has_other_calls_than_base(const struct scaling *scaling, uint32_t point, uint32_t region);
