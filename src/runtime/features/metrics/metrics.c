/* TAU_METRICS: what each node used of the chosen meters, beside its wall time. Reading a meter is a system
 * call, so this observes the frames and costs nothing unless it is asked for. */
#include "base/lock.h"
#include "base/message.h"
#include "base/output.h"
#include "runtime/core/ledger.h"
#include "runtime/core/settings.h"
#include "runtime/core/stack.h"
#include "runtime/features/metrics/meter.h"
#include "runtime/process/proc.h"

#include <sched.h>

/* By chosen meter. Like a node's ticks, a total is negative exactly while the node is open. */
struct totals {
    const struct node *node;
    int64_t of[];
};

/* A probe, and what has come of reading it. */
struct channel {
    struct probe probe;
    int64_t latest; /* the latest reading plus 1, so that subtracting it gives a negative total */
    bool is_open;
    bool has_gap; /* it could not be opened, or a reading failed */
    bool is_partial;
};

struct thread_channels {
    struct thread_channels *next;
    const struct thread *thread;
    bool has_ended;
    struct channel of[];
};

static const struct meter *chosen[MAX_METRICS];
static uint32_t chosen_count;
static struct thread_channels *all_channels;
static THREAD_LOCAL struct thread_channels *own;
static uint32_t snapshots_reading; /* a thread that ends waits for these before it closes its probes */

static struct reading read_probe(const struct channel *channel, bool is_own) {
    return channel->is_open ? channel->probe.meter->read(&channel->probe, is_own)
                            : (struct reading){UNAVAILABLE};
}

/* A probe that fails stands still, so the totals keep what was counted until then. */
static int64_t level_at(const struct channel *channel, struct reading reading) {
    const int64_t latest = LOAD(channel->latest);
    return reading.value == UNAVAILABLE ? latest : MAX(latest, (int64_t)reading.value + 1);
}

static int64_t read_own(uint32_t index) {
    struct channel *channel = &own->of[index];
    const struct reading reading = read_probe(channel, true);
    if (reading.is_partial)
        STORE(channel->is_partial, true);
    if (reading.value == UNAVAILABLE)
        STORE(channel->has_gap, true);
    STORE(channel->latest, level_at(channel, reading));
    return channel->latest;
}

static void close_totals(void *record) {
    struct totals *totals = record;
    for (uint32_t i = chosen_count; i-- > 0;)
        if (totals->of[i] < 0)
            ADD(totals->of[i], read_own(i));
}

static void purge_totals(void *record) {
    struct totals *totals = record;
    for (uint32_t i = 0; i < chosen_count; i++)
        STORE(totals->of[i], totals->of[i] < 0 ? -read_own(i) : 0);
}

static struct ledger ledger = {sizeof(struct totals), UINT64_MAX, purge_totals,
                               .refused = {"calls whose metrics were not measured, for lack of memory"}};
REGISTER(ledger, ledger);

static void open_frame(struct thread *thread, struct node *node) {
    const int64_t before = clock_ticks();
    struct totals *totals = own ? ledger_record(&ledger, thread, node->index, &(struct totals){node}) : NULL;
    for (uint32_t i = 0; totals && i < chosen_count; i++)
        if (totals->of[i] >= 0)
            ADD(totals->of[i], -read_own(i));
    ADD(thread->overhead_ticks, clock_ticks() - before);
}

static void close_frame(struct thread *thread, struct node *node) {
    const int64_t before = clock_ticks();
    struct totals *totals = ledger_find(&ledger, thread, node->index);
    if (totals)
        close_totals(totals);
    ADD(thread->overhead_ticks, clock_ticks() - before);
}

