/* The samples and line counts of all ranks, summed. */
#pragma once

#include "base/bytes.h"
#include "base/map.h"
#include "profile/derive.h"

struct merged_rank;
struct run;

/* A struct sample, summed over ranks and threads. */
struct run_sample {
    uint32_t node;
    struct place place;
    uint64_t count;
    uint128 cpu_ns;
    uint128 own_thread_ns; /* the part of that on the thread whose node it is */
    uint32_t stack;
    uint32_t reach;
    struct place start;
};

struct run_code {
    VEC(struct stack_call) stacks;
    VEC(struct run_sample) samples;
    VEC(struct sampling) samplings; /* one for each sampled rank */
    VEC(struct source_file) sources;
    VEC(struct line_count) lines;
    index_vec latest_samples; /* by the sample of the latest rank: its index in `samples` */
    index_vec latest_stacks;
    struct map stack_index;
    struct map sample_index;
    struct map source_index;
    struct map line_index;
};

void run_code_merge(struct run *run, const struct merged_rank *rank);
void run_code_free(struct run_code *code);
