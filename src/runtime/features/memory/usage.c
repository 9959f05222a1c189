/* What every profile says of its whole process: the peak of its resident size, and its CPU time. */
#include "runtime/core/feature.h"
#include "runtime/core/snapshot.h"
#include "runtime/process/proc.h"

static int64_t cpu_at_start_ns;

static void note_start(void) {
    cpu_at_start_ns = clock_ns(CLOCK_PROCESS_CPUTIME_ID);
}

/* Not getrusage's peak, which a program inherits from whatever started it. */
static bool add_usage(struct snapshot *snapshot) {
    struct process *process = &snapshot->profile->process;
    struct keyed_figure peak = {"VmHWM"};
    proc_read_figures("/proc/self/status", &peak, 1);
    process->peak_resident = peak.value == UNAVAILABLE ? 0 : peak.value;
    process->cpu_ns = (uint64_t)(clock_ns(CLOCK_PROCESS_CPUTIME_ID) - cpu_at_start_ns);
    return true;
}

const struct feature memory_usage_feature = {
    .start = note_start, .start_child = note_start, .snapshot = add_usage};
