/* What a running program asks through TAU's macros. Figures come from a snapshot, so they are those that the
 * files would have.
 *
 * A writer job may neither allocate from the heap nor take the shared lock. So each query prepares what it is
 * after, lets a job fill that in, and only then makes the caller's arrays. */
#include "phase_tau.h"

#include "base/float_state.h"
#include "base/pages.h"
#include "profile/tau/text.h"
#include "runtime/api/tau_names.h"
#include "runtime/core/entry.h"
#include "runtime/features/events/events.h"
#include "runtime/process/dumps.h"
#include "runtime/process/store.h"

#include <errno.h>
#include <stdlib.h>

enum { MAX_COUNTERS = 25 }; /* as TAU_MAX_COUNTERS */

/* Texts of a snapshot that the program was given, and so must last. Only writer jobs add to it. */
static struct names lasting_texts;
/* The first job that needs them fills these; a run's metrics never change. */
static const char *counters[MAX_COUNTERS] = {"TIME"};
static uint32_t counter_count;

/* Texts without repeats, numbered in the order of their coming. */
struct listing {
    struct names seen;
    VEC(const char *) texts;
};

struct timer_figures {
    uint64_t calls, child_calls;
    double exclusive[MAX_COUNTERS], inclusive[MAX_COUNTERS];
};

struct query {
    struct thread *thread; /* NULL while the library is off: all figures are 0 then */
    struct listing listing;
    struct map wanted; /* from the id of a timer's name to its number in the listing, plus 1 */
    VEC(struct timer_figures) timers;
    VEC(struct statistics) events;
    uint32_t counter;
    int saved_errno;
};

static struct query begin_query(void) {
    const int saved_errno = errno;
    return (struct query){thread_enter(), .saved_errno = saved_errno};
}

static void run_job(struct query *query, writer_job *job) {
    if (query->thread)
        dumps_run(query->thread, job, &query);
}

static struct query *query_of(const void *context) {
    return *(struct query *const *)context;
}

static void end_query(struct query *query) {
    names_free(&query->listing.seen);
    VEC_FREE(query->listing.texts);
    map_free(&query->wanted);
    VEC_FREE(query->timers);
    VEC_FREE(query->events);
    if (query->thread)
        thread_leave();
    errno = query->saved_errno;
}

static void list_text(struct listing *listing, const char *text) {
    const struct name *name = text ? names_intern(&listing->seen, text_of(text)) : NULL;
    if (name && name->id == listing->texts.count)
        VEC_PUSH(listing->texts, text);
}

/* NONE if it is not listed. */
static uint32_t number_in(const struct listing *listing, struct text text) {
    const struct name *name = names_find(&listing->seen, text.start, text.length);
    return name && name->id < listing->texts.count ? name->id : NONE;
}

static size_t list_request(struct query *query, const char *const *names, int count) {
    const size_t length = names && count > 0 ? (size_t)count : 0;
    for (size_t i = 0; i < length; i++)
        list_text(&query->listing, names[i]);
    return length;
}

/* Never of size 0, for which malloc may give NULL. */
static void *new_array(size_t count, size_t size) {
    return calloc(MAX(count, 1), size);
}

static void hand_over_listing(struct query *query, const char ***names, int *count) {
    const size_t length = query->listing.texts.count;
    *names = new_array(length, sizeof **names);
    *count = *names ? (int)length : 0;
    for (int i = 0; i < *count; i++)
        (*names)[i] = query->listing.texts.items[i];
    end_query(query);
}

/* TAU's arrays of counts are of int. */
static int narrowed(uint64_t count) {
    return (int)MIN(count, INT32_MAX);
}

static uint32_t own_number(const struct snapshot *snapshot, const struct query *query) {
    return snapshot->numbers[query->thread->number];
}

/* In a writer job. NULL when memory has run out. */
static const char *make_lasting(struct text text) {
    const struct name *name = names_intern(&lasting_texts, text);
    return name ? name->text : NULL;
}

/* Timers */

static bool is_timer(uint32_t id) {
    return id == ROOT_ID || (id != OTHER_NAMES_ID &&
                             (region_flags(id) & (REGION_DEFINED | REGION_EXCLUDED)) == REGION_DEFINED);
}

