#include "analysis/code/sampled.h"

#include "analysis/code/activities.h"
#include "analysis/code/frames.h"
#include "analysis/sums.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { LEAST_PERCENT_FOR_A_HINT = 2 };

static void index_by_node(struct sampled *sampled) {
    const struct run *run = sampled->run;
    VEC_RESIZE(sampled->by_node, run->code.samples.count);
    VEC_RESIZE(sampled->node_starts, run->nodes.count + 1);
    uint32_t *starts = sampled->node_starts.items;
    for (size_t i = 0; i < run->code.samples.count; i++)
        starts[run->code.samples.items[i].node]++;
    for (size_t node = 1; node <= run->nodes.count; node++)
        starts[node] += starts[node - 1];
    for (uint32_t i = 0; i < run->code.samples.count; i++)
        sampled->by_node.items[--starts[run->code.samples.items[i].node]] = i;
}

/* Every program has a little code without lines, so only what matters gets a hint. A library that is named at
 * the user's line needs none. */
static void choose_hints(struct sampled *sampled) {
    const struct run_code *code = &sampled->run->code;
    struct sums ns_by_hint = {0};
    for (size_t i = 0; i < code->samples.count; i++) {
        const struct sampled_row *routine = &sampled->charged.items[i].routine;
        const uintptr_t hint = (uintptr_t)places_find(&sampled->places, code->samples.items[i].place)->hint;
        const bool is_named = routine->routine && (routine->is_in_library || routine->needs_no_library);
        if (!is_named || !sampled->charged.items[i].line.file)
            sums_add(&ns_by_hint, hint, code->samples.items[i].cpu_ns);
    }
    for (size_t i = 0; i < sampled->places.hints.count; i++) {
        const char *hint = sampled->places.hints.items[i];
        if (percent_of((double)sums_at(&ns_by_hint, (uintptr_t)hint), (double)sampled->cpu_ns) >=
            LEAST_PERCENT_FOR_A_HINT)
            VEC_PUSH(sampled->hints, hint);
    }
    sums_free(&ns_by_hint);
}

/* A system library with a debug package has lines, but of files that nobody here can read or change. */
static void drop_foreign_lines(struct sampled *sampled) {
    for (size_t i = 0; i < sampled->places.all.count; i++) {
        struct source_place *source = &sampled->places.all.items[i];
        const struct run *run = sampled->run;
        if (source->file &&
            is_system_library(run_text(run, run->modules.items[source->place.module].path).start) &&
            access(source->file, R_OK) != 0) {
            source->file = NULL;
            source->line = 0;
        }
    }
}

static const char *last_part_of(const char *routine) {
    for (const char *part; !strchr(routine, '(') && (part = strstr(routine, "::"));)
        routine = part + strlen("::");
    return routine;
}

static void choose_labels(struct sampled *sampled) {
    enum { SHARED = 1 };
    struct places *places = &sampled->places;
    for (size_t i = 0; i < places->all.count; i++) {
        for (struct source_place *link = &places->all.items[i]; link && link->routine;
             link = link->inlined_at) {
            link->label = places_keep(places, text_of(last_part_of(link->routine)));
            const uint64_t owner = map_get(&sampled->owner_of_label, (uintptr_t)link->label),
                           own = (uintptr_t)link->routine;
            map_put(&sampled->owner_of_label, (uintptr_t)link->label,
                    owner == 0 || owner == own ? own : SHARED);
        }
    }
    for (size_t i = 0; i < places->all.count; i++)
        for (struct source_place *link = &places->all.items[i]; link; link = link->inlined_at)
            link->label = link->routine ? sampled_label_of_routine(sampled, link->routine) : NULL;
}

const char *sampled_label_of_routine(struct sampled *sampled, const char *routine) {
    const char *label = places_keep(&sampled->places, text_of(last_part_of(routine)));
    const uint64_t owner = map_get(&sampled->owner_of_label, (uintptr_t)label);
    return owner == 0 || owner == (uintptr_t)routine ? label : routine;
}

static void sort_modules(struct sampled *sampled) {
    const struct run *run = sampled->run;
    for (uint32_t i = 0; i < run->modules.count; i++)
        if (!map_get(&sampled->is_program, i) &&
            is_runtime_library(run_text(run, run->modules.items[i].path).start))
            map_put(&sampled->is_runtime, i, true);
    for (size_t i = 0; i < sampled->places.all.count; i++)
        sampled->has_lines |= sampled->places.all.items[i].file &&
                              map_get(&sampled->is_program, sampled->places.all.items[i].place.module);
}