static void start_thread(struct thread *thread) {
    static bool was_named[MAX_METRICS];
    own =
        chosen_count > 0 ? thread_block(thread, chosen, sizeof *own + chosen_count * sizeof *own->of) : NULL;
    if (!own)
        return;
    for (uint32_t i = 0; i < chosen_count; i++) {
        struct channel *channel = &own->of[i];
        channel->probe = (struct probe){chosen[i], thread->tid};
        STORE(channel->latest, 1);
        const char *cause = chosen[i]->open ? chosen[i]->open(&channel->probe) : NULL;
        channel->is_open = !cause;
        if (cause && !__atomic_exchange_n(&was_named[i], true, __ATOMIC_RELAXED))
            message("TAU_METRICS: %s is not counted on some threads: %s", chosen[i]->metric->name, cause);
    }
    __atomic_store_n(&own->has_ended, false, __ATOMIC_SEQ_CST);
    if (!own->thread) {
        own->thread = thread;
        shared_lock();
        own->next = all_channels;
        PUBLISH(all_channels, own);
        shared_unlock();
    }
    open_frame(thread, thread->root);
}

static void close_probes(const struct thread_channels *channels) {
    for (uint32_t i = 0; i < chosen_count; i++)
        if (channels->of[i].is_open && chosen[i]->close)
            chosen[i]->close(&channels->of[i].probe);
}

static void end_thread(struct thread *thread) {
    if (!own)
        return;
    ledger_each(&ledger, thread, close_totals);
    __atomic_store_n(&own->has_ended, true, __ATOMIC_SEQ_CST);
    while (__atomic_load_n(&snapshots_reading, __ATOMIC_SEQ_CST) > 0)
        sched_yield();
    close_probes(own);
    own = NULL;
}

/* The probes that the child inherited go on measuring the parent's threads. */
static void forget_parent(void) {
    for (const struct thread_channels *channels = all_channels; channels; channels = channels->next)
        if (!channels->has_ended)
            close_probes(channels);
    all_channels = NULL;
    snapshots_reading = 0;
}

static bool add_note(struct profile *profile, uint32_t index, const char *trouble, uint64_t threads) {
    char buffer[256];
    struct output text = output_to_string(buffer, sizeof buffer);
    put_format(&text, "threads whose %s %s", chosen[index]->metric->name, trouble);
    return profile_add_note(profile, output_string(&text), threads);
}

/* Sets `now`, by thread number, to where a meter stands. False when memory has run out. */
static bool read_all_threads(struct snapshot *snapshot, uint32_t index, uint64_t *now) {
    uint64_t with_gaps = 0, partial = 0;
    __atomic_fetch_add(&snapshots_reading, 1, __ATOMIC_SEQ_CST);
    for (const struct thread_channels *channels = ACQUIRE(all_channels); channels;
         channels = channels->next) {
        const struct channel *channel = &channels->of[index];
        if (!snapshot_thread(snapshot, channels->thread))
            continue;
        const struct reading reading = __atomic_load_n(&channels->has_ended, __ATOMIC_SEQ_CST)
                                           ? (struct reading){0}
                                           : read_probe(channel, channels->thread == this_thread);
        now[channels->thread->number] = (uint64_t)level_at(channel, reading);
        with_gaps += LOAD(channel->has_gap) || reading.value == UNAVAILABLE;
        partial += LOAD(channel->is_partial) || reading.is_partial;
    }
    __atomic_fetch_sub(&snapshots_reading, 1, __ATOMIC_SEQ_CST);
    return add_note(snapshot->profile, index,
                    "is incomplete: its counter could not be opened or read, or the program closed it",
                    with_gaps) &&
           add_note(snapshot->profile, index,
                    "is too low: its counter ran only part of the time; ask for fewer at once", partial);
}

static bool add_column(struct snapshot *snapshot, uint32_t index, const uint64_t *now) {
    struct profile *profile = snapshot->profile;
    struct metric_value *column = profile_add_metric(profile, chosen[index]->metric);
    if (!column)
        return false;
    for (struct ledger_cursor at = {&ledger, snapshot}; ledger_next(&at);) {
        const int64_t total = LOAD(((const struct totals *)at.record)->of[index]);
        column[at.node].total = (uint64_t)MAX(total < 0 ? total + (int64_t)now[at.thread->number] : total, 0);
        if (chosen[index]->metric->unit == UNIT_NANOSECONDS) /* it is read outside the wall clock */
            column[at.node].total = MIN(column[at.node].total, node_total(profile, WALL_TIME, at.node));
    }
    return snapshot_cover_children(profile, (uint32_t)profile->metrics.count - 1);
}

