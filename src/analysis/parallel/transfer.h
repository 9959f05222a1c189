/* Divides the time of MPI calls into transfer and waiting. It is an estimate: a call's transfer is the
 * shortest time that its line took on any rank for that size of message, and the rest is waiting. */
#pragma once

#include "profile/run/run.h"

/* A call that never returned, or left no record, has none. */
double transfer_ns_of(const struct run *run, const struct run_call *call);
/* The same part of its cost to all threads. */
double transfer_cost_ns_of(const struct run *run, const struct run_call *call);

/* MPI_Init and MPI_Finalize have neither. */
static inline bool call_is_setup(const struct run *run, const struct run_call *call) {
    const struct run_parallel *parallel = &run->parallel;
    return region_kind(&run->regions, parallel->sites.items[parallel->groups.items[call->group].site].name) ==
           CALL_SETUP;
}

/* Of all the calls of one MPI function, summed over ranks and threads. */
struct call_totals {
    double wait_ns;
    uint128 bytes_sent;
};

typedef VEC(struct call_totals) call_totals_vec;

/* Fills an empty list, by the run's names. It stays empty if the run has no MPI calls. */
void total_calls_by_name(call_totals_vec *totals, const struct run *run);
