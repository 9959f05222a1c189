#include "analysis/code/frames.h"

#include "analysis/code/activities.h"

#include <limits.h>
#include <stdio.h>

static const struct source_place *outermost_of(const struct source_place *source) {
    while (source->inlined_at)
        source = source->inlined_at;
    return source;
}

static const char *path_of(const struct sampled *sampled, const struct source_place *source) {
    const struct run *run = sampled->run;
    return source->place.module == NONE ? NULL
                                        : run_text(run, run->modules.items[source->place.module].path).start;
}

static bool is_in_runtime(const struct sampled *sampled, const struct source_place *source) {
    return map_get(&sampled->is_runtime, source->place.module) != 0;
}

/* In a program that has lines, the code without any is that of a static library. */
static bool is_users(const struct sampled *sampled, const struct source_place *source) {
    if (source->place.module == NONE || is_in_runtime(sampled, source))
        return false;
    const char *routine = outermost_of(source)->routine;
    return source->file || (!sampled->has_lines && map_get(&sampled->is_program, source->place.module) &&
                            routine && routine[0] != '_' && !text_begins(text_of(routine), "Fortran::"));
}

/* Appends the calls of a stack from number `first` on, counted from the outermost. */
static void add_calls(struct frame_builder *builder, uint32_t stack, size_t first) {
    const struct sampled *sampled = builder->sampled;
    const struct stack_call *calls = sampled->run->code.stacks.items;
    size_t count = 0;
    for (uint32_t call = stack; call != NONE; call = calls[call].caller)
        count++;
    const size_t begin = builder->machine.count;
    VEC_RESIZE(builder->machine, begin + count - MIN(first, count));
    for (size_t at = builder->machine.count; at-- > begin; stack = calls[stack].caller)
        builder->machine.items[at] = places_find(&sampled->places, calls[stack].place);
}

void frames_read(struct frame_builder *builder, const struct run_sample *sample, uint32_t host,
                 size_t first) {
    builder->machine.count = 0;
    add_calls(builder, host, 0);
    add_calls(builder, sample->stack, first);
    VEC_PUSH(builder->machine, places_find(&builder->sampled->places, sample->place));
}

static struct sampled_row row_in_module(const struct sampled *sampled, const struct source_place *source) {
    return (struct sampled_row){.module = path_of(sampled, source),
                                .is_in_library = source->place.module != NONE &&
                                                 !map_get(&sampled->is_program, source->place.module)};
}

/* Each entry of a routine with ENTRY calls a shared body, which has the lines but not the entry's name. */
static bool is_called_by_entry(const struct frame_builder *builder, size_t at) {
    const char *callee = at > 0 ? outermost_of(builder->machine.items[at - 1])->callee : NULL;
    return callee && text_begins(text_of(callee), "master.") && builder->frames.count > 0;
}

static void add_users_frames(struct frame_builder *builder, size_t at) {
    const struct source_place *source = builder->machine.items[at], *outermost = outermost_of(source);
    builder->inlined.count = 0;
    for (const struct source_place *link = source; link; link = link->inlined_at)
        VEC_PUSH(builder->inlined, link);
    if (outermost->is_glue && is_called_by_entry(builder, at)) {
        VEC_LAST(builder->frames).file = outermost->file;
        VEC_LAST(builder->frames).line = outermost->line;
        builder->inlined.count--;
    } else if (outermost->is_glue && text_is(text_of(outermost->routine), "main")) {
        builder->inlined.count -= at + 1 < builder->machine.count || builder->inlined.count > 1;
    }
    while (builder->inlined.count > 0) {
        const struct source_place *link = builder->inlined.items[--builder->inlined.count];
        struct sampled_row frame = row_in_module(builder->sampled, source);
        frame.routine = link->routine;
        frame.label = link->label;
        frame.file = link->file;
        frame.line = link->line;
        VEC_PUSH(builder->frames, frame);
    }
}

static bool is_fortran_file(const char *path) {
    const char *suffix = strrchr(path, '.');
    return !suffix || ascii_lower(suffix[1]) != 'c';
}