static void list_timers(struct query *query) {
    for (uint32_t id = 0, count = query->thread ? shelf_count(&catalog_entries) : 0; id < count; id++)
        if (is_timer(id))
            list_text(&query->listing, tau_names_parts(tau_names_shown(id)).name);
}

/* A timer goes by its name, with or without its type. */
static void find_listed_timers(struct query *query) {
    for (uint32_t id = 0, count = query->thread ? shelf_count(&catalog_entries) : 0; id < count; id++) {
        if (!is_timer(id))
            continue;
        const uint32_t shown = tau_names_shown(id);
        uint32_t number = number_in(&query->listing, name_text(catalog_name(shown)));
        if (number == NONE)
            number = number_in(&query->listing, text_of(tau_names_parts(shown).name));
        if (number != NONE)
            map_put(&query->wanted, shown, number + 1);
    }
}

static void note_counters(const struct snapshot *snapshot, const void *context) {
    if (counter_count > 0)
        return;
    pages_close_reserve();
    uint32_t count = 1;
    for (; count <= snapshot->profile->metrics.count && count < MAX_COUNTERS; count++)
        if (!(counters[count] = make_lasting(text_of(tau_metric_name(snapshot->profile, count - 1)))))
            break;
    PUBLISH(counter_count, count);
}

static void add_row(struct tau_rows *rows, const struct tau_row *row, void *context) {
    struct query *query = context;
    const uint64_t link = map_get(&query->wanted, rows->profile->nodes.items[row->node].name);
    if (link == 0)
        return;
    struct timer_figures *figures = &query->timers.items[link - 1];
    const double unit = tau_rows_are_times(rows) ? 1000 : 1;
    figures->exclusive[query->counter] += (double)row->self / unit;
    figures->inclusive[query->counter] += (double)row->total / unit;
    figures->calls += query->counter == 0 ? row->calls : 0;
    figures->child_calls += query->counter == 0 ? row->child_calls : 0;
}

static void read_timers(const struct snapshot *snapshot, const void *context) {
    struct query *query = query_of(context);
    note_counters(snapshot, NULL);
    struct tau_rows rows = {0};
    for (query->counter = 0; query->counter < counter_count; query->counter++)
        if (tau_rows_prepare(&rows, snapshot->profile, (struct tau_layout){TAU_PATHS_NONE},
                             query->counter == 0 ? WALL_TIME : query->counter - 1))
            tau_rows_each(&rows, own_number(snapshot, query), add_row, query);
    tau_rows_free(&rows);
}

static void give_counters(const char ***names, int *count) {
    *names = counters;
    *count = (int)MAX(ACQUIRE(counter_count), 1);
}

void phase_tau_timer_names(const char ***names, int *count) {
    struct query query = begin_query();
    list_timers(&query);
    hand_over_listing(&query, names, count);
}

void phase_tau_counter_names(const char ***names, int *count) {
    struct query query = begin_query();
    if (ACQUIRE(counter_count) == 0)
        run_job(&query, note_counters);
    give_counters(names, count);
    end_query(&query);
}

void phase_tau_read_counters(const char ***names, int *count) {
    *names = counters;
    *count = 1;
}

static double *copy_of_row(const double *row, int count) {
    double *copy = new_array((size_t)count, sizeof *copy);
    return copy ? memcpy(copy, row, (size_t)count * sizeof *copy) : NULL;
}

void phase_tau_timer_values(const char *const *names, int count, double ***exclusive, double ***inclusive,
                            int **calls, int **child_calls, const char ***counter_names,
                            int *counters_given) {
    static const struct timer_figures unknown;
    struct query query = begin_query();
    const size_t length = list_request(&query, names, count);
    find_listed_timers(&query);
    if (VEC_RESIZE(query.timers, query.listing.texts.count))
        run_job(&query, read_timers);
    give_counters(counter_names, counters_given);
    *exclusive = new_array(length, sizeof **exclusive);
    *inclusive = new_array(length, sizeof **inclusive);
    *calls = new_array(length, sizeof **calls);
    *child_calls = new_array(length, sizeof **child_calls);
    for (size_t i = 0; *exclusive && *inclusive && *calls && *child_calls && i < length; i++) {
        const uint32_t number = number_in(&query.listing, text_of(names[i]));
        const struct timer_figures *figures =
            number < query.timers.count ? &query.timers.items[number] : &unknown;
        (*exclusive)[i] = copy_of_row(figures->exclusive, *counters_given);
        (*inclusive)[i] = copy_of_row(figures->inclusive, *counters_given);
        (*calls)[i] = narrowed(figures->calls);
        (*child_calls)[i] = narrowed(figures->child_calls);
    }
    end_query(&query);
}

