#include "profile/profile.h"

const char *construct_word(uint32_t kind) {
    static const char *const words[] = {"parallel", "task",    "barrier", "taskwait",
                                        "critical", "ordered", "lock"};
    return kind - CONSTRUCT_PARALLEL < COUNT_OF(words) ? words[kind - CONSTRUCT_PARALLEL] : "construct";
}

static const struct field region_fields[] = {
    FIELD(parallel_region, name, NAME),
    FIELD(parallel_region, kind, U32),
    PLACE_FIELDS(parallel_region, place),
    FIELD(parallel_region, line, U32),
    {0},
};

static const struct field call_fields[] = {
    FIELD(mpi_call, node, NODE),      PLACE_FIELDS(mpi_call, place),
    FIELD(mpi_call, size_class, U32), FIELD(mpi_call, calls, U64),
    FIELD(mpi_call, total_ns, U64),   FIELD(mpi_call, shortest_ns, FIGURE),
    FIELD(mpi_call, bytes_sent, U64), {0},
};

static const struct field team_fields[] = {
    FIELD(team, node, NODE),         FIELD(team, elapsed_ns, U64),     FIELD(team, thread_ns, U64),
    FIELD(team, scheduling_ns, U64), FIELD(team, leader_idle_ns, U64), {0},
};

const struct record_type parallel_record_types[] = {
    RECORD_TYPE("parallel-region", parallel_region, region_fields, parallel.regions),
    RECORD_TYPE("mpi-call", mpi_call, call_fields, parallel.calls),
    RECORD_TYPE("team", team, team_fields, parallel.teams),
    {0},
};
