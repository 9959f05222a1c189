/* Turns TAU's rows for samples into samples. Only the rows that end in a sample have anything new: those for
 * contexts, calls and summaries are sums of them. */
#include "profile/tau/read/reader.h"

#include "profile/tau/marks.h"
#include "profile/tau/names.h"

enum { USUAL_UNWIND_DEPTH = 10 };

static uint64_t number_named(const struct profile *profile, const char *name, uint64_t otherwise) {
    uint64_t number;
    return text_to_number(profile_metadata(profile, name), 10, &number) ? number : otherwise;
}

static bool are_ours(const struct tau_reader *reader) {
    return !(reader->profile->process.flags & PROCESS_RAN_UNDER_TAU);
}

static const struct tau_place *place_at(const struct tau_reader *reader, uint32_t index) {
    return index == NONE ? NULL : &reader->places.all.items[index];
}

static bool begins_thread(const struct tau_place *place) {
    static const char *const entries[] = {"_start", "__libc_start_main", "start_thread", "clone", "__clone",
                                          "clone3", "__clone3",          "__GI___clone3"};
    for (size_t i = 0; place->routine && i < COUNT_OF(entries); i++)
        if (strcmp(place->routine, entries[i]) == 0)
            return true;
    const struct text library = text_of(basename(place->module));
    return text_begins(library, "libc.") || text_begins(library, "libc-") ||
           text_begins(library, "libpthread");
}

static bool is_main_program(const struct tau_place *place) {
    return place->routine && (strcmp(place->routine, "main") == 0 || strcmp(place->routine, "MAIN") == 0);
}

/* Our stacks begin with the thread, with the routine that started the timer, or with an unknown call. */
static void describe_our_stack(struct tau_reader *reader, struct sample_row *row) {
    const uint32_t first = reader->samples.frames.items[0];
    const struct tau_place *place = place_at(reader, first);
    row->reach = place && (!place->routine || begins_thread(place)) ? STACK_WHOLE : STACK_STOPPED;
    row->start = row->reach == STACK_STOPPED ? first : NONE;
}

static bool is_timed_by(const struct tau_place *place, struct text timer) {
    return place && place->routine && tau_name_is_of_routine(timer, place->routine);
}

/* TAU follows a stack for a fixed number of calls, or less far if it meets the start of the timer. */
static void describe_stack_of_tau(struct tau_reader *reader, struct sample_row *row) {
    const index_vec *frames = &reader->samples.frames;
    const struct tau_place *first = place_at(reader, frames->items[0]);
    for (size_t i = 0; row->timer != NONE && i < frames->count; i++)
        if (is_timed_by(place_at(reader, frames->items[i]), name_text(reader->names.items[row->timer].name)))
            row->start = frames->items[i];
    if (first && (begins_thread(first) || is_main_program(first)))
        row->reach = STACK_WHOLE;
    else if (row->start != NONE)
        row->reach = STACK_STOPPED;
    else if (frames->count >= reader->samples.unwind_depth)
        row->reach = STACK_TOO_LONG;
}

static uint32_t add_call(struct tau_reader *reader, uint32_t caller, uint32_t place) {
    struct code_records *code = &reader->profile->code;
    const uint32_t call = map_number(&reader->samples.calls, map_key(caller, place), code->stacks.count);
    if (call == code->stacks.count)
        VEC_PUSH(code->stacks, {caller, tau_place_in_profile(&reader->places, place)});
    return call;
}

/* TAU's wrapper of a function stands between the user's call and the library that does the work. */
static bool is_worth_showing(const struct tau_place *caller) {
    return caller && !text_begins(text_of(basename(caller->module)), TAU_OWN_LIBRARY);
}

static void take_stack(struct tau_reader *reader, struct sample_row *row) {
    const index_vec *frames = &reader->samples.frames;
    if (frames->count == 1)
        return;
    (are_ours(reader) ? describe_our_stack : describe_stack_of_tau)(reader, row);
    for (size_t i = 0; i + 1 < frames->count; i++)
        if (is_worth_showing(place_at(reader, frames->items[i])))
            row->stack = add_call(reader, row->stack, frames->items[i]);
}

