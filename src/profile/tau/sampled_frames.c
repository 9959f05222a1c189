#include "profile/tau/sampled_frames.h"

#include "base/sort.h"
#include "profile/tau/marks.h"
#include "profile/tau/text.h"

/* As gfortran has it, so that readers know such a routine for the body of an OpenMP construct. */
#define OUTLINED_SUFFIX "._omp_fn.0"

enum { ROUTINE_LIMIT = 300, PATH_LIMIT = 400 };

static struct keyed_word by_address(struct place place) {
    return (struct keyed_word){place.address, place.module};
}

void sampled_frames_locate(struct sampled_frames *frames, const struct profile *profile, tau_locator *locate,
                           void *context) {
    const struct code_records *code = &profile->code;
    SCOPED_VEC VEC(struct keyed_word) places = {0};
    frames->profile = profile;
    for (size_t i = 0; i < code->samples.count; i++) {
        VEC_PUSH(places, by_address(code->samples.items[i].place));
        VEC_PUSH(places, by_address(code->samples.items[i].start));
    }
    for (size_t i = 0; i < code->stacks.count; i++)
        VEC_PUSH(places, by_address(code->stacks.items[i].place));
    if (!sort_by_key(places.items, places.count) || !VEC_RESIZE(frames->by_module, profile->modules.count))
        return;
    for (size_t i = 0; i < places.count; i++) {
        const uint64_t address = places.items[i].key, module = places.items[i].value;
        if (module >= profile->modules.count)
            continue;
        struct locations *locations = &frames->by_module.items[module];
        if (locations->all.count == 0 || VEC_LAST(locations->all).address != address)
            VEC_PUSH(locations->all, {.address = address});
    }
    for (uint32_t module = 0; module < profile->modules.count; module++) {
        frames->by_module.items[module].pool = &frames->pool;
        if (frames->by_module.items[module].all.count > 0)
            locate(profile, module, &frames->by_module.items[module], context);
    }
}

static const struct location *location_of(const struct sampled_frames *frames, struct place place) {
    static const struct location unknown = {0};
    if (place.module >= frames->by_module.count)
        return &unknown;
    const struct locations *locations = &frames->by_module.items[place.module];
    const size_t at = locations_from(locations, place.address);
    return at < locations->all.count ? &locations->all.items[at] : &unknown;
}

/* The inside of a library that has no names is one frame. */
static void add_frame(struct sampled_frames *frames, struct sampled_frame frame) {
    const struct sampled_frame *inner = frames->stack.count > 0 ? &VEC_LAST(frames->stack) : NULL;
    if (inner && !inner->routine && !inner->file && inner->module == frame.module && !frame.file)
        frames->stack.count--;
    VEC_PUSH(frames->stack, frame);
}

/* A library's function has the name that its caller asked for, since its own is often missing, or that of a
 * variant. The C main that a Fortran compiler adds is left out. */
static void add_place(struct sampled_frames *frames, struct place place, const struct location *caller) {
    const struct location *location = location_of(frames, place);
    if (!location->innermost.file && caller->callee && !caller->own_callee) {
        add_frame(frames, (struct sampled_frame){place.module, caller->callee});
        return;
    }
    for (const struct source_link *link = &location->innermost; link; link = link->inlined_at) {
        const bool is_symbol = !link->inlined_at;
        if (!is_symbol || !location->is_glue || !text_is(text_of(link->routine), "main") ||
            frames->stack.count == 0)
            add_frame(frames, (struct sampled_frame){place.module, link->routine, link->file, link->line,
                                                     is_symbol && location->is_outlined});
    }
}

void sampled_frames_trace(struct sampled_frames *frames, const struct sample *sample, size_t most) {
    const struct stack_call *calls = frames->profile->code.stacks.items;
    frames->stack.count = 0;
    struct place place = sample->place;
    for (uint32_t call = sample->stack; frames->stack.count <= most; call = calls[call].caller) {
        const struct place caller = call == NONE ? NO_PLACE : calls[call].place;
        add_place(frames, place, location_of(frames, caller));
        if (call == NONE)
            break;
        place = caller;
    }
    const char *starter = location_of(frames, sample->start)->innermost.routine;
    for (size_t i = 0; starter && i < MIN(frames->stack.count, most); i++) {
        if (text_is(text_of(frames->stack.items[i].routine), starter)) {
            frames->stack.count = i + 1;
            return;
        }
    }
    if (frames->stack.count > most || sample->reach > STACK_WHOLE) {
        frames->stack.count = MIN(frames->stack.count, most);
        VEC_PUSH(frames->stack, {NONE});
    }
}

void sampled_frames_free(struct sampled_frames *frames) {
    for (size_t i = 0; i < frames->by_module.count; i++)
        VEC_FREE(frames->by_module.items[i].all);
    VEC_FREE(frames->by_module);
    VEC_FREE(frames->stack);
    location_pool_free(&frames->pool);
}

void tau_put_frame(struct output *output, const struct sampled_frames *frames,
                   const struct sampled_frame *frame) {
    const struct profile *profile = frames->profile;
    const struct text module = frame->module < profile->modules.count
                                   ? profile_text(profile, profile->modules.items[frame->module].path)
                                   : text_of(TAU_UNKNOWN_MODULE);
    if (!frame->routine && !frame->file) {
        put_string(output, TAU_UNRESOLVED " ");
        tau_put_safe_name(output, module, PATH_LIMIT);
        return;
    }
    tau_put_safe_name(output, text_of(frame->routine ? frame->routine : "(unknown)"), ROUTINE_LIMIT);
    put_string(output, frame->is_outlined ? OUTLINED_SUFFIX : "");
    if (frame->file && frame->module != profile->code.samplings.items[0].program) {
        put_string(output, TAU_IN_LIBRARY);
        tau_put_safe_name(output, module, PATH_LIMIT);
    }
    put_string(output, " [{");
    tau_put_safe_name(output, frame->file ? text_of(frame->file) : module, PATH_LIMIT);
    put_format(output, "} {%u}]", frame->line);
}
