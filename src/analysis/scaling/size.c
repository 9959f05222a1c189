#include "analysis/scaling/size.h"

int size_order(struct run_size a, struct run_size b) {
    return cores_of(a) != cores_of(b) ? ORDER(cores_of(a), cores_of(b)) : ORDER(a.threads, b.threads);
}

/* 0 unless the text is a number of ranks or threads. */
static uint32_t count_in(struct text text) {
    uint64_t count;
    return text_to_number(text, 10, &count) && count <= INT32_MAX ? (uint32_t)count : 0;
}

bool size_from_text(struct text text, struct run_size *size) {
    const uint32_t ranks = count_in(text_split(&text, "x")), threads = count_in(text);
    if (ranks == 0 || threads == 0)
        return false;
    *size = (struct run_size){ranks, threads};
    return true;
}

uint32_t ranks_implied_by(const struct process *process) {
    return process->flags & PROCESS_MAY_BE_ALONE ? 1 : MAX(process->ranks, process->rank + 1);
}

uint32_t threads_requested(const struct run *run) {
    struct text levels = run_metadata(run, THREADS_VARIABLE);
    return count_in(text_trim(text_split(&levels, ","), " \t"));
}

double busy_cores(const struct run *run) {
    /* The CPU time includes the start of the process, which can outweigh a short run. */
    const double least_ns = 1e8 * run->ranks, ns = (double)run->nodes.items[RUN_ROOT].time.busiest_total;
    return ns < least_ns ? 0 : (double)run->cpu_ns / ns;
}

bool needs_more_threads(double busy, uint32_t threads) {
    const double room_for_helpers = 1.3;
    return busy > room_for_helpers * threads;
}

uint32_t threads_of(const struct run *run) {
    uint32_t threads = MAX(run->threads, threads_requested(run));
    /* Sampling also finds the idle helper threads of MPI, so it only counts where CPU time bears it out. */
    if (needs_more_threads(busy_cores(run), threads))
        for (size_t i = 0; i < run->code.samplings.count; i++)
            threads = MAX(threads, run->code.samplings.items[i].threads);
    return threads;
}
