#include "profile/run/run.h"

static uint32_t merged_stack(const struct run_code *code, uint32_t stack) {
    return stack == NONE ? NONE : code->latest_stacks.items[stack];
}

static void merge_stacks(struct run_code *code, const struct merged_rank *rank) {
    const struct code_records *own = &rank->profile->code;
    code->latest_stacks.count = 0;
    for (size_t i = 0; i < own->stacks.count; i++) {
        const struct stack_call call = {merged_stack(code, own->stacks.items[i].caller),
                                        merged_place(rank, own->stacks.items[i].place)};
        const uint32_t index = map_number(&code->stack_index, hash_pair(call.caller, place_hash(call.place)),
                                          code->stacks.count);
        if (index == code->stacks.count)
            VEC_PUSH(code->stacks, call);
        VEC_PUSH(code->latest_stacks, index);
    }
}

static void merge_sample(struct run_code *code, const struct merged_rank *rank, const struct sample *own) {
    const struct profile *profile = rank->profile;
    const struct run_sample sample = {rank->nodes[own->node], merged_place(rank, own->place),
                                      .stack = merged_stack(code, own->stack), .reach = own->reach,
                                      .start = merged_place(rank, own->start)};
    const uint64_t identity =
        hash_pair(hash_pair(map_key(sample.node, sample.stack), sample.reach), place_hash(sample.place));
    const uint32_t index = map_number(&code->sample_index, identity, code->samples.count);
    if (index == code->samples.count)
        VEC_PUSH(code->samples, sample);
    VEC_PUSH(code->latest_samples, index);
    struct run_sample *sum = &code->samples.items[index];
    sum->count += own->count;
    sum->cpu_ns += own->cpu_ns;
    if (own->thread == UNAVAILABLE ||
        own->thread == profile->threads.items[profile_thread_of(profile, own->node)].number)
        sum->own_thread_ns += own->cpu_ns;
}

static void merge_samples(struct run_code *code, const struct merged_rank *rank) {
    const struct code_records *own = &rank->profile->code;
    merge_stacks(code, rank);
    code->latest_samples.count = 0;
    for (size_t i = 0; i < own->samples.count; i++)
        merge_sample(code, rank, &own->samples.items[i]);
    for (size_t i = 0; i < own->samplings.count; i++) {
        struct sampling sampling = own->samplings.items[i];
        sampling.program = merged_place(rank, (struct place){.module = sampling.program}).module;
        VEC_PUSH(code->samplings, sampling);
    }
}

void run_code_merge(struct run *run, const struct merged_rank *rank) {
    const struct code_records *own = &rank->profile->code;
    struct run_code *code = &run->code;
    merge_samples(code, rank);
    for (size_t i = 0; i < own->sources.count; i++) {
        const uint32_t path = rank->names[own->sources.items[i].path];
        if (map_number(&code->source_index, path, code->sources.count) == code->sources.count)
            VEC_PUSH(code->sources, {path, own->sources.items[i].fingerprint});
    }
    for (size_t i = 0; i < own->lines.count; i++) {
        const struct line_count *line = &own->lines.items[i];
        const uint32_t path = rank->names[line->path];
        const uint32_t index = map_number(&code->line_index, map_key(path, line->line), code->lines.count);
        if (index == code->lines.count)
            VEC_PUSH(code->lines, {path, line->line, 0});
        code->lines.items[index].count += line->count;
    }
}

void run_code_free(struct run_code *code) {
    VEC_FREE(code->stacks);
    VEC_FREE(code->latest_samples);
    VEC_FREE(code->latest_stacks);
    map_free(&code->stack_index);
    VEC_FREE(code->samples);
    VEC_FREE(code->samplings);
    VEC_FREE(code->sources);
    VEC_FREE(code->lines);
    map_free(&code->sample_index);
    map_free(&code->source_index);
    map_free(&code->line_index);
}