/* Events */

static void list_events(const struct snapshot *snapshot, const void *context) {
    const struct profile *profile = snapshot->profile;
    pages_close_reserve(); /* the listing outlives the job */
    for (size_t i = 0; i < profile->events.count; i++)
        list_text(&query_of(context)->listing,
                  make_lasting(profile_text(profile, profile->events.items[i].name)));
}

static void read_events(const struct snapshot *snapshot, const void *context) {
    struct query *query = query_of(context);
    const struct profile *profile = snapshot->profile;
    for (size_t i = 0; i < profile->events.count; i++) {
        const struct event *event = &profile->events.items[i];
        const uint32_t number = number_in(&query->listing, profile_text(profile, event->name));
        if (number != NONE && profile_thread_of(profile, event->node) == own_number(snapshot, query))
            statistics_merge(&query->events.items[number], &event->values);
    }
}

void phase_tau_event_names(const char ***names, int *count) {
    struct query query = begin_query();
    for (uint32_t i = 0; events_declared(i) != NONE; i++)
        list_text(&query.listing, catalog_name(events_declared(i))->text);
    run_job(&query, list_events);
    hand_over_listing(&query, names, count);
}

void phase_tau_event_values(const char *const *names, int count, int **counts, double **maxima,
                            double **minima, double **means, double **squares) {
    struct query query = begin_query();
    const size_t length = list_request(&query, names, count);
    if (VEC_RESIZE(query.events, query.listing.texts.count))
        run_job(&query, read_events);
    *counts = new_array(length, sizeof **counts);
    *maxima = new_array(length, sizeof **maxima);
    *minima = new_array(length, sizeof **minima);
    *means = new_array(length, sizeof **means);
    *squares = new_array(length, sizeof **squares);
    const float_state host = float_enter();
    for (size_t i = 0; *counts && *maxima && *minima && *means && *squares && i < length; i++) {
        const uint32_t number = number_in(&query.listing, text_of(names[i]));
        if (number >= query.events.count || query.events.items[number].count == 0)
            continue;
        const struct statistics *values = &query.events.items[number];
        (*counts)[i] = narrowed(values->count);
        (*maxima)[i] = values->max;
        (*minima)[i] = values->min;
        (*means)[i] = statistics_mean(values);
        (*squares)[i] = values->sum_of_squares;
    }
    float_leave(host);
    end_query(&query);
}

/* Dumps */

static int put_names(struct output *output, const void *context) {
    const struct listing *listing = context;
    put_format(output, "number of functions %zu\n", listing->texts.count);
    for (size_t i = 0; i < listing->texts.count; i++) {
        put_printable(output, text_of(listing->texts.items[i]));
        put_char(output, '\n');
    }
    return 0;
}

static void write_names(const struct snapshot *snapshot, const void *context) {
    const struct query *query = query_of(context);
    store_file(snapshot->profile, text_of("dump_functionnames_n,c,t"), own_number(snapshot, query), put_names,
               &query->listing);
}

void phase_tau_dump_names(void) {
    struct query query = begin_query();
    list_timers(&query);
    run_job(&query, write_names);
    end_query(&query);
}

static bool is_wanted(uint32_t name, const void *wanted) {
    return map_get(wanted, name) != 0;
}

void phase_tau_dump_values(const char *const *names, int count, int is_dated) {
    struct query query = begin_query();
    list_request(&query, names, count);
    find_listed_timers(&query);
    SCOPED_MAP struct map wanted = query.wanted;
    query.wanted = (struct map){0};
    end_query(&query);
    dumps_some_rows(&(struct tau_row_filter){is_wanted, &wanted}, is_dated != 0);
}
