/* Stands in for the functions by which code from GCC makes a team. The runtime gets run_member in place of
 * the region's outlined function, and the team in place of its data. */
#include "preload/openmp/activity.h"
#include "preload/openmp/runtimes.h"

#include <errno.h>
#include <stdlib.h>

int omp_get_num_threads(void);
int omp_get_level(void);

static const void *code_of(outlined_function body) {
    return (const void *)(uintptr_t)body;
}

static void begin_member(struct running_team *team) {
    if (member.is_leader)
        member.threads = (uint32_t)REAL(omp_get_num_threads, code_of(team->body))();
    member_begin(team);
}

static void run_member(void *data) {
    struct running_team *team = data;
    begin_member(team);
    team->body(team->data);
    member_arrive();
}

static bool begin_team(struct lead *lead, outlined_function body, void *data, void *reductions) {
    if (!lead_begin(lead, construct_at(code_of(body), CONSTRUCT_PARALLEL)))
        return false;
    struct running_team *team = lead->team;
    if (team->body != body || team->data != data || team->reductions != reductions) {
        team->reductions = reductions;
        team->body = body;
        team->data = data;
    }
    return true;
}

/* The parameters after the function and its data, and the same as arguments. */
#define PLAIN_PARAMETERS unsigned threads
#define PLAIN_ARGUMENTS threads
#define SECTIONS_PARAMETERS unsigned threads, unsigned count
#define SECTIONS_ARGUMENTS threads, count
#define LOOP_PARAMETERS unsigned threads, long start, long end, long step
#define LOOP_ARGUMENTS threads, start, end, step
#define CHUNKS_PARAMETERS LOOP_PARAMETERS, long chunk
#define CHUNKS_ARGUMENTS LOOP_ARGUMENTS, chunk

#define WHOLE_REGION(name, shape)                                                               \
    EXPORTED void name(outlined_function body, void *data, shape##_PARAMETERS, unsigned flags); \
    void name(outlined_function body, void *data, shape##_PARAMETERS, unsigned flags) {         \
        __typeof__(name) *real = REAL(name, code_of(body));                                     \
        struct lead lead;                                                                       \
        if (!begin_team(&lead, body, data, NULL)) {                                             \
            real(body, data, shape##_ARGUMENTS, flags);                                         \
            return;                                                                             \
        }                                                                                       \
        real(run_member, lead.team, shape##_ARGUMENTS, flags);                                  \
        lead_end(&lead);                                                                        \
    }

WHOLE_REGION(GOMP_parallel, PLAIN)
WHOLE_REGION(GOMP_parallel_sections, SECTIONS)
WHOLE_REGION(GOMP_parallel_loop_static, CHUNKS)
WHOLE_REGION(GOMP_parallel_loop_dynamic, CHUNKS)
WHOLE_REGION(GOMP_parallel_loop_guided, CHUNKS)
WHOLE_REGION(GOMP_parallel_loop_nonmonotonic_dynamic, CHUNKS)
WHOLE_REGION(GOMP_parallel_loop_nonmonotonic_guided, CHUNKS)
WHOLE_REGION(GOMP_parallel_loop_runtime, LOOP)
WHOLE_REGION(GOMP_parallel_loop_nonmonotonic_runtime, LOOP)
WHOLE_REGION(GOMP_parallel_loop_maybe_nonmonotonic_runtime, LOOP)

EXPORTED unsigned GOMP_parallel_reductions(outlined_function body, void *data, unsigned threads,
                                           unsigned flags);
unsigned GOMP_parallel_reductions(outlined_function body, void *data, unsigned threads, unsigned flags) {
    __typeof__(GOMP_parallel_reductions) *real = REAL(GOMP_parallel_reductions, code_of(body));
    struct lead lead;
    if (!begin_team(&lead, body, data, *(void **)data))
        return real(body, data, threads, flags);
    const unsigned team_size = real(run_member, lead.team, threads, flags);
    lead_end(&lead);
    return team_size;
}

/* Before GCC 4.9, a leader starts the team, calls the outlined function itself, and then ends the team. */
struct started_team {
    struct lead lead;
    int level;
    struct started_team *outer;
};

static THREAD_LOCAL struct started_team *innermost_started;

/* NULL if the team is not measured. */
static struct started_team *start_team(outlined_function body, void *data) {
    const int saved_errno = errno;
    struct started_team *started = malloc(sizeof *started);
    errno = saved_errno;
    if (!started || !begin_team(&started->lead, body, data, NULL)) {
        free(started);
        return NULL;
    }
    started->level = REAL(omp_get_level, code_of(body))() + 1;
    started->outer = innermost_started;
    innermost_started = started;
    return started;
}

#define REGION_START(name, shape)                                               \
    EXPORTED void name(outlined_function body, void *data, shape##_PARAMETERS); \
    void name(outlined_function body, void *data, shape##_PARAMETERS) {         \
        __typeof__(name) *real = REAL(name, code_of(body));                     \
        const struct started_team *started = start_team(body, data);            \
        if (!started) {                                                         \
            real(body, data, shape##_ARGUMENTS);                                \
            return;                                                             \
        }                                                                       \
        real(run_member, started->lead.team, shape##_ARGUMENTS);                \
        begin_member(started->lead.team);                                       \
    }

REGION_START(GOMP_parallel_start, PLAIN)
REGION_START(GOMP_parallel_sections_start, SECTIONS)
REGION_START(GOMP_parallel_loop_static_start, CHUNKS)
REGION_START(GOMP_parallel_loop_dynamic_start, CHUNKS)
REGION_START(GOMP_parallel_loop_guided_start, CHUNKS)
REGION_START(GOMP_parallel_loop_runtime_start, LOOP)

/* A team that start_team did not measure has a deeper level than the innermost one that it did. */
EXPORTED void GOMP_parallel_end(void);
void GOMP_parallel_end(void) {
    struct started_team *started = innermost_started;
    const void *code = started ? code_of(started->lead.team->body) : CALLING_CODE;
    if (!started || started->level != REAL(omp_get_level, code)()) {
        REAL(GOMP_parallel_end, code)();
        return;
    }
    member_arrive();
    REAL(GOMP_parallel_end, code)();
    lead_end(&started->lead);
    innermost_started = started->outer;
    free(started);
}
