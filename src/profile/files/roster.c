#include "profile/files/roster.h"

#include "base/clock.h"
#include "base/output.h"
#include "profile/files/progress.h"

enum { RANKS_NAMED = 8 };

static bool is_stray(const struct file_set *set, const struct listed_file *file) {
    return file->node < 0 && VEC_LAST(set->files).node >= 0;
}

/* The first file is read even if it is not selected: without it, a choice of stale ranks would look fresh. */
static void read_heads(struct roster *roster) {
    struct file_set *set = roster->set;
    bool has_newest = false;
    for (size_t i = 0; i < set->files.count; i++) {
        struct listed_file *file = &set->files.items[i];
        struct read_error error;
        progress_set("checking", i, set->files.count);
        if (is_stray(set, file) || !selection_has(roster->ranks, rank_of(file)))
            file->state = FILE_UNWANTED;
        if (file->state == FILE_UNWANTED && (i > 0 || is_stray(set, file)))
            continue;
        if (!file_set_read_head(set, file, &error)) {
            if (file->state == FILE_GOOD)
                file_set_reject(set, file, &error);
        } else if (file->process.written_ns >= roster->not_before_ns &&
                   (!has_newest || file->process.started_ns > roster->newest.started_ns)) {
            roster->newest = file->process;
            has_newest = true;
        }
    }
}

static bool ended_before(const struct process *process, const struct process *other, uint64_t margin_ns) {
    return process->written_ns > 0 && other->started_ns > margin_ns &&
           process->written_ns < other->started_ns - margin_ns;
}

/* Without MPI, and in its older releases, TAU does not say when a process ended. */
static bool came_before(const struct process *process, const struct process *other) {
    return process->written_ns > 0 ? ended_before(process, other, 0)
                                   : process->started_ns > 0 && process->started_ns < other->started_ns;
}

/* `first` is the first file of the same node and context. */
static bool is_stale(const struct roster *roster, const struct process *process,
                     const struct process *first) {
    return !processes_share_run(process, &roster->newest) || process->written_ns < roster->not_before_ns ||
           (process->pid != first->pid && came_before(process, first));
}

/* Of runs that overlap in time, the folder is that of rank 0's. */
static void prefer_holder(struct roster *roster) {
    const struct process *first = &roster->set->files.items[0].process;
    if (roster->set->is_native && first->rank == 0 && !processes_share_run(first, &roster->newest) &&
        first->written_ns >= MAX(roster->newest.started_ns, roster->not_before_ns))
        roster->newest = *first;
}

bool roster_survey(struct roster *roster) {
    if (roster->set->files.count == 0)
        return false;
    read_heads(roster);
    prefer_holder(roster);
    bool has_good = false;
    const struct listed_file *first = roster->set->files.items;
    for (size_t i = 0; i < roster->set->files.count; i++) {
        struct listed_file *file = &roster->set->files.items[i];
        if (file->node != first->node || file->context != first->context)
            first = file;
        if (file->state == FILE_GOOD && is_stale(roster, &file->process, &first->process))
            file->state = FILE_STALE;
        has_good |= file->state == FILE_GOOD;
    }
    return has_good;
}

/* A count of things, and the first few ranks that they are on. */
struct finding {
    const char *words;
    uint64_t count;
    uint32_t named;
    uint32_t ranks[RANKS_NAMED + 1];
    bool names_threads; /* since their ranks are not left out */
    uint32_t threads[RANKS_NAMED + 1];
};

static void add_finding(struct finding *finding, uint32_t rank, uint64_t count) {
    finding->count += count;
    if (count > 0 && finding->named <= RANKS_NAMED &&
        (finding->named == 0 || finding->ranks[finding->named - 1] != rank))
        finding->ranks[finding->named++] = rank;
}

static void add_thread(struct finding *finding, const struct listed_file *file) {
    finding->count++;
    if (finding->named > RANKS_NAMED)
        return;
    finding->ranks[finding->named] = rank_of(file);
    finding->threads[finding->named++] = file->thread;
}

