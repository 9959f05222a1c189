#include "profile/profile.h"

const struct metric_declaration cpu_time_metric = {"CPU_TIME", "CPU", UNIT_NANOSECONDS, COMBINE_MOST,
                                                   COMBINE_MEAN};

struct metric_value *profile_add_metric(struct profile *profile,
                                        const struct metric_declaration *declaration) {
    const struct metric metric = {profile_add_name(profile, text_of(declaration->name)),
                                  profile_add_name(profile, text_of(declaration->title)), declaration->unit,
                                  declaration->over_threads, declaration->over_ranks};
    const size_t first = profile->metric_values.count;
    if (metric.name == NONE || metric.title == NONE ||
        !VEC_RESIZE(profile->metric_values, first + profile->nodes.count) ||
        !VEC_PUSH(profile->metrics, metric))
        return NULL;
    profile->process.flags |= declaration == &cpu_time_metric ? PROCESS_HAS_CPU_TIME : 0U;
    return profile->metric_values.items + first;
}

uint32_t profile_find_metric(const struct profile *profile, const char *name) {
    for (uint32_t metric = 0; metric < profile->metrics.count; metric++)
        if (text_is(profile_text(profile, profile->metrics.items[metric].name), name))
            return metric;
    return NONE;
}

uint64_t node_cpu_ns(const struct profile *profile, size_t node) {
    const uint32_t metric = profile_find_metric(profile, cpu_time_metric.name);
    return metric == NONE ? UNAVAILABLE : node_total(profile, metric, node);
}
