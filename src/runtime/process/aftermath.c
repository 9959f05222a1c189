#include "runtime/process/aftermath.h"

#include "base/clock.h"
#include "base/message.h"

/* Every process takes a moment to end, so a short run needs the second limit. */
enum { LEAST_PERCENT = 1, LEAST_NS = NS_PER_SECOND / 2 };

struct summary {
    uint64_t run_ns;
    uint64_t mpi_ns;    /* on the initial thread */
    uint64_t own_calls; /* starts of regions that the user wrote */
    uint64_t mistakes;
    uint64_t live_blocks; /* a digest of where they came from */
};

static struct summary at_gathering;
static bool has_mattered;

static struct summary summarize(const struct profile *profile) {
    struct summary summary = {.run_ns = profile->nodes.items[0].total_ns};
    for (size_t i = 0; i < profile->nodes.count; i++) {
        const struct profile_node *node = &profile->nodes.items[i];
        if ((node->flags & NODE_MPI) && i < profile->threads.items[0].node_count)
            summary.mpi_ns += node->total_ns;
        if (node->parent != NONE && !(node->flags & NODE_AUTOMATIC))
            summary.own_calls += node->calls;
    }
    for (size_t i = 0; i < profile->violations.count; i++)
        summary.mistakes += profile->violations.items[i].count;
    for (size_t i = 0; i < profile->memory.mistakes.count; i++)
        summary.mistakes += profile->memory.mistakes.items[i].count;
    for (size_t i = 0; i < profile->memory.allocations.count; i++) {
        const struct allocation *origin = &profile->memory.allocations.items[i];
        if (origin->live.blocks > 0)
            summary.live_blocks += hash_pair(hash_pair(origin->site, origin->line),
                                             hash_pair(origin->live.blocks, origin->live.bytes));
    }
    return summary;
}

static uint64_t growth(uint64_t before, uint64_t after) {
    return after - MIN(before, after);
}

void aftermath_begin(const struct profile *gathered) {
    at_gathering = summarize(gathered);
}

/* The gathering and the rest of MPI_Finalize are not the program's time. */
static bool took_long(const struct summary *now) {
    const uint64_t late_ns =
        growth(growth(at_gathering.mpi_ns, now->mpi_ns), growth(at_gathering.run_ns, now->run_ns));
    return late_ns >= LEAST_NS && late_ns >= now->run_ns / 100 * LEAST_PERCENT;
}

bool aftermath_matters(const struct profile *now) {
    const struct summary summary = summarize(now);
    const bool ends_badly = now->process.ending != ENDING_EXIT && now->process.ending != ENDING_RUNNING;
    has_mattered |= ends_badly || took_long(&summary) || summary.mistakes != at_gathering.mistakes ||
                    summary.live_blocks != at_gathering.live_blocks;
    return has_mattered;
}

void aftermath_tell(const struct profile *last) {
    const uint64_t calls = growth(at_gathering.own_calls, summarize(last).own_calls);
    if (last->process.rank == 0 && calls > 0)
        message(
            "the one file ends at MPI_Finalize, and lacks the short regions after it (calls on rank 0: %lu)",
            calls);
}
