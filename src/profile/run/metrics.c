#include "profile/run/run.h"

#include <stdio.h>

enum { TITLE_BYTES = 16 };

/* What one rank spent in one of the run's nodes. */
struct rank_share {
    struct amounts amounts;
    uint128 on_thread;
    const struct profile_thread *thread;
};

/* NONE if there is no room for another. */
static uint32_t index_in_run(struct run *run, const struct merged_rank *rank, struct metric own) {
    own.name = rank->names[own.name];
    for (uint32_t i = 0; i < run->metrics.count; i++)
        if (run->metrics.items[i].declared.name == own.name)
            return i;
    if (run->metrics.count == MAX_METRICS) {
        run_add_note(run, text_of("metrics of single ranks left out, since there are too many"), 1);
        return NONE;
    }
    char title[TITLE_BYTES + 1];
    struct output text = output_to_string(title, sizeof title);
    put_printable(&text, profile_text(rank->profile, own.title));
    own.title = run_intern(run, (struct text){title, text.length});
    VEC_PUSH(run->metrics, {own});
    return (uint32_t)run->metrics.count - 1;
}

/* Only the first thread's root is a node of the run. */
static void add_thread(struct rank_share *shares, const struct merged_rank *rank,
                       const struct profile_thread *thread, uint32_t metric, const uint64_t *self) {
    for (uint32_t i = thread->root + (thread->root > 0); i < thread->root + thread->node_count; i++) {
        struct rank_share *share = &shares[rank->nodes[i]];
        const uint64_t total = node_total(rank->profile, metric, i);
        share->on_thread = (share->thread == thread ? share->on_thread : 0) + total;
        share->thread = thread;
        share->amounts.total += total;
        share->amounts.self += self[i];
        share->amounts.busiest_total = MAX(share->amounts.busiest_total, share->on_thread);
    }
}

/* What a worker counts is part of the regions that its team was started in. What it counts outside its own
 * regions is the root's own. */
static void include_workers(struct rank_share *shares, const struct merged_rank *rank, uint32_t metric,
                            const uint64_t *self) {
    const struct profile_node *nodes = rank->profile->nodes.items;
    SCOPED_VEC VEC(uint128) of_workers = {0};
    VEC_RESIZE(of_workers, rank->profile->nodes.count);
    for (size_t i = of_workers.count; i-- > 0;) {
        const uint32_t parent = nodes[i].parent, enclosing = profile_details(rank->profile, i).enclosing;
        shares[rank->nodes[i]].amounts.total += of_workers.items[i];
        if (parent != NONE && parent > 0 && nodes[parent].parent == NONE)
            of_workers.items[enclosing == NONE ? 0 : enclosing] +=
                node_total(rank->profile, metric, i) + of_workers.items[i];
        else if (parent != NONE)
            of_workers.items[parent] += of_workers.items[i];
        else if (i > 0)
            amounts_add(&shares[RUN_ROOT].amounts, &(struct amounts){self[i], self[i]}, SIDE_BY_SIDE);
    }
}

static void combine_ranks(struct amounts *into, const struct amounts *rank, enum combination how) {
    if (how == COMBINE_MOST)
        *into = (struct amounts){MAX(into->total, rank->total), MAX(into->self, rank->self),
                                 MAX(into->busiest_total, rank->busiest_total)};
    else
        amounts_add(into, rank, SIDE_BY_SIDE);
}

void run_metrics_merge(struct run *run, const struct merged_rank *rank) {
    const struct profile *profile = rank->profile;
    SCOPED_VEC VEC(struct rank_share) shares = {0};
    SCOPED_VEC figure_vec self = {0};
    for (uint32_t own = 0; own < profile->metrics.count; own++) {
        const uint32_t index = index_in_run(run, rank, profile->metrics.items[own]);
        if (index == NONE)
            continue;
        struct run_metric *metric = &run->metrics.items[index];
        metric->ranks++;
        VEC_RESIZE(shares, run->nodes.count);
        derive_self(profile, own, &self);
        for (size_t i = 0; i < profile->threads.count; i++)
            add_thread(shares.items, rank, &profile->threads.items[i], own, self.items);
        if (metric->declared.over_threads != COMBINE_MOST)
            include_workers(shares.items, rank, own, self.items);
        for (size_t i = 0; i < profile->nodes.count; i++) {
            struct rank_share *share = &shares.items[rank->nodes[i]];
            combine_ranks(columns_cell(&run->columns, index, rank->nodes[i]), &share->amounts,
                          metric->declared.over_ranks);
            *share = (struct rank_share){0};
        }
    }
}

void run_metrics_finish(struct run *run) {
    for (size_t i = 0; i < run->metrics.count; i++) {
        const struct run_metric *metric = &run->metrics.items[i];
        char words[200];
        snprintf(words, sizeof words,
                 "ranks that did not measure %.60s: its figures are of the other ranks alone",
                 run_text(run, metric->declared.name).start);
        if (metric->ranks < run->ranks)
            run_add_note(run, text_of(words), run->ranks - metric->ranks);
    }
}

uint128 metric_over_threads(const struct run_metric *metric, struct amounts amounts) {
    return metric->declared.over_threads == COMBINE_MOST ? amounts.busiest_total : amounts.total;
}

double metric_over_ranks(const struct run_metric *metric, uint128 amount) {
    return (double)amount / (metric->declared.over_ranks == COMBINE_MEAN ? metric->ranks : 1);
}
