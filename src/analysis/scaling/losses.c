#include "analysis/scaling/losses.h"

double ideal_speed_up(const struct scaling *scaling, uint32_t point) {
    return cores_of(scaling->points.items[point].size) / cores_of(scaling->points.items[BASE_POINT].size);
}

struct scaled_time scaled_time_at(const struct scaling *scaling, uint32_t point, uint32_t region,
                                  uint32_t measure) {
    const double growth = ideal_speed_up(scaling, point), ns = measured_at(scaling, point, region, measure);
    const double ideal_ns =
        measured_at(scaling, BASE_POINT, region, measure) / (scaling->is_weak ? 1 : growth);
    const double efficiency = ns > 0 && ideal_ns > 0 ? ideal_ns / ns : (double)NAN;
    return (struct scaled_time){ns, ideal_ns, ns - ideal_ns, efficiency, efficiency * growth};
}

/* The largest part of a run that the region takes at any point, from 0 to 100; negative if it never ran. */
static double greatest_share(const struct scaling *scaling, uint32_t region, uint32_t measure) {
    double share = -1;
    for (uint32_t point = 0; point < scaling->points.count; point++)
        if (ran_at(scaling, point, region))
            share = fmax(share, percent_of(measured_at(scaling, point, region, measure),
                                           measured_at(scaling, point, WHOLE_PROGRAM, MEASURE_TOTAL)));
    return share;
}

size_t choose_scaled_regions(const struct scaling *scaling, const struct view_options *options,
                             size_t usual_count, candidate_vec *rows) {
    const double worth_of_time = 0.1; /* a large region that loses nothing deserves a row too */
    const uint32_t last = last_point(scaling), measure = leading_measure(options);
    for (uint32_t i = 0; i < scaling->comparison.regions.count; i++) {
        const struct scaled_time time = scaled_time_at(scaling, last, i, measure);
        const double share = greatest_share(scaling, i, measure);
        if (scaling->comparison.regions.items[i].is_matched && share >= 0)
            VEC_PUSH(*rows,
                     {i, i, region_name(scaling, i), fabs(time.loss_ns) + worth_of_time * time.ns, share});
    }
    const size_t shown = choose_rows(rows, options, MAX(MIN(usual_count, rows->count), 1));
    for (size_t i = 0; i < shown; i++) {
        struct candidate *row = &rows->items[i];
        row->weight = options->sort == SORT_CALLS ? measured_at(scaling, last, row->item, MEASURE_CALLS)
                                                  : scaled_time_at(scaling, last, row->item, measure).loss_ns;
    }
    order_rows(rows->items, shown, options->sort);
    return shown;
}

uint32_t greatest_loser(const struct scaling *scaling) {
    uint32_t loser = NONE;
    double most_ns = whole_run_at(scaling, last_point(scaling)).ns / 100;
    for (uint32_t i = 0; i < scaling->comparison.regions.count; i++) {
        const double ns = scaled_time_at(scaling, last_point(scaling), i, MEASURE_SELF).loss_ns;
        if (ns > most_ns) {
            loser = i;
            most_ns = ns;
        }
    }
    return loser;
}

struct rank_times uneven_times(const struct scaling *scaling, uint32_t region) {
    const double least_ratio = 1.25, least_part_of_run = 0.05;
    const uint32_t last = last_point(scaling), runs = scaling->points.items[last].runs;
    struct rank_times times = {0};
    for (size_t i = 0; i < scaling->runs.count; i++) {
        const struct scaled_run *run = &scaling->runs.items[i];
        if (run->point == last && region < run->over_ranks.count) {
            times.slowest_ns += run->over_ranks.items[region].slowest_ns / runs;
            times.mean_ns += run->over_ranks.items[region].mean_ns / runs;
        }
    }
    const bool is_uneven =
        ran_at(scaling, last, region) && times.slowest_ns > least_ratio * times.mean_ns &&
        times.slowest_ns - times.mean_ns > least_part_of_run * whole_run_at(scaling, last).ns;
    return is_uneven ? times : (struct rank_times){0};
}

uint32_t most_uneven_region(const struct scaling *scaling) {
    uint32_t found = NONE;
    double most_ns = 0;
    for (uint32_t i = WHOLE_PROGRAM + 1; i < scaling->comparison.regions.count; i++) {
        const struct rank_times times = uneven_times(scaling, i);
        if (times.slowest_ns - times.mean_ns > most_ns && !scaling->comparison.regions.items[i].is_waiting) {
            found = i;
            most_ns = times.slowest_ns - times.mean_ns;
        }
    }
    return found;
}

double calls_a_rank(const struct scaling *scaling, uint32_t point, uint32_t region) {
    double sum = 0;
    for (size_t i = 0; i < scaling->runs.count; i++)
        if (scaling->runs.items[i].point == point)
            sum +=
                measured_in_run(scaling, i, region, MEASURE_CALLS) / scaling->runs.items[i].in_profile.ranks;
    return sum / scaling->points.items[point].runs;
}

static bool are_about_equal(double a, double b) {
    return fabs(a - b) <= 0.01 * fmax(a, b);
}

bool has_other_calls_than_base(const struct scaling *scaling, uint32_t point, uint32_t region) {
    const struct run_size base = scaling->points.items[BASE_POINT].size,
                          size = scaling->points.items[point].size;
    const double before = calls_a_rank(scaling, BASE_POINT, region),
                 after = calls_a_rank(scaling, point, region);
    const double if_ranks_divide = (double)base.ranks / size.ranks,
                 if_threads_repeat = (double)size.threads / base.threads;
    return before > 0 && after > 0 && !are_about_equal(after, before) &&
           !are_about_equal(after, before * if_ranks_divide) &&
           !are_about_equal(after, before * if_threads_repeat) &&
           !are_about_equal(after, before * if_ranks_divide * if_threads_repeat);
}
