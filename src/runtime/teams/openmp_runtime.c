#include "runtime/teams/openmp_runtime.h"

#include "base/compiler.h"
#include "base/constants.h"
#include "base/elf/loaded.h"
#include "base/elf/pin.h"

/* clang-format off */
#define ALL_FUNCTIONS(X) \
    X(in_parallel) X(get_thread_num) X(get_level) X(get_ancestor_thread_num) X(get_team_size) \
    X(get_max_active_levels) X(get_supported_active_levels) X(get_nested) X(get_proc_bind)
/* clang-format on */

#define DECLARE_WEAK(name) \
    extern __attribute__((weak)) __typeof__(*(struct openmp_runtime){0}.name) omp_##name;
#define ADDRESS(name) omp_##name,
#define LOOK_UP(name) (__typeof__(omp_##name) *)elf_loaded_function(file, "omp_" #name),

ALL_FUNCTIONS(DECLARE_WEAK)

/* A runtime is known by the address of its in_parallel. */
typedef int (*identity)(void);

static identity of_workers; /* the latest that made a worker and was not loaded with libphase */
static identity pinned;
static uint32_t searches_under_way;
static bool must_not_search;

struct search {
    struct openmp_runtime found;
    uint64_t loads_seen;
    identity wanted; /* NULL for the one that was loaded last */
};

static void search_files(int (*visit)(struct dl_phdr_info *, size_t, void *), void *context) {
    __atomic_fetch_add(&searches_under_way, 1, __ATOMIC_SEQ_CST);
    dl_iterate_phdr(visit, context);
    __atomic_fetch_sub(&searches_under_way, 1, __ATOMIC_SEQ_CST);
}

static struct openmp_runtime if_complete(struct openmp_runtime runtime) {
    const bool is_complete = runtime.in_parallel && runtime.get_thread_num && runtime.get_level &&
                             runtime.get_ancestor_thread_num && runtime.get_team_size;
    return is_complete ? runtime : (struct openmp_runtime){0};
}

static struct openmp_runtime linked_runtime(void) {
    return if_complete((struct openmp_runtime){ALL_FUNCTIONS(ADDRESS)});
}

static struct openmp_runtime runtime_in(const struct dl_phdr_info *file) {
    if (!elf_loaded_function(file, "omp_get_ancestor_thread_num"))
        return (struct openmp_runtime){0};
    return if_complete((struct openmp_runtime){ALL_FUNCTIONS(LOOK_UP)});
}

/* A thread that the program made itself is number 0 of every team it is in. */
static bool has_made_caller(const struct openmp_runtime *runtime) {
    for (int level = runtime->get_level ? runtime->get_level() : 0; level > 0; level--)
        if (runtime->get_ancestor_thread_num(level) > 0)
            return true;
    return false;
}

/* Unlike the other functions, get_thread_num does not start a runtime that is idle. */
static int find_maker(struct dl_phdr_info *file, size_t size, void *context) {
    struct openmp_runtime *maker = context;
    const struct openmp_runtime runtime = runtime_in(file);
    const bool is_in_use = runtime.in_parallel == LOAD(of_workers) || runtime.in_parallel == LOAD(pinned);
    if (!runtime.in_parallel || !(runtime.get_thread_num() > 0 || (is_in_use && has_made_caller(&runtime))))
        return 0;
    *maker = runtime;
    STORE(of_workers, runtime.in_parallel);
    return 1;
}

struct openmp_runtime openmp_runtime_of_caller(bool may_be_worker) {
    struct openmp_runtime runtime = linked_runtime();
    if (may_be_worker && !must_not_search && !has_made_caller(&runtime))
        search_files(find_maker, &runtime);
    return runtime;
}

static int find_wanted(struct dl_phdr_info *file, size_t size, void *context) {
    struct search *search = context;
    search->found.loads_seen = file->dlpi_adds;
    if (!search->wanted && file->dlpi_adds == search->loads_seen)
        return 1;
    const struct openmp_runtime runtime = runtime_in(file);
    if (runtime.in_parallel && (!search->wanted || runtime.in_parallel == search->wanted)) {
        search->found = runtime;
        search->found.loads_seen = file->dlpi_adds;
    }
    return 0;
}

bool openmp_runtime_update(struct openmp_runtime *runtime, const void *site) {
    struct search search = {.loads_seen = runtime->loads_seen, .wanted = LOAD(of_workers)};
    const bool is_settled = search.wanted ? search.wanted == runtime->in_parallel
                                          : runtime->in_parallel || constants_hold((struct text){site, 1});
    if (is_settled || must_not_search)
        return false;
    search_files(find_wanted, &search);
    runtime->loads_seen = search.found.loads_seen;
    const identity found = search.found.in_parallel;
    if (!found || (found != LOAD(pinned) && !pin_file_at((uintptr_t)found))) {
        __atomic_compare_exchange_n(&of_workers, &search.wanted, NULL, false, __ATOMIC_RELAXED,
                                    __ATOMIC_RELAXED);
        return false;
    }
    STORE(pinned, found);
    *runtime = search.found;
    return true;
}

bool openmp_runtime_exists(void) {
    return omp_in_parallel || LOAD(of_workers) || LOAD(pinned);
}

void openmp_runtime_after_fork(void) {
    must_not_search = searches_under_way > 0;
}

/* Before OpenMP 5.0 nesting had a switch of its own. A later runtime may complain if it is asked for that. */
bool openmp_runtime_may_nest(const struct openmp_runtime *runtime) {
    if (runtime->get_max_active_levels && runtime->get_max_active_levels() <= 1)
        return false;
    return runtime->get_supported_active_levels || !runtime->get_nested || runtime->get_nested();
}

bool openmp_runtime_may_renumber(const struct openmp_runtime *runtime) {
    return !runtime->get_proc_bind || runtime->get_proc_bind() != 0;
}