static void charge_samples(struct sampled *sampled) {
    const struct run_code *code = &sampled->run->code;
    struct frame_builder builder = {sampled};
    for (size_t i = 0; i < code->samples.count; i++) {
        frames_read(&builder, &code->samples.items[i], NONE, 0);
        frames_build(&builder, &code->samples.items[i]);
        const sampled_rows frames = builder.frames;
        size_t users = frames.count;
        while (users > 0 && !frames.items[users - 1].file)
            users--;
        struct charged_sample charged = {VEC_LAST(frames), VEC_LAST(frames)};
        if (users > 0 && users < frames.count) {
            charged.line = frames.items[users - 1];
            charged.line.activity = frames.items[users].activity;
        }
        charged.line.activity = charged.line.file ? charged.line.activity : NULL;
        charged.routine =
            (struct sampled_row){charged.routine.routine, charged.routine.label, charged.routine.module,
                                 .is_in_library = charged.routine.is_in_library,
                                 .needs_no_library = charged.routine.needs_no_library};
        VEC_PUSH(sampled->charged, charged);
    }
    frames_free(&builder);
}

void sampled_load(struct sampled *sampled, const struct run *run) {
    *sampled = (struct sampled){.run = run, .places.run = run};
    for (size_t i = 0; i < run->code.samplings.count; i++) {
        sampled->unsampled_ns += run->code.samplings.items[i].unsampled_ns;
        sampled->threads += run->code.samplings.items[i].threads;
        map_put(&sampled->is_program, run->code.samplings.items[i].program, true);
    }
    for (size_t i = 0; i < run->code.samples.count; i++) {
        sampled->count += run->code.samples.items[i].count;
        sampled->cpu_ns += run->code.samples.items[i].cpu_ns;
        places_ask(&sampled->places, run->code.samples.items[i].place);
        places_ask(&sampled->places, run->code.samples.items[i].start);
    }
    if (run->code.samples.count == 0)
        return;
    for (size_t i = 0; i < run->code.stacks.count; i++)
        places_ask(&sampled->places, run->code.stacks.items[i].place);
    places_resolve(&sampled->places);
    drop_foreign_lines(sampled);
    choose_labels(sampled);
    sort_modules(sampled);
    charge_samples(sampled);
    choose_hints(sampled);
    index_by_node(sampled);
}

void sampled_free(struct sampled *sampled) {
    for (size_t i = 0; i < sampled->sources.count; i++)
        source_text_free(sampled->sources.items[i]);
    VEC_FREE(sampled->sources);
    VEC_FREE(sampled->hints);
    VEC_FREE(sampled->charged);
    map_free(&sampled->is_runtime);
    map_free(&sampled->owner_of_label);
    map_free(&sampled->activities);
    VEC_FREE(sampled->by_node);
    VEC_FREE(sampled->node_starts);
    map_free(&sampled->is_program);
    map_free(&sampled->source_index);
    places_free(&sampled->places);
    arena_free(&sampled->storage);
}

struct sampled_row sampled_row_of(const struct sampled *sampled, const struct run_sample *sample,
                                  enum sampled_by by) {
    const struct run *run = sampled->run;
    const struct charged_sample *charged = &sampled->charged.items[sample - run->code.samples.items];
    struct sampled_row row = by == BY_LINE      ? charged->line
                             : by == BY_ROUTINE ? charged->routine
                                                : (struct sampled_row){0};
    if (by == BY_LIBRARY && sample->place.module != NONE) {
        row.module = run_text(run, run->modules.items[sample->place.module].path).start;
        row.is_in_library = !map_get(&sampled->is_program, sample->place.module);
    }
    row.count = sample->count;
    row.cpu_ns = sample->cpu_ns;
    return row;
}

static int compare_texts(const char *a, const char *b) {
    return strcmp(a ? a : "", b ? b : "");
}

static int hottest_first(const void *a, const void *b) {
    const struct sampled_row *ours = a, *theirs = b;
    if (ours->cpu_ns != theirs->cpu_ns)
        return ours->cpu_ns < theirs->cpu_ns ? 1 : -1;
    if (ours->file != theirs->file)
        return compare_texts(ours->file, theirs->file);
    if (ours->line != theirs->line)
        return ours->line < theirs->line ? -1 : 1;
    if (ours->activity != theirs->activity)
        return compare_texts(ours->activity, theirs->activity);
    return ours->routine != theirs->routine ? compare_texts(ours->routine, theirs->routine)
                                            : compare_texts(ours->module, theirs->module);
}

static void add_sample(const struct sampled *sampled, uint32_t sample, enum sampled_by by, struct map *index,
                       sampled_rows *rows) {
    const struct sampled_row row = sampled_row_of(sampled, &sampled->run->code.samples.items[sample], by);
    const uint64_t line = hash_pair(hash_pair((uintptr_t)row.file, row.line), (uintptr_t)row.activity);
    const uint32_t at = map_number(
        index, row.file ? hash_pair(line, (uintptr_t)row.module) : frame_identity(&row), rows->count);
    if (at == rows->count) {
        VEC_PUSH(*rows, row);
        return;
    }
    rows->items[at].count += row.count;
    rows->items[at].cpu_ns += row.cpu_ns;
}

