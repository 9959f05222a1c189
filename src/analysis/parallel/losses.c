#include "analysis/parallel/losses.h"

#include "analysis/parallel/late_ranks.h"
#include "analysis/parallel/late_threads.h"
#include "analysis/parallel/transfer.h"
#include "analysis/sums.h"

#include <stdlib.h>

enum { MOST_EXPLAINED = 50 };

struct builder {
    struct losses *losses;
    const struct run *run;
    const struct outline *outline;
    double threads;      /* of all ranks together */
    struct map row_of;   /* by a key for the line */
    VEC(double) most_ns; /* by row: in its node */
};

/* Several nodes and sites can stand for one line. Gives its row, and makes `node` the row's if it has the
 * most. */
static struct loss_row *row_for(struct builder *builder, uint64_t key, enum loss_kind kind, uint32_t node,
                                double node_ns) {
    struct losses *losses = builder->losses;
    const uint32_t index = map_number(&builder->row_of, hash_pair(key, kind), losses->rows.count);
    if (index == losses->rows.count) {
        VEC_PUSH(losses->rows, {kind, node, .culprit = NO_CULPRIT});
        VEC_PUSH(builder->most_ns, -1);
    }
    if (node_ns > builder->most_ns.items[index]) {
        builder->most_ns.items[index] = node_ns;
        losses->rows.items[index].node = node;
    }
    return &losses->rows.items[index];
}

static uint64_t key_of_line(const struct places *places, const struct call_site *site) {
    const struct source_place *source = places_find(places, site->place);
    return hash_pair(site->name, source->file ? hash_pair((uintptr_t)source->file, source->line)
                                              : place_hash(site->place));
}

static bool is_finalize(const struct run *run, const struct run_call *call) {
    const struct run_parallel *parallel = &run->parallel;
    const struct call_site *site = &parallel->sites.items[parallel->groups.items[call->group].site];
    return call_is_setup(run, call) && is_named_finalize(run_text(run, site->name));
}

/* How long a rank has finished before the last one does, on average, divided among the calls of MPI_Finalize.
 * The rest of their time is no loss. */
static double loss_per_finalize_ns(const struct run *run) {
    const struct parallel_sums *whole =
        parallel_sums_of(&run->parallel, run->nodes.items[RUN_ROOT].name, false);
    double calls = 0;
    for (size_t i = 0; i < run->parallel.calls.count; i++)
        calls += is_finalize(run, &run->parallel.calls.items[i]) ? run->parallel.calls.items[i].calls : 0;
    return whole && calls > 0
               ? time_after_finishing(whole, whole->most_elapsed_ns) / whole->thread_count / calls
               : 0;
}

static void add_calls(struct builder *builder) {
    const struct run *run = builder->run;
    const struct run_parallel *parallel = &run->parallel;
    struct places *places = &builder->losses->places;
    for (size_t i = 0; i < parallel->sites.count; i++)
        places_ask(places, parallel->sites.items[i].place);
    places_resolve(places);
    struct sums by_node = {0};
    const double finalize_ns = loss_per_finalize_ns(run);
    for (size_t i = 0; i < parallel->calls.count; i++) {
        const struct run_call *call = &parallel->calls.items[i];
        const struct call_site *site = &parallel->sites.items[parallel->groups.items[call->group].site];
        const bool is_setup = call_is_setup(run, call);
        if (is_setup && !is_finalize(run, call))
            continue;
        const uint32_t node = builder->outline->node_of.items[call->owner];
        const uint64_t line = key_of_line(places, site);
        sums_add(&by_node, hash_pair(line, node), (uint128)call->total_ns);
        struct loss_row *row =
            row_for(builder, line, LOSS_MPI, node, (double)sums_at(&by_node, hash_pair(line, node)));
        const double lost_ns = is_setup ? finalize_ns * call->calls : call->cost_ns / builder->threads;
        row->lost_ns += lost_ns;
        row->waiting_ns += lost_ns - (is_setup ? 0 : transfer_cost_ns_of(run, call) / builder->threads);
        row->calls += call->calls;
        row->bytes_sent += (double)call->bytes_sent;
        if (!row->site && site->place.module != NONE)
            row->place = places_label(places, site->place, false);
        row->site = !row->site || site->total_ns > row->site->total_ns ? site : row->site;
    }
    sums_free(&by_node);
}

static struct loss_row *row_of_name(struct builder *builder, enum loss_kind kind, uint32_t node,
                                    double node_ns) {
    struct loss_row *row =
        row_for(builder, builder->outline->run.nodes.items[node].name, kind, node, node_ns);
    row->place = code_place(outline_code(builder->outline, node));
    return row;
}

