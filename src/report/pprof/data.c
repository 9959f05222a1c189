#include "report/pprof/data.h"

#include "profile/tau/rows.h"

#include <math.h>
#include <stdlib.h>

int name_order(const struct name *ours, const struct name *theirs) {
    const int order = memcmp(ours->text, theirs->text, MIN(ours->length, theirs->length));
    return order != 0 ? order : ORDER(ours->length, theirs->length);
}

static double sum_of(double ours, double theirs) {
    return ours + theirs;
}

static void combine(struct tau_figures *into, const struct tau_figures *other,
                    double (*with)(double, double)) {
    *into = (struct tau_figures){with(into->calls, other->calls), with(into->child_calls, other->child_calls),
                                 with(into->self, other->self), with(into->total, other->total),
                                 with(into->deviation, other->deviation)};
}

void pprof_add_figures(struct tau_figures *sum, const struct tau_figures *figures) {
    combine(sum, figures, sum_of);
}

static bool has_two_blanks(struct text name) {
    const char *const end = name.start + name.length;
    for (const char *at = name.start; (at = memchr(at, ' ', (size_t)(end - at))) && ++at < end;)
        if (*at == ' ')
            return true;
    return false;
}

/* Drops source locations, and all but the first blank of each run that does not start the name. */
static struct text shortened(struct pprof_data *data, struct text name) {
    const bool has_brace = memchr(name.start, '{', name.length) != NULL;
    if (!has_brace && !has_two_blanks(name))
        return name;
    VEC_RESIZE(data->scratch, MAX(data->scratch.count, name.length + 1));
    char *const start = data->scratch.items, *end = start;
    bool drops_locations = !data->options->keeps_locations && has_brace && !text_find(name, "Loop:");
    bool has_begun = false;
    for (size_t at = 0; at < name.length; at++) {
        const char character = name.start[at];
        if (drops_locations && character == '[' && text_begins(text_from(name, name.start + at), "[{")) {
            const char *closing = text_find(text_from(name, name.start + at), "}]");
            drops_locations = closing != NULL;
            if (closing) {
                at = (size_t)(closing + 1 - name.start);
                continue;
            }
        }
        if (character != ' ' || !has_begun || end[-1] != ' ')
            *end++ = character;
        has_begun |= character != ' ';
    }
    return text_between(start, end);
}

/* The entry's row is `next_row` if the current file has not had the name yet. */
static struct pprof_entry *enter(struct pprof_data *data, struct pprof_catalog *catalog, struct text text,
                                 size_t next_row) {
    const struct name *name = names_intern(&catalog->table, shortened(data, text));
    if (name->id == catalog->entries.count)
        VEC_PUSH(catalog->entries, {name});
    struct pprof_entry *entry = &catalog->entries.items[name->id];
    if (entry->stamp != data->stamp) {
        entry->stamp = data->stamp;
        entry->row = (uint32_t)next_row;
    }
    return entry;
}

static void add_timer(struct pprof_data *data, const struct tau_timer *timer) {
    struct pprof_entry *entry = enter(data, &data->timer_names, timer->name, data->timers.count);
    if (data->options->is_dump && !entry->groups && timer->has_groups)
        entry->groups = names_intern(&data->groups, timer->groups);
    entry->is_estimated |= timer->has_groups && memmem(timer->groups.start, timer->groups.length,
                                                       TAU_ESTIMATED_GROUP, strlen(TAU_ESTIMATED_GROUP));
    if (entry->row == data->timers.count)
        VEC_PUSH(data->timers, {entry->name});
    pprof_add_figures(&data->timers.items[entry->row].figures, &timer->figures);
}

static void add_event(struct pprof_data *data, const struct tau_event *event) {
    const struct pprof_entry *entry = enter(data, &data->event_names, event->name, data->events.count);
    if (entry->row == data->events.count)
        VEC_PUSH(data->events, {entry->name, {.max = event->max, .min = event->min}});
    struct tau_event *sum = &data->events.items[entry->row].values;
    if (event->count == 0)
        return;
    sum->max = sum->count > 0 ? fmax(sum->max, event->max) : event->max;
    sum->min = sum->count > 0 ? fmin(sum->min, event->min) : event->min;
    sum->mean = (sum->mean * sum->count + event->mean * event->count) / (sum->count + event->count);
    sum->count += event->count;
    sum->sum_of_squares += event->sum_of_squares;
}

bool pprof_read(struct pprof_data *data, struct tau_parser *parser) {
    data->stamp++;
    data->timers.count = data->events.count = 0;
    for (struct tau_timer timer; tau_next_timer(parser, &timer);)
        add_timer(data, &timer);
    for (struct tau_event event; tau_next_event(parser, &event);)
        add_event(data, &event);
    data->has_event_part = parser->has_event_part;
    data->base = 0;
    for (size_t i = 0; i < data->timers.count; i++)
        data->base = MAX(data->base, data->timers.items[i].figures.total);
    return !parser->has_failed;
}