static void add_missing(struct finding *finding, const struct selection *ranks, uint32_t from, uint32_t to) {
    while ((from = selection_next(ranks, from)) < to) {
        const uint32_t count = finding->named <= RANKS_NAMED ? 1 : MIN(selection_end(ranks, from), to) - from;
        add_finding(finding, from, count);
        from += count;
    }
}

static void tell(const struct finding *finding, roster_listener *listener, void *context) {
    char buffer[400];
    struct output text = output_to_string(buffer, sizeof buffer);
    put_string(&text, finding->words);
    for (size_t i = 0; i < MIN(finding->named, RANKS_NAMED); i++) {
        if (finding->names_threads)
            put_format(&text, "%s thread %u of rank %u", i > 0 ? "," : ":", finding->threads[i],
                       finding->ranks[i]);
        else
            put_format(&text, i > 0 ? ", %u" : ": rank %u", finding->ranks[i]);
    }
    put_string(&text, finding->named > RANKS_NAMED ? ", ..." : "");
    if (finding->count > 0)
        listener(output_string(&text), finding->count, context);
}

static bool node_has_fresh_file(const struct file_set *set, size_t first) {
    for (size_t i = file_set_end_of_node(set, first); i-- > first;)
        if (set->files.items[i].state == FILE_GOOD)
            return true;
    return false;
}

void roster_tell(const struct roster *roster, roster_listener *listener, void *context) {
    const uint64_t clock_skew_ns = 2 * (uint64_t)NS_PER_SECOND;
    enum { MISSING, THREADS, BAD, STALE, STALE_THREADS, RIVAL, EARLY, STRAY };
    struct finding findings[] = {
        [MISSING] = {"ranks missing, as they wrote no profile"},
        [THREADS] = {"threads missing, as they wrote no profile"},
        [BAD] = {"files left out because they could not be read"},
        [STALE] = {"stale files from an earlier run, left out"},
        [STALE_THREADS] = {"stale files of threads from an earlier run, left out", .names_threads = true},
        [RIVAL] = {"files of another run at the same time, left out; name one to read it"},
        [EARLY] = {"files included that may be stale, as they were written before the last rank started"},
        [STRAY] = {"files of node -1, from a process that set no node, left out; name one to read it"},
    };
    const struct file_set *set = roster->set;
    if (set->parted_file) {
        findings[MISSING].words = "ranks missing, as the file has no profile of theirs that can be read";
        findings[BAD].words = "profiles left out because they could not be read";
    }
    const struct listed_file *previous = NULL;
    bool has_fresh_thread = false;
    for (size_t i = 0; i < set->files.count; i++) {
        const struct listed_file *file = &set->files.items[i];
        const uint32_t rank = rank_of(file);
        findings[STRAY].count += is_stray(set, file);
        const bool is_rival = set->is_native && file->process.written_ns >=
                                                    MAX(roster->newest.started_ns, roster->not_before_ns);
        if (i == 0 || file->node != file[-1].node)
            has_fresh_thread = !set->is_native && node_has_fresh_file(set, i);
        if (has_fresh_thread && file->state == FILE_STALE)
            add_thread(&findings[STALE_THREADS], file);
        else
            add_finding(&findings[is_rival ? RIVAL : STALE], rank, file->state == FILE_STALE);
        add_finding(&findings[BAD], rank, file->state == FILE_BAD);
        add_finding(&findings[EARLY], rank,
                    file->state == FILE_GOOD && ended_before(&file->process, &roster->newest, clock_skew_ns));
        if (file->state == FILE_STALE || is_stray(set, file) || (set->is_single && !set->parted_file))
            continue;
        add_missing(&findings[MISSING], roster->ranks, previous ? rank_of(previous) + 1 : 0, rank);
        const bool follows = previous && previous->node == file->node && previous->context == file->context;
        if (file->state != FILE_UNWANTED && !set->is_native)
            add_finding(&findings[THREADS], rank, file->thread - (follows ? previous->thread + 1 : 0));
        previous = file;
    }
    if (previous && !(previous->process.flags & PROCESS_MAY_BE_ALONE))
        add_missing(&findings[MISSING], roster->ranks, rank_of(previous) + 1,
                    MIN(roster->newest.ranks, INT32_MAX));
    for (size_t i = 0; i < COUNT_OF(findings); i++)
        tell(&findings[i], listener, context);
}