static void finish_rows(struct map *index, sampled_rows *rows) {
    map_free(index);
    if (rows->count > 0)
        qsort(rows->items, rows->count, sizeof *rows->items, hottest_first);
}

void sampled_rank(const struct sampled *sampled, enum sampled_by by, sampled_rows *rows) {
    struct map index = {0};
    rows->count = 0;
    for (uint32_t i = 0; i < sampled->by_node.count; i++)
        add_sample(sampled, i, by, &index, rows);
    finish_rows(&index, rows);
}

void sampled_rank_nodes(const struct sampled *sampled, enum sampled_by by, const uint32_t *nodes,
                        size_t node_count, sampled_rows *rows) {
    struct map index = {0};
    rows->count = 0;
    const uint32_t *starts = sampled->node_starts.items;
    for (size_t i = 0; starts && i < node_count; i++)
        for (uint32_t at = starts[nodes[i]]; at < starts[nodes[i] + 1]; at++)
            add_sample(sampled, sampled->by_node.items[at], by, &index, rows);
    finish_rows(&index, rows);
}

const struct source_text *sampled_source(struct sampled *sampled, const struct sampled_row *row) {
    const uint32_t at = map_number(&sampled->source_index, (uintptr_t)row->file, sampled->sources.count);
    if (at < sampled->sources.count)
        return sampled->sources.items[at];
    struct source_text *source = arena_alloc(&sampled->storage, sizeof *source);
    VEC_PUSH(sampled->sources, source);
    source_text_find(source, row->file);
    source_text_recall(source, sampled->run, row->module, row->file);
    char hint[2 * PATH_MAX] = "";
    if (source->error && source->has_changed)
        snprintf(hint, sizeof hint, "%s has changed since the run, and its text was not stored", row->file);
    else if (source->error)
        snprintf(hint, sizeof hint,
                 "%s is not where it was built; run this in the folder that holds it to get its text",
                 row->file);
    else if (source->has_changed && source->origin == FROM_FILE)
        snprintf(hint, sizeof hint,
                 "%s has changed since %s was built, so its lines may have shifted; rebuild and run again",
                 row->file, basename(row->module));
    if (hint[0])
        VEC_PUSH(sampled->hints, places_keep(&sampled->places, text_of(hint)));
    return source;
}

static struct place_label with_library(const struct sampled_row *row, const char *routine) {
    struct place_label label = {"unknown"};
    if (routine && row->is_in_library && !row->needs_no_library)
        snprintf(label.text, sizeof label.text, "%.300s in %s", routine, basename(row->module));
    else if (row->module)
        snprintf(label.text, sizeof label.text, "%s", routine ? routine : basename(row->module));
    return label;
}

struct place_label sampled_name(const struct sampled_row *row) {
    return with_library(row, row->routine);
}

struct place_label sampled_label(const struct sampled_row *row) {
    return with_library(row, row->label);
}

struct place_label sampled_position(const struct sampled_row *row) {
    struct place_label label = {"unknown"};
    if (row->file)
        snprintf(label.text, sizeof label.text, "%s:%u%s%s", basename(row->file), row->line,
                 row->activity ? " " : "", text_of(row->activity).start);
    else if (row->module)
        snprintf(label.text, sizeof label.text, "%s", basename(row->module));
    return label;
}

/* CPU time that no sample stands for is taken to be spread evenly over the run. */
double sampled_off_cpu_ns(const struct sampled *sampled, const uint32_t *nodes, size_t node_count) {
    enum { DEVIATIONS = 3 };
    const struct run *run = sampled->run;
    if (run->process_flags & PROCESS_RAN_UNDER_TAU)
        return 0;
    double wall_ns = 0, cpu_ns = 0;
    for (size_t i = 0; sampled->count > 0 && i < (nodes ? node_count : run->nodes.count); i++) {
        const uint32_t node = nodes ? nodes[i] : (uint32_t)i;
        wall_ns += (double)run->nodes.items[node].time.self;
        for (uint32_t at = sampled->node_starts.items[node]; at < sampled->node_starts.items[node + 1]; at++)
            cpu_ns += (double)run->code.samples.items[sampled->by_node.items[at]].own_thread_ns;
    }
    const double period_ns = (double)sampled->cpu_ns / (double)MAX(sampled->count, 1);
    const double off_ns =
        wall_ns - cpu_ns - (double)sampled->unsampled_ns * fmin(wall_ns / fmax((double)run->thread_ns, 1), 1);
    return off_ns > DEVIATIONS * sqrt(period_ns * (cpu_ns + period_ns)) ? off_ns : 0;
}
