#include "analysis/parallel/transfer.h"

/* A receiver whose sender is always late has no short call. These are slow for any cluster, so that they
 * bound only what must be waiting. */
static const double longest_latency_ns = 50000, longest_ns_per_byte = 10;

static double longest_transfer_ns(uint32_t kind, uint32_t size_class, uint32_t ranks) {
    const double bytes_ns = ldexp(longest_ns_per_byte, (int)MIN(size_class, 64));
    const double rounds = fmax(ceil(log2(ranks)), 1);
    switch (kind) {
    case CALL_POINT:
        return longest_latency_ns + bytes_ns;
    case CALL_COLLECTIVE:
        return rounds * (longest_latency_ns + bytes_ns);
    case CALL_TO_EACH:
        return rounds * longest_latency_ns + ranks * bytes_ns;
    case CALL_POLL:
        return 0;
    default:
        return INFINITY;
    }
}

double transfer_ns_of(const struct run *run, const struct run_call *call) {
    const struct call_group *group = &run->parallel.groups.items[call->group];
    const uint32_t kind = region_kind(&run->regions, run->parallel.sites.items[group->site].name);
    if (group->size_class == NONE && kind != CALL_SETUP)
        return 0;
    if (!kind_may_wait(kind))
        return call->total_ns;
    const double each_ns =
        fmin((double)group->shortest_ns, longest_transfer_ns(kind, group->size_class, run->ranks));
    return fmin(call->calls * each_ns, call->total_ns);
}

double transfer_cost_ns_of(const struct run *run, const struct run_call *call) {
    return call->total_ns > 0 ? call->cost_ns * (transfer_ns_of(run, call) / call->total_ns) : 0;
}

void total_calls_by_name(call_totals_vec *totals, const struct run *run) {
    VEC_RESIZE(*totals, run_has_mpi(run) ? run->names.count : 0);
    for (size_t i = 0; i < run->parallel.calls.count; i++) {
        const struct run_call *call = &run->parallel.calls.items[i];
        struct call_totals *total = &totals->items[run->nodes.items[call->owner].name];
        total->wait_ns += call->total_ns - transfer_ns_of(run, call);
        total->bytes_sent += call->bytes_sent;
    }
}
