#include "analysis/code/workers.h"

static uint32_t worker_for(struct sampled_workers *workers, const struct process *process, uint32_t thread) {
    const uint32_t width = process->ranks / MOST_WORKERS + (process->ranks % MOST_WORKERS > 0);
    const uint32_t number =
        MIN(workers->by_thread ? thread : process->rank / MAX(width, 1), MOST_WORKERS - 1);
    const uint32_t index = map_number(&workers->index, number, workers->all.count);
    if (index == workers->all.count)
        VEC_PUSH(workers->all, {process->rank, process->rank, 1, number});
    struct sampled_worker *worker = &workers->all.items[index];
    worker->ranks += worker->last_rank != process->rank;
    worker->last_rank = process->rank;
    return index;
}

void sampled_workers_add(struct sampled_workers *workers, const struct run *run,
                         const struct merged_rank *rank) {
    const struct profile *profile = rank->profile;
    if (profile->code.samplings.count > 0 && !workers->by_thread)
        worker_for(workers, &profile->process, 0);
    for (size_t i = 0; i < profile->code.samples.count; i++) {
        const struct sample *sample = &profile->code.samples.items[i];
        const uint64_t thread = sample->thread != UNAVAILABLE
                                    ? sample->thread
                                    : profile->threads.items[profile_thread_of(profile, sample->node)].number;
        const struct worker_time time = {worker_for(workers, &profile->process, (uint32_t)MIN(thread, NONE)),
                                         run->code.latest_samples.items[i]};
        const uint32_t at =
            map_number(&workers->time_index, map_key(time.worker, time.sample), workers->times.count);
        if (at == workers->times.count)
            VEC_PUSH(workers->times, time);
        workers->times.items[at].ns += (double)sample->cpu_ns;
    }
}

void sampled_workers_free(struct sampled_workers *workers) {
    VEC_FREE(workers->all);
    VEC_FREE(workers->times);
    map_free(&workers->index);
    map_free(&workers->time_index);
    *workers = (struct sampled_workers){0};
}

/* The largest of n equal counts lies about sqrt(2 ln n) deviations above their mean. */
static void summarise(struct routine_spread *row, const struct sampled_workers *workers,
                      const double *ns_by_worker) {
    for (size_t i = 0; i < workers->all.count; i++) {
        const double ns = ns_by_worker[i] / workers->all.items[i].ranks;
        row->busiest = i == 0 || ns > row->ns.max ? &workers->all.items[i] : row->busiest;
        row->ran_on += ns > 0;
        statistics_add(&row->ns, ns);
    }
    const double mean_ns = statistics_mean(&row->ns), count = (double)workers->all.count;
    const double deviation_ns = mean_ns / sqrt(fmax((double)row->routine.count / count, 1));
    row->is_noise = row->ns.max - mean_ns <= (sqrt(2 * log(count)) + 1) * deviation_ns;
}

void routine_spreads_build(routine_spreads *rows, const struct sampled_workers *workers,
                           const struct sampled *sampled) {
    const size_t width = workers->all.count;
    SCOPED_VEC VEC(double) ns = {0}; /* by row and worker */
    SCOPED_VEC index_vec row_of = {0};
    SCOPED_MAP struct map by_routine = {0};
    VEC_PUSH(*rows, {{.count = sampled->count, .cpu_ns = sampled->cpu_ns}});
    for (size_t i = 0; i < sampled->run->code.samples.count; i++) {
        const struct sampled_row own =
            sampled_row_of(sampled, &sampled->run->code.samples.items[i], BY_ROUTINE);
        VEC_PUSH(row_of, map_number(&by_routine, frame_identity(&own), rows->count));
        if (VEC_LAST(row_of) == rows->count) {
            VEC_PUSH(*rows, {own});
            continue;
        }
        rows->items[VEC_LAST(row_of)].routine.count += own.count;
        rows->items[VEC_LAST(row_of)].routine.cpu_ns += own.cpu_ns;
    }
    VEC_RESIZE(ns, rows->count * width);
    for (const struct worker_time *time = workers->times.items;
         time && time < workers->times.items + workers->times.count; time++) {
        ns.items[time->worker] += time->ns;
        ns.items[row_of.items[time->sample] * width + time->worker] += time->ns;
    }
    for (size_t i = 0; width > 0 && i < rows->count; i++)
        summarise(&rows->items[i], workers, ns.items + i * width);
}