/* Its words are worked out once for each call and function. */
static const struct activity *activity_at(struct frame_builder *builder, const struct source_place *caller,
                                          const char *function) {
    struct sampled *sampled = builder->sampled;
    const uint64_t key = hash_pair((uintptr_t)caller, (uintptr_t)function);
    struct activity *activity = map_get_pointer(&sampled->activities, key);
    if (activity)
        return activity;
    struct statement statement = {0};
    if (caller && caller->file && is_users(sampled, caller)) {
        statement = (struct statement){NULL, caller->line, is_fortran_file(caller->file)};
        if (statement.is_fortran && activity_needs_statement(function))
            statement.source = sampled_source(
                sampled, &(struct sampled_row){.module = path_of(sampled, caller), .file = caller->file});
    }
    activity = arena_alloc(&sampled->storage, sizeof *activity);
    *activity = activity_of(function, statement);
    map_put_pointer(&sampled->activities, key, activity);
    return activity;
}

/* A library's own name for a function may be missing, or be that of a variant like __pow_fma. The name that
 * the caller asked for may be that of a function which has jumped on. NULL if there is neither. */
static const struct activity *name_function(struct frame_builder *builder, const struct source_place *caller,
                                            const struct source_place *source) {
    const char *own = outermost_of(source)->routine, *asked = caller ? outermost_of(caller)->callee : NULL;
    const struct activity *as_asked = asked ? activity_at(builder, caller, asked) : NULL;
    if (as_asked &&
        (as_asked->is_runtime || !own || own[0] == '_' || is_in_runtime(builder->sampled, source)))
        return as_asked;
    if (own && is_in_runtime(builder->sampled, source))
        own = places_keep(&builder->sampled->places, public_name_of(own));
    return own ? activity_at(builder, caller, own) : NULL;
}

static void add_library_frame(struct frame_builder *builder, const struct source_place *source,
                              const struct activity *activity) {
    struct places *places = &builder->sampled->places;
    struct sampled_row frame = row_in_module(builder->sampled, source);
    char words[MOST_ACTIVITY_BYTES + NAME_MAX];
    snprintf(words, sizeof words, activity && !activity->is_function ? "%s" : "in %s",
             activity       ? activity->words
             : frame.module ? basename(frame.module)
                            : "unknown code");
    frame.activity = places_keep(places, text_of(words));
    const bool is_stub = !source->routine && source->callee;
    const bool is_well_known =
        builder->frames.count > 0 && (is_stub || is_in_runtime(builder->sampled, source));
    frame.needs_no_library =
        activity && (activity->is_runtime || (is_well_known && activity->words[0] != '_'));
    frame.routine = frame.label = activity ? places_keep(places, text_of(activity->words)) : NULL;
    VEC_PUSH(builder->frames, frame);
}

/* A routine whose last act is a call, often to free an array, jumps there and leaves the stack. Its caller's
 * call still names it. */
static bool was_jumped_to(struct frame_builder *builder, const struct source_place *caller,
                          const struct source_place *source) {
    const struct source_place *call = outermost_of(caller);
    return call->own_callee && call->callee && call->own_callee != outermost_of(source)->routine &&
           is_users(builder->sampled, caller) && !activity_at(builder, caller, call->callee)->is_runtime;
}

static void add_jump(struct frame_builder *builder, const struct source_place *caller,
                     const struct source_place *source, const struct activity *activity) {
    struct sampled_row frame = row_in_module(builder->sampled, caller);
    frame.routine = outermost_of(caller)->own_callee;
    frame.label = sampled_label_of_routine(builder->sampled, frame.routine);
    VEC_PUSH(builder->frames, frame);
    add_library_frame(builder, source, activity);
    char words[2 * MOST_ACTIVITY_BYTES];
    snprintf(words, sizeof words, "%s, through %s", VEC_LAST(builder->frames).activity, frame.label);
    builder->frames.items[builder->frames.count - 2].activity =
        places_keep(&builder->sampled->places, text_of(words));
}

/* True for what the runtime does or asks of others, and for a preloaded library's own instructions. What that
 * library passes on, to malloc or to MPI, is the program's work. */
static bool is_measuring(const struct frame_builder *builder, size_t first, size_t end) {
    for (size_t at = first; at < end; at++) {
        const char *path = path_of(builder->sampled, builder->machine.items[at]);
        if (at > 0 && path &&
            (is_libphase_runtime(path) || (at + 1 == builder->machine.count && is_libphase(path))))
            return true;
    }
    return false;
}