static void add_to_extremes(struct pprof_extremes *extremes, const struct tau_figures *figures) {
    if (extremes->files++ == 0)
        extremes->least = extremes->most = *figures;
    combine(&extremes->least, figures, fmin);
    combine(&extremes->most, figures, fmax);
}

void pprof_add_to_sums(struct pprof_data *data) {
    VEC_RESIZE(data->sums, data->timer_names.entries.count);
    VEC_RESIZE(data->extremes, data->options->with_extremes ? data->sums.count : 0);
    for (size_t i = 0; i < data->timers.count; i++) {
        const struct pprof_row *row = &data->timers.items[i];
        data->sums.items[row->name->id].name = row->name;
        pprof_add_figures(&data->sums.items[row->name->id].figures, &row->figures);
        if (data->options->with_extremes)
            add_to_extremes(&data->extremes.items[row->name->id], &row->figures);
    }
    data->base_sum += data->base;
    data->least_base = data->files++ == 0 ? data->base : MIN(data->least_base, data->base);
    data->most_base = MAX(data->most_base, data->base);
}

/* A file without the name counts as zero. */
static struct tau_figures extreme_of(const struct pprof_data *data, size_t id, bool is_least) {
    const struct pprof_extremes *extremes = &data->extremes.items[id];
    struct tau_figures figures = is_least ? extremes->least : extremes->most;
    if (extremes->files < data->files)
        combine(&figures, &(struct tau_figures){0}, is_least ? fmin : fmax);
    return figures;
}

void pprof_summarize(struct pprof_data *data, enum pprof_summary summary) {
    data->timers.count = 0;
    for (size_t id = 0; id < data->sums.count; id++) {
        struct pprof_row row = data->sums.items[id];
        if (summary != PPROF_TOTAL)
            row.figures = extreme_of(data, id, summary == PPROF_MIN);
        if (row.name)
            VEC_PUSH(data->timers, row);
    }
    data->base = summary == PPROF_TOTAL ? data->base_sum
                 : summary == PPROF_MIN ? data->least_base
                                        : data->most_base;
}

static double quotient_of(double ours, double theirs) {
    return ours / theirs;
}

void pprof_average(struct pprof_data *data) {
    const double files = data->files;
    for (size_t i = 0; i < data->timers.count; i++)
        combine(&data->timers.items[i].figures, &(struct tau_figures){files, files, files, files, files},
                quotient_of);
    data->base = data->base_sum / files;
}

static int by_name(const void *a, const void *b) {
    return name_order(*(const struct name *const *)a, *(const struct name *const *)b);
}

static double key_of(const struct tau_figures *figures, enum pprof_order order) {
    const double keys[] = {
        [PPROF_BY_TOTAL] = figures->total,
        [PPROF_BY_SELF] = figures->self,
        [PPROF_BY_CALLS] = figures->calls,
        [PPROF_BY_CHILD_CALLS] = figures->child_calls,
        [PPROF_BY_SELF_PER_CALL] = figures->calls > 0 ? figures->self / figures->calls : -INFINITY,
        [PPROF_BY_TOTAL_PER_CALL] = figures->calls > 0 ? figures->total / figures->calls : -INFINITY,
        [PPROF_BY_DEVIATION] = figures->deviation,
    };
    return keys[order];
}

static int by_key(const void *a, const void *b, void *keeps_ties) {
    const struct pprof_row *ours = a, *theirs = b;
    if (ours->key != theirs->key)
        return ORDER(ours->key, theirs->key);
    return *(bool *)keeps_ties ? ORDER(ours->former_place, theirs->former_place)
                               : name_order(ours->name, theirs->name);
}

void pprof_sort(struct pprof_data *data, enum pprof_order order, bool keeps_ties) {
    for (uint32_t i = 0; i < data->timers.count; i++) {
        struct pprof_row *row = &data->timers.items[i];
        row->key = key_of(&row->figures, order) * (data->options->is_ascending ? 1 : -1);
        row->former_place = i;
    }
    if (data->timers.count > 0)
        qsort_r(data->timers.items, data->timers.count, sizeof *data->timers.items, by_key, &keeps_ties);
}

void pprof_order_names(struct pprof_catalog *catalog) {
    for (size_t i = 0; i < catalog->entries.count; i++)
        VEC_PUSH(catalog->ordered, catalog->entries.items[i].name);
    if (catalog->ordered.count > 0)
        qsort(catalog->ordered.items, catalog->ordered.count, VEC_ITEM_SIZE(catalog->ordered), by_name);
    for (uint32_t i = 0; i < catalog->ordered.count; i++)
        catalog->entries.items[catalog->ordered.items[i]->id].position = i;
}

static void free_catalog(struct pprof_catalog *catalog) {
    names_free(&catalog->table);
    VEC_FREE(catalog->entries);
    VEC_FREE(catalog->ordered);
}

void pprof_free(struct pprof_data *data) {
    free_catalog(&data->timer_names);
    free_catalog(&data->event_names);
    names_free(&data->groups);
    VEC_FREE(data->scratch);
    VEC_FREE(data->timers);
    VEC_FREE(data->events);
    VEC_FREE(data->sums);
    VEC_FREE(data->extremes);
}