void tau_add_sample_row(struct tau_reader *reader, uint32_t context, uint32_t timer, struct text rest,
                        struct row_figures figures) {
    struct sample_reader *samples = &reader->samples;
    struct sample_row row = {figures, context, timer, NONE, NONE, NONE, STACK_NOT_TAKEN, .is_flat = true};
    samples->frames.count = 0;
    if (figures.calls == 0)
        return;
    for (bool has_more = true; has_more;) {
        struct text name;
        has_more = tau_take_name(&rest, &name);
        const enum tau_frame_kind kind = tau_take_frame_mark(&name);
        row.is_flat &= !has_more && timer == NONE;
        row.is_summary = kind == FRAME_SUMMARY;
        row.has_summary |= row.is_summary;
        if (!has_more && kind != FRAME_SAMPLE && kind != FRAME_SUMMARY)
            return;
        if (!has_more || kind == FRAME_UNWIND)
            VEC_PUSH(samples->frames, tau_places_add(&reader->places, tau_frame_of(name)));
    }
    row.place = VEC_LAST(samples->frames);
    take_stack(reader, &row);
    VEC_PUSH(samples->rows, row);
}

static void find_timer_nodes(const struct tau_reader *reader, struct timer_nodes *nodes) {
    for (size_t i = 0; i < reader->rows.count; i++) {
        const struct path_row *row = &reader->rows.items[i];
        const uint64_t context = map_get(&reader->context_ids, map_key(row->context, row->name));
        if (context > 0 && row->length > 1)
            map_put(&nodes->by_context, context - 1, reader->first_node + row->node + 1);
    }
    const uint64_t *self_ns = reader->profile->stated_self_ns.items;
    for (uint32_t node = reader->first_node; node < reader->profile->nodes.count; node++) {
        const uint32_t name = reader->profile->nodes.items[node].name;
        const uint64_t known = map_get(&nodes->by_name, name);
        if (known)
            map_put(&nodes->has_several, name, true);
        if (!known || self_ns[node] > self_ns[known - 1])
            map_put(&nodes->by_name, name, node + 1);
    }
}

/* A call site's row only repeats the time of its timer, and so its samples are that timer's. */
static uint32_t timer_behind(const struct tau_reader *reader, uint32_t timer) {
    struct text name = name_text(reader->names.items[timer].name);
    if (!text_take(&name, CALL_SITE_MARK))
        return timer;
    const char *end = text_find(name, " [@] ");
    const struct tau_name *region = tau_find_region(reader, end ? text_between(name.start, end) : name);
    return region ? region->name->id : timer;
}

/* A thread of ours that works for the first one has that one's timers around its samples. */
static uint32_t node_of(struct tau_reader *reader, const struct timer_nodes *own,
                        const struct sample_row *row) {
    if (row->timer == NONE)
        return reader->first_node;
    const struct timer_nodes *const first = &reader->samples.first_thread;
    const uint32_t timer = timer_behind(reader, row->timer);
    uint64_t found = timer == row->timer ? map_get(&own->by_context, row->context) : 0;
    if (!found && are_ours(reader))
        found = map_get(&first->by_context, row->context);
    if (found)
        return (uint32_t)found - 1;
    found = map_get(&own->by_name, timer);
    reader->oddities[ODD_SAMPLE_PLACE] += map_get(&own->has_several, timer) ? row->figures.calls : 0;
    if (!found && are_ours(reader))
        found = map_get(&first->by_name, timer);
    reader->oddities[ODD_SAMPLE_TIMER] += found ? 0 : row->figures.calls;
    return found ? (uint32_t)found - 1 : reader->first_node;
}

static void add_sample(struct tau_reader *reader, const struct timer_nodes *nodes,
                       const struct sample_row *row, uint32_t thread) {
    struct tau_places *places = &reader->places;
    VEC_PUSH(reader->profile->code.samples,
             {node_of(reader, nodes, row), tau_place_in_profile(places, row->place), row->figures.calls,
              row->figures.total_ns, row->stack, row->reach, thread,
              tau_place_in_profile(places, row->start)});
}

/* Of the rows that end at one place. */
struct place_sums {
    struct row_figures flat;
    uint64_t plain_calls; /* in paths that have no summary */
    struct row_figures taken;
};

/* Summaries stand in for samples only in a file that has nothing else. */
static void drop_summaries(struct sample_reader *samples) {
    size_t kept = 0;
    for (size_t i = 0; i < samples->rows.count; i++)
        if (!samples->rows.items[i].is_summary)
            samples->rows.items[kept++] = samples->rows.items[i];
    samples->rows.count = kept > 0 ? kept : samples->rows.count;
}

