#include "runtime/process/dumps.h"

#include "base/calendar.h"
#include "base/pages.h"
#include "runtime/core/entry.h"
#include "runtime/core/feature.h"
#include "runtime/core/stack.h"
#include "runtime/core/timing.h"
#include "runtime/process/store.h"
#include "runtime/process/writer.h"

#include <unistd.h>

struct request {
    const struct thread *thread; /* NULL for all */
    struct text text;
    const struct tau_row_filter *filter;
};

/* By thread number, what its file has defined so far. Only writer jobs use them. */
static VEC(struct tau_snapshot_ids) snapshot_ids;

void dumps_run(struct thread *thread, writer_job *job, const void *context) {
    const int64_t before = clock_ticks();
    writer_run(ENDING_RUNNING, 0, false, job, context);
    ADD(thread->overhead_ticks, clock_ticks() - before);
}

static void write_dump(const struct snapshot *snapshot, const void *context) {
    const struct request *request = context;
    if (request->filter)
        snapshot->profile->process.tau_path_depth = 1;
    store_dump(snapshot->profile, request->text,
               request->thread ? snapshot->numbers[request->thread->number] : NONE, request->filter);
}

static int dump(struct text prefix, bool of_all_threads, const struct tau_row_filter *filter,
                const void *site) {
    struct thread *thread = thread_enter_with(prefix, site);
    if (!thread)
        return 0;
    prefix = catalog_clean(prefix);
    dumps_run(thread, write_dump,
              &(struct request){of_all_threads ? NULL : thread, prefix.length > 0 ? prefix : text_of("dump"),
                                filter});
    return thread_leave();
}

int dumps_some_rows(const struct tau_row_filter *filter, bool is_dated) {
    if (!is_dated)
        return dump(text_of("dump"), false, filter, NULL);
    const struct date date = date_of((uint64_t)clock_ns(CLOCK_REALTIME) / NS_PER_SECOND);
    char prefix[64];
    struct output text = output_to_string(prefix, sizeof prefix);
    put_format(&text, "dump__%.*s-%.*s-%02u-%02u:%02u:%02u-%u__", 3,
               &"SunMonTueWedThuFriSat"[(size_t)3 * date.weekday], 3,
               &"JanFebMarAprMayJunJulAugSepOctNovDec"[(size_t)3 * (date.month - 1)], date.day, date.hour,
               date.minute, date.second, date.year);
    return dump(text_of(output_string(&text)), false, filter, NULL);
}

int dumps_thread(void) {
    return dumps_some_rows(NULL, false);
}

int dumps_thread_dated(void) {
    return dumps_some_rows(NULL, true);
}

int dumps_all_threads(struct text prefix, const void *site) {
    return dump(prefix, true, NULL, site);
}

static void write_tau_snapshot(const struct snapshot *snapshot, const void *context) {
    const struct request *request = context;
    /* The ids outlive this job, so they must not come from the writer's reserve. */
    pages_close_reserve();
    const uint32_t number = snapshot->numbers[request->thread->number];
    if (number < snapshot_ids.count || VEC_RESIZE(snapshot_ids, number + 1))
        store_tau_snapshot(snapshot->profile, number, request->text, &snapshot_ids.items[number]);
}

int dumps_tau_snapshot(struct text label, const int64_t *number, const void *site) {
    struct thread *thread = thread_enter_with(label, site);
    if (!thread)
        return 0;
    char buffer[1024];
    struct output text = output_to_string(buffer, sizeof buffer);
    label = catalog_clean(label);
    put_bytes(&text, label.start, MIN(label.length, sizeof buffer - sizeof " -9223372036854775808"));
    if (number)
        put_format(&text, " %ld", *number);
    const uint32_t timer = catalog_define(catalog_intern(text_of("TAU_PROFILE_SNAPSHOT()"))->id,
                                          &(struct region_traits){text_of("TAU_IO"), 0x10, REGION_MASKED});
    timing_start(thread, timer, KEY_TIMER, site);
    dumps_run(thread, write_tau_snapshot, &(struct request){thread, {buffer, text.length}});
    timing_stop(thread, timer, site, 0);
    return thread_leave();
}

int dumps_purge(void) {
    struct thread *thread = thread_enter();
    if (!thread)
        return 0;
    stack_purge(thread);
    NOTIFY_FEATURES(purge, (thread));
    return thread_leave();
}

/* `thread` is NONE for the sum over all. */
static void print_events(struct output *output, const struct profile *profile, uint32_t thread) {
    struct map row_of_name = {0};
    VEC(struct event) rows = {0};
    for (size_t i = 0; i < profile->events.count; i++) {
        const struct event *event = &profile->events.items[i];
        if (thread != NONE && profile_thread_of(profile, event->node) != thread)
            continue;
        const uint32_t row = map_number(&row_of_name, event->name, rows.count);
        if (row == NONE || (row == rows.count && !VEC_PUSH(rows, {.name = event->name})))
            break;
        statistics_merge(&rows.items[row].values, &event->values);
    }
    for (size_t i = 0; i < rows.count; i++) {
        const struct statistics *values = &rows.items[i].values;
        put_format(output, thread == NONE ? "all threads: " : "thread %u: ", thread);
        put_printable(output, profile_text(profile, rows.items[i].name));
        put_format(output, ": count %lu", values->count);
        const char *const labels[] = {", sum ", ", min ", ", max "};
        const double figures[] = {values->sum, values->min, values->max};
        for (size_t j = 0; j < COUNT_OF(figures); j++) {
            put_string(output, labels[j]);
            put_real(output, figures[j], 15);
        }
        put_char(output, '\n');
    }
    map_free(&row_of_name);
    VEC_FREE(rows);
}

static void write_events(const struct snapshot *snapshot, const void *by_thread) {
    char buffer[4096];
    struct output output = output_to_descriptor(STDOUT_FILENO, buffer, sizeof buffer);
    for (uint32_t thread = 0; *(const bool *)by_thread && thread < snapshot->profile->threads.count; thread++)
        print_events(&output, snapshot->profile, thread);
    print_events(&output, snapshot->profile, NONE);
    output_flush(&output);
}

int dumps_print_events(bool by_thread) {
    struct thread *thread = thread_enter();
    if (!thread)
        return 0;
    dumps_run(thread, write_events, &by_thread);
    return thread_leave();
}

static void forget_ids(void) {
    snapshot_ids.raw = (struct vec){0};
}

/* A purge acts on one thread, and a report sets the others' times against the initial thread's. */
static bool note_partial_purge(struct snapshot *snapshot) {
    const int64_t purged_at = LOAD(threads_at(snapshot->first_thread)->purged_at);
    uint64_t count = 0;
    for (uint32_t i = 0; purged_at != 0 && i < snapshot->thread_count; i++) {
        const struct thread *thread = threads_at(i);
        count += LOAD(thread->purged_at) == 0 && thread->began < purged_at;
    }
    return profile_add_note(snapshot->profile,
                            "threads that keep their figures from before the initial thread's purge, so that "
                            "shares may pass 100%; purge on every thread, inside a parallel region",
                            count);
}

const struct feature dumps_feature = {.after_fork = forget_ids, .snapshot = note_partial_purge};