static void add_waiting(struct builder *builder, uint32_t node) {
    const struct run_node *region = &builder->outline->run.nodes.items[node];
    const struct run_wait *wait = run_wait_of(&builder->run->parallel.teams, region->name);
    if (!wait)
        return;
    struct loss_row *row = row_of_name(builder, LOSS_WAITING, node, (double)region->time.self);
    row->lost_ns = row->waiting_ns = wait->waiting_ns / builder->threads;
    row->calls += (double)region->calls;
}

static void add_team(struct builder *builder, uint32_t node) {
    const struct run_node *region = &builder->outline->run.nodes.items[node];
    const struct run_wait *end = run_wait_of(&builder->run->parallel.teams, region->name);
    for (enum loss_kind kind = LOSS_AT_END; end && kind <= LOSS_FORK_JOIN; kind++) {
        struct loss_row *row = row_of_name(builder, kind, node, (double)region->time.total);
        row->lost_ns = (kind == LOSS_AT_END ? end->waiting_ns : end->fork_join_ns) / builder->threads;
        row->waiting_ns = kind == LOSS_AT_END ? row->lost_ns : 0;
        row->calls = end->instances;
    }
}

/* The root's self time also has what lies outside MPI's span. So the parts are
 * scaled to what is known of the whole. */
static void add_serial_code(struct builder *builder, const index_vec *nodes) {
    const struct run *tree = &builder->outline->run;
    const struct parallel_sums *whole =
        parallel_sums_of(&builder->run->parallel, tree->nodes.items[RUN_ROOT].name, false);
    double all_ns = 0;
    for (size_t i = 0; i < nodes->count; i++)
        all_ns += (double)tree->nodes.items[nodes->items[i]].time.busiest_self;
    const double idle_threads = builder->threads / builder->run->parallel.ranks - 1;
    const double scale = whole && all_ns > 0 ? fmin(whole->threads.serial_ns / all_ns, idle_threads) : 0;
    for (size_t i = 0; scale > 0 && i < nodes->count; i++) {
        const struct run_node *region = &tree->nodes.items[nodes->items[i]];
        struct loss_row *row =
            row_of_name(builder, LOSS_SERIAL, nodes->items[i], (double)region->time.busiest_self);
        row->lost_ns = row->waiting_ns += (double)region->time.busiest_self * scale / builder->threads;
        row->calls += (double)region->calls;
    }
}

static void add_constructs(struct builder *builder) {
    const struct run *tree = &builder->outline->run;
    SCOPED_VEC VEC(bool) is_in_team = {0};
    SCOPED_VEC index_vec serial = {0};
    for (uint32_t node = RUN_ROOT; node < tree->nodes.count; node++) {
        const struct run_node *region = &tree->nodes.items[node];
        const uint32_t kind = region->flags & NODE_OPENMP ? region_kind(&tree->regions, region->name) : NONE;
        VEC_PUSH(is_in_team,
                 kind == CONSTRUCT_PARALLEL || (node != RUN_ROOT && is_in_team.items[region->parent]));
        if (kind == CONSTRUCT_PARALLEL)
            add_team(builder, node);
        else if (is_in_team.items[node] && kind_is_idle(kind))
            add_waiting(builder, node);
        else if (!is_in_team.items[node] && !(region->flags & NODE_MPI))
            VEC_PUSH(serial, node);
    }
    add_serial_code(builder, &serial);
}

static int by_loss(const void *a, const void *b) {
    const struct loss_row *ours = a, *theirs = b;
    return ours->lost_ns != theirs->lost_ns
               ? ORDER(theirs->lost_ns, ours->lost_ns)
               : ORDER(map_key(ours->node, ours->kind), map_key(theirs->node, theirs->kind));
}

void losses_build(struct losses *losses, const struct run *run, const struct outline *outline) {
    struct builder builder = {losses, run, outline, (double)run->parallel.thread_count};
    losses->places.run = run;
    if (run->parallel.ranks == 0)
        return;
    add_calls(&builder);
    if (run_has_openmp(run) && run->chosen_threads.count == 0)
        add_constructs(&builder);
    if (losses->rows.count > 0)
        qsort(losses->rows.items, losses->rows.count, sizeof *losses->rows.items, by_loss);
    struct suspects suspects = {0};
    if (run_has_mpi(run))
        suspects_build(&suspects, run, outline);
    for (size_t i = 0; i < MIN(losses->rows.count, MOST_EXPLAINED); i++) {
        struct loss_row *row = &losses->rows.items[i];
        if (row->kind == LOSS_MPI)
            row->culprit = culprit_among_ranks(&suspects, row);
        else if (row->kind == LOSS_WAITING || row->kind == LOSS_AT_END)
            row->culprit = culprit_among_threads(run, outline, row);
    }
    suspects_free(&suspects);
    map_free(&builder.row_of);
    VEC_FREE(builder.most_ns);
}

void losses_free(struct losses *losses) {
    VEC_FREE(losses->rows);
    places_free(&losses->places);
}