static bool has_counts_and_openmp_threads(void) {
    bool has_counts = false;
    for (uint32_t i = 0; i < chosen_count; i++)
        has_counts |= chosen[i]->metric->over_threads == COMBINE_SUM;
    return has_counts && openmp_runtime_exists() &&
           proc_stat_field("/proc/self/stat", STAT_THREADS, NULL) > 1;
}

static bool add_metrics(struct snapshot *snapshot) {
    bool fits =
        profile_add_note(snapshot->profile,
                         "ranks with OpenMP threads, which count only for regions that they start "
                         "themselves: a phase around a parallel loop has the initial thread's counts alone",
                         has_counts_and_openmp_threads());
    for (uint32_t i = 0; fits && i < chosen_count; i++) {
        figure_vec now = {0};
        fits = VEC_RESIZE(now, snapshot->thread_count) && read_all_threads(snapshot, i, now.items) &&
               add_column(snapshot, i, now.items);
        VEC_FREE(now);
    }
    return fits;
}

static bool is_wall_time(struct text metric) {
    static const char *const names[] = {"TIME", "GET_TIME_OF_DAY", "CLOCK_GET_TIME", "LINUX_TIMERS",
                                        "P_WALL_CLOCK_TIME"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (text_is_any_case(metric, names[i]))
            return true;
    return false;
}

/* Tries the meter once, so that one which cannot work here gets no column. */
static void choose(const struct meter *meter) {
    struct probe trial = {meter};
    const char *cause = meter->open ? meter->open(&trial) : NULL;
    if (cause) {
        message("TAU_METRICS: dropping %s: %s", meter->metric->name, cause);
        return;
    }
    if (meter->close)
        meter->close(&trial);
    chosen[chosen_count++] = meter;
}

static void choose_by_name(struct text name) {
    char buffer[512];
    struct output known = output_to_string(buffer, sizeof buffer);
    FOR_EACH_REGISTERED (collector, collector) {
        for (size_t i = 0; i < (*collector)->count; i++) {
            const struct meter *meter = &(*collector)->meters[i];
            if (text_is_any_case(name, meter->metric->name)) {
                choose(meter);
                return;
            }
            put_format(&known, ", %s", meter->metric->name);
        }
    }
    message("TAU_METRICS: dropping the unknown metric %.*s; there are TIME%s", (int)name.length, name.start,
            output_string(&known));
}

static struct text take_name(struct text *list) {
    return text_trim(text_split(list, ":,"), " \t\r\n");
}

static bool is_listed(struct text name, struct text list) {
    while (list.length > 0) {
        const struct text other = take_name(&list);
        if (other.length == name.length && strncasecmp(other.start, name.start, name.length) == 0)
            return true;
    }
    return false;
}

static void read_setting(void) {
    const struct text all = text_of(setting_text("TAU_METRICS"));
    for (struct text rest = all; rest.length > 0 && chosen_count < MAX_METRICS;) {
        const struct text earlier = {all.start, all.length - rest.length};
        const struct text name = take_name(&rest);
        if (name.length > 0 && !is_wall_time(name) && !is_listed(name, earlier))
            choose_by_name(name);
    }
    ledger.tail_size = chosen_count * sizeof(int64_t);
    static struct observer observer = {open_frame, close_frame};
    if (chosen_count > 0)
        stack_observe(&observer);
}

const struct feature metrics_feature = {
    .start = read_setting,
    .after_fork = forget_parent,
    .thread_start = start_thread,
    .thread_end = end_thread,
    .snapshot = add_metrics,
    .losses = {&ledger.refused},
};