/* A sample has a flat row, and mostly a path too, which may stand again with a summary in it. */
static void add_each_once(struct tau_reader *reader, const struct timer_nodes *nodes, uint32_t thread) {
    struct sample_reader *samples = &reader->samples;
    SCOPED_MAP struct map sums_of = {0};
    SCOPED_VEC VEC(struct place_sums) all = {0};
    VEC_RESIZE(all, samples->rows.count);
    const struct sample_row *const end = samples->rows.items + samples->rows.count;
    for (const struct sample_row *row = samples->rows.items; row < end; row++) {
        struct place_sums *sums = &all.items[map_number(&sums_of, row->place, sums_of.count)];
        if (row->is_flat)
            tau_add_figures(&sums->flat, row->figures);
        else if (!row->has_summary)
            sums->plain_calls += row->figures.calls;
    }
    for (const struct sample_row *row = samples->rows.items; row < end; row++) {
        struct place_sums *sums = &all.items[map_get(&sums_of, row->place) - 1];
        if (row->is_flat || (row->has_summary && sums->plain_calls >= MAX(sums->flat.calls, 1)))
            continue;
        add_sample(reader, nodes, row, thread);
        tau_add_figures(&sums->taken, row->figures);
    }
    for (const struct sample_row *row = samples->rows.items; row < end; row++) {
        struct place_sums *sums = &all.items[map_get(&sums_of, row->place) - 1];
        if (!row->is_flat || sums->flat.calls <= sums->taken.calls)
            continue;
        struct sample_row rest = *row;
        rest.figures.calls = sums->flat.calls - sums->taken.calls;
        rest.figures.total_ns = sums->flat.total_ns - MIN(sums->taken.total_ns, sums->flat.total_ns);
        add_sample(reader, nodes, &rest, thread);
        reader->oddities[ODD_SAMPLE_TIMER] += tau_node_count(reader) > 1 ? rest.figures.calls : 0;
        sums->taken = sums->flat;
    }
}

/* TAU's period is in microseconds, unless a counter triggers the samples. */
static uint64_t period_ns_of_tau(const struct profile *profile) {
    const struct text source = profile_metadata(profile, "TAU_EBS_SOURCE");
    const bool is_timer = source.length == 0 || text_is(source, "itimer") || tau_metric_is_time(source);
    return is_timer ? MIN(number_named(profile, "TAU_EBS_PERIOD", 0), UINT32_MAX) * 1000 : 0;
}

static void count_sampled_thread(struct tau_reader *reader, bool has_samples) {
    struct profile *profile = reader->profile;
    const uint64_t our_period_ns = number_named(profile, TAU_PERIOD_ATTRIBUTE, 0);
    if (!has_samples && our_period_ns == 0 && !text_is(profile_metadata(profile, "TAU_SAMPLING"), "on"))
        return;
    if (profile->code.samplings.count == 0)
        VEC_PUSH(profile->code.samplings, {tau_program_in_profile(&reader->places),
                                           (uint32_t)number_named(profile, TAU_SAMPLED_THREADS_ATTRIBUTE, 0),
                                           our_period_ns > 0 ? our_period_ns : period_ns_of_tau(profile),
                                           number_named(profile, TAU_UNSAMPLED_ATTRIBUTE, 0)});
    profile->code.samplings.items[0].threads += has_samples && our_period_ns == 0;
}

static void free_timer_nodes(struct timer_nodes *nodes) {
    map_free(&nodes->by_context);
    map_free(&nodes->by_name);
    map_free(&nodes->has_several);
}

void tau_begin_samples(struct tau_reader *reader) {
    struct sample_reader *samples = &reader->samples;
    samples->rows.count = 0;
    if (reader->first_node > 0)
        return;
    tau_places_begin_rank(&reader->places, reader->profile);
    map_free(&samples->calls);
    free_timer_nodes(&samples->first_thread);
    const uint64_t depth = number_named(reader->profile, "TAU_EBS_UNWIND_DEPTH", USUAL_UNWIND_DEPTH);
    samples->unwind_depth = depth > 0 ? depth : UINT64_MAX;
}

void tau_place_samples(struct tau_reader *reader, uint32_t thread) {
    struct sample_reader *samples = &reader->samples;
    count_sampled_thread(reader, samples->rows.count > 0);
    if (reader->profile->code.samplings.count == 0)
        return;
    struct timer_nodes later = {0}, *nodes = reader->first_node == 0 ? &samples->first_thread : &later;
    find_timer_nodes(reader, nodes);
    drop_summaries(samples);
    if (samples->rows.count > 0)
        add_each_once(reader, nodes, thread);
    free_timer_nodes(&later);
}

void tau_free_samples(struct sample_reader *samples) {
    VEC_FREE(samples->rows);
    VEC_FREE(samples->frames);
    map_free(&samples->calls);
    free_timer_nodes(&samples->first_thread);
}