/* For machine frames from `first` up to `end`, none of which is the user's. */
static void add_library_frames(struct frame_builder *builder, size_t first, size_t end) {
    static const struct activity measuring = {MEASURING_WORDS, false, true};
    if (is_measuring(builder, first, end)) {
        add_library_frame(builder, builder->machine.items[first], &measuring);
        return;
    }
    for (size_t at = first; at < end; at++) {
        const struct source_place *source = builder->machine.items[at];
        const struct source_place *caller = at > 0 ? builder->machine.items[at - 1] : NULL;
        const bool has_jumped = caller && was_jumped_to(builder, caller, source);
        const struct activity *activity = name_function(builder, has_jumped ? NULL : caller, source);
        if (has_jumped)
            add_jump(builder, caller, source, activity);
        else if (activity || at == first ||
                 source->place.module != builder->machine.items[at - 1]->place.module)
            add_library_frame(builder, source, activity);
        if (is_in_runtime(builder->sampled, source) || (activity && activity->is_runtime))
            return;
    }
}

/* Of a stack with none of the user's code. It begins in the C library, or in the program's entry point.
 * libphase_heap.so stands between those and main. */
static size_t end_of_start_up(const struct frame_builder *builder, const struct run_sample *sample) {
    size_t at = 0;
    for (; sample->reach == STACK_WHOLE && at + 1 < builder->machine.count; at++) {
        const char *path = path_of(builder->sampled, builder->machine.items[at]);
        if (at > 0 &&
            (!path || !text_begins_with_any(text_of(basename(path)), "libc. libpthread libphase_heap.")))
            break;
    }
    return at;
}

static void add_foreign_stack(struct frame_builder *builder, const struct run_sample *sample) {
    static const struct activity idle = {"waiting for OpenMP work", false, true};
    const size_t first = end_of_start_up(builder, sample);
    const struct source_place *source = builder->machine.items[first];
    const char *path = path_of(builder->sampled, source);
    bool is_idle = first > 0 && path && is_go_between(path) && !text_find(text_of(basename(path)), "phase");
    for (size_t at = first; at < builder->machine.count; at++)
        is_idle &= is_in_runtime(builder->sampled, builder->machine.items[at]);
    if (is_idle)
        add_library_frame(builder, source, &idle);
    else if (first > 0 && !is_in_runtime(builder->sampled, VEC_LAST(builder->machine)) &&
             is_in_runtime(builder->sampled, source))
        add_library_frames(builder, builder->machine.count - 1, builder->machine.count);
    else
        add_library_frames(builder, first, builder->machine.count);
}

/* GCC's tables can put the start of a parallel region inside a routine that was inlined just before it. The
 * body knows its owner, so frames below that one, from number `first` on, are dropped. */
static void return_to_owner(struct frame_builder *builder, size_t first, const char *owner) {
    for (size_t count = builder->frames.count; count > first; count--) {
        if (builder->frames.items[count - 1].routine == owner) {
            builder->frames.count = count;
            return;
        }
    }
}

void frames_build(struct frame_builder *builder, const struct run_sample *sample) {
    const struct sampled *sampled = builder->sampled;
    const struct source_place *const *machine = builder->machine.items;
    const size_t count = builder->machine.count;
    size_t after_users = 0, first_inlined = 0;
    builder->frames.count = 0;
    for (size_t at = 0; at < count; at++) {
        if (!is_users(sampled, machine[at]))
            continue;
        const char *path = after_users < at ? path_of(sampled, machine[after_users]) : NULL;
        if (after_users > 0 && !(path && is_go_between(path)) && !outermost_of(machine[at])->is_outlined)
            add_library_frames(builder, after_users, at);
        if (outermost_of(machine[at])->is_outlined)
            return_to_owner(builder, first_inlined, outermost_of(machine[at])->routine);
        first_inlined = builder->frames.count;
        add_users_frames(builder, at);
        after_users = at + 1;
    }
    if (after_users == 0)
        add_foreign_stack(builder, sample);
    else
        add_library_frames(builder, after_users, count);
}

size_t frames_first_of_users(const struct frame_builder *builder) {
    size_t at = 0;
    while (at < builder->machine.count && !is_users(builder->sampled, builder->machine.items[at]))
        at++;
    return at;
}

bool frames_is_body(const struct frame_builder *builder, size_t at) {
    return at < builder->machine.count && outermost_of(builder->machine.items[at])->is_outlined;
}

void frames_free(struct frame_builder *builder) {
    VEC_FREE(builder->frames);
    VEC_FREE(builder->machine);
    VEC_FREE(builder->inlined);
}
