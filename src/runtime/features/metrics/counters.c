/* The kernel's counts for a thread, and the processor's counters through perf_event_open. */
#include "base/output.h"
#include "runtime/features/metrics/meter.h"
#include "runtime/process/proc.h"

#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { PATH_SIZE = 64 };

static const char *task_path(char buffer[PATH_SIZE], const struct probe *probe, const char *file) {
    struct output path = output_to_string(buffer, PATH_SIZE);
    put_format(&path, "/proc/self/task/%u/%s", probe->tid, file);
    return output_string(&path);
}

static struct reading sum_of(uint64_t first, uint64_t second) {
    return (struct reading){first == UNAVAILABLE || second == UNAVAILABLE ? UNAVAILABLE : first + second};
}

/* getrusage needs no permission, but knows only the calling thread. /proc has the same figures for all. */
static struct reading read_faults(const struct probe *probe, bool is_own) {
    struct rusage usage;
    if (is_own && getrusage(RUSAGE_THREAD, &usage) == 0)
        return sum_of((uint64_t)usage.ru_minflt, (uint64_t)usage.ru_majflt);
    char path[PATH_SIZE];
    task_path(path, probe, "stat");
    return sum_of(proc_stat_field(path, STAT_MINOR_FAULTS, NULL),
                  proc_stat_field(path, STAT_MAJOR_FAULTS, NULL));
}

static struct reading read_switches(const struct probe *probe, bool is_own) {
    struct rusage usage;
    if (is_own && getrusage(RUSAGE_THREAD, &usage) == 0)
        return sum_of((uint64_t)usage.ru_nvcsw, (uint64_t)usage.ru_nivcsw);
    char path[PATH_SIZE];
    struct keyed_figure switches[] = {{"voluntary_ctxt_switches"}, {"nonvoluntary_ctxt_switches"}};
    proc_read_figures(task_path(path, probe, "status"), switches, COUNT_OF(switches));
    return sum_of(switches[0].value, switches[1].value);
}

static const char *open_event(struct probe *probe) {
    const struct perf_event_attr attributes = {
        .type = probe->meter->type,
        .config = probe->meter->config,
        .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
    };
    return perf_event_open_for(&probe->event, attributes, 0);
}

/* Through syscall, read is no cancellation point. */
static struct reading read_event(const struct probe *probe, bool is_own) {
    enum { VALUE, ENABLED_NS, RUNNING_NS, WORDS };
    uint64_t words[WORDS] = {0};
    if (!perf_event_is_still_ours(&probe->event) ||
        syscall(SYS_read, probe->event.descriptor, words, sizeof words) != sizeof words)
        return (struct reading){UNAVAILABLE};
    return (struct reading){words[VALUE], words[RUNNING_NS] < words[ENABLED_NS]};
}

static void close_event(const struct probe *probe) {
    perf_event_close(&probe->event);
}

#define COUNT(name, title) \
    (&(const struct metric_declaration){name, title, UNIT_COUNT, COMBINE_SUM, COMBINE_MEAN})
#define EVENT(name, title, type, config) \
    { COUNT(name, title), read_event, open_event, close_event, type, config }

static const struct meter meters[] = {
    {COUNT("PAGE_FAULTS", "Faults"), read_faults},
    {COUNT("CONTEXT_SWITCHES", "Switches"), read_switches},
    EVENT("MINOR_FAULTS", "Minor faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS_MIN),
    EVENT("CYCLES", "Cycles", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES),
    EVENT("INSTRUCTIONS", "Instructions", PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS),
    EVENT("CACHE_MISSES", "Misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES),
    EVENT("PAPI_TOT_CYC", "Cycles", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES),
    EVENT("PAPI_TOT_INS", "Instructions", PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS),
    EVENT("PAPI_L3_TCM", "Misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES),
};

static const struct collector counters = {meters, COUNT_OF(meters)};
REGISTER(collector, counters);
