/* The table that the preloaded libraries call, and what they tell of the process as a whole. */
#include "profile/contracts/probes.h"

#include "base/message.h"
#include "runtime/core/entry.h"
#include "runtime/core/feature.h"
#include "runtime/core/settings.h"
#include "runtime/core/snapshot.h"
#include "runtime/features/one_file/one_file.h"
#include "runtime/features/parallel/figures.h"
#include "runtime/features/parallel/regions.h"
#include "runtime/process/copies.h"
#include "runtime/process/lifecycle.h"
#include "runtime/process/rank.h"

enum { MAX_NOTES = 8 };

static bool is_attached;
static bool is_wanted;
static int64_t mpi_began_at, mpi_ended_at;
static const char *notes[MAX_NOTES];

static void attach(void) {
    STORE(is_attached, true);
}

static void add_note(const char *text) {
    for (size_t i = 0; i < MAX_NOTES && LOAD(notes[i]) != text; i++) {
        const char *vacant = NULL;
        if (!__atomic_compare_exchange_n(&notes[i], &vacant, text, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
            continue;
        if (LOAD(rank_identity()->rank) == 0 && !(LOAD(runtime_gate) & GATE_OFF))
            message("%s", text);
        return;
    }
}

static void mpi_began(uint32_t rank, uint32_t size) {
    if (!thread_enter())
        return;
    if (size > 0)
        rank_learn_from_mpi(rank, size);
    STORE(mpi_began_at, clock_ticks());
    thread_leave();
}

static void mpi_ends(void) {
    STORE(mpi_ended_at, clock_ticks());
}

static void mpi_aborts(void) {
    lifecycle_save();
}

static struct probes table = {attach,           add_note,       probe_open,     probe_reopen, probe_close,
                              probe_count_call, mpi_began,      mpi_ends,       mpi_aborts,   probe_fork,
                              probe_join,       one_file_enrol, one_file_gather};

struct probes *phase_probes(void) {
    return &table;
}

static void take_over_table(const struct dl_phdr_info *file) {
    const elf_function other = elf_loaded_function(file, "phase_probes");
    if (other)
        *((struct probes * (*)(void)) other)() = table;
    if (elf_loaded_function(file, "phase_preloaded"))
        attach();
}

/* Their regions belong in the tree of the program's copy. */
__attribute__((constructor(101))) static void serve_preloaded_libraries(void) {
    copies_visit_libraries(take_over_table);
}

static void read_setting(void) {
    is_wanted = setting_text(PARALLEL_VARIABLE) != NULL;
}

/* What comes before the first parallel region is serial time too. */
static void count_from_loading(struct snapshot *snapshot) {
    const struct process *process = &snapshot->profile->process;
    const struct thread *first = threads_at(0);
    if (first->is_initial && LOAD(first->purged_at) == 0 && process->started_ns > process->loaded_ns)
        snapshot->profile->nodes.items[0].total_ns += process->started_ns - process->loaded_ns;
}

static bool note_gaps(struct profile *profile) {
    const bool lacks_mpi = LOAD(mpi_began_at) == 0 && profile->process.ranks > 1 &&
                           !(profile->process.flags & PROCESS_MAY_BE_ALONE);
    if (!LOAD(is_attached))
        return profile_add_note(profile,
                                "processes have no MPI calls or OpenMP constructs, as they did not load the "
                                "libraries that time them: a static program cannot",
                                is_wanted);
    return profile_add_note(profile,
                            "ranks have no MPI calls or MPI efficiency, as no MPI_Init was seen: MPI, or "
                            "another tool that wraps it, is linked statically, or MPI is not used",
                            lacks_mpi);
}

static bool describe(struct snapshot *snapshot) {
    struct profile *profile = snapshot->profile;
    if (LOAD(is_attached))
        count_from_loading(snapshot);
    const int64_t began_at = LOAD(mpi_began_at), ended_at = LOAD(mpi_ended_at);
    if (began_at != 0) {
        const int64_t from = MAX(began_at, LOAD(threads_at(snapshot->first_thread)->purged_at));
        profile->process.mpi_span_ns =
            clock_to_ns(snapshot->rate, (ended_at ? ended_at : snapshot->now) - from);
    }
    bool fits = note_gaps(profile);
    for (size_t i = 0; fits && i < MAX_NOTES && LOAD(notes[i]); i++)
        fits = profile_add_note(profile, LOAD(notes[i]), 1);
    return fits;
}

static void leave_mpi(void) {
    mpi_began_at = mpi_ended_at = 0;
}

const struct feature probes_feature = {.start = read_setting, .after_fork = leave_mpi, .snapshot = describe};
