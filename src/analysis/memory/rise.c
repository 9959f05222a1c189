#include "analysis/memory/rise.h"

enum { FEWEST_RISES = 4, LEAST_BYTES = 16 * KIB };

struct course {
    const struct memory_sample *first, *second, *last;
    uint64_t kept, changes, last_rise;
    uint64_t highest, rises; /* only a new high counts as a rise, or a sawtooth would pass for growth */
};

/* Labels and nodes may differ from step to step, as long as the call is the same. */
static uint64_t place_of(const struct run *run, const struct memory_source *source) {
    const uint32_t name = run->nodes.items[source->node].name;
    const bool has_call = source->cause == SAMPLE_BY_CALL || source->cause == SAMPLE_PERIODIC;
    return hash_pair(has_call ? place_hash(source->site) : run->regions.by_name.items[name].first_alike,
                     source->cause);
}

static uint64_t figure_of(const struct memory_sample *sample) {
    return sample->figures.heap != UNAVAILABLE ? sample->figures.heap : sample->figures.resident;
}

/* The first step often sets things up, so the rate is taken from the second sample on. Thinning has kept an
 * even share of each place's samples. */
static struct memory_rise rise_of(const struct run *run, const struct course *course) {
    static const double nearly_all = 0.8;
    const uint64_t from = course->second ? figure_of(course->second) : 0, to = figure_of(course->last);
    if (course->rises < FEWEST_RISES || (double)course->rises < nearly_all * (double)course->changes ||
        3 * course->last_rise < 2 * course->kept || to == UNAVAILABLE || to <= from ||
        to - MIN(figure_of(course->first), to) < LEAST_BYTES)
        return (struct memory_rise){0};
    const uint64_t samples =
        course->kept * VEC_LAST(run->memory.timeline).number / MAX(run->memory.timeline.count, 1);
    return (struct memory_rise){course->first,
                                course->last,
                                samples,
                                course->last->figures.heap != UNAVAILABLE,
                                to - figure_of(course->first),
                                (double)(to - from) / (double)(course->kept - 2) * (double)course->kept /
                                    (double)MAX(samples, 1)};
}

struct memory_rise memory_find_rise(const struct run *run) {
    SCOPED_MAP struct map index_of = {0};
    SCOPED_VEC VEC(struct course) courses = {0};
    for (size_t i = 0; i < run->memory.timeline.count; i++) {
        const struct memory_sample *sample = &run->memory.timeline.items[i];
        const uint32_t index = map_number(&index_of, place_of(run, &sample->source), courses.count);
        if (index == courses.count)
            VEC_PUSH(courses, {sample, NULL, sample, .highest = figure_of(sample)});
        struct course *course = &courses.items[index];
        const bool rises = figure_exceeds(figure_of(sample), course->highest);
        course->rises += rises;
        course->last_rise = rises ? course->kept : course->last_rise;
        course->changes += figure_of(sample) != figure_of(course->last);
        course->highest = larger_figure(course->highest, figure_of(sample));
        course->second = course->kept++ == 1 ? sample : course->second;
        course->last = sample;
    }
    struct memory_rise largest = {0};
    for (size_t i = 0; i < courses.count; i++) {
        const struct memory_rise rise = rise_of(run, &courses.items[i]);
        largest = rise.bytes > largest.bytes ? rise : largest;
    }
    return largest;
}
