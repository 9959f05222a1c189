/* PHASE_SAMPLE: notes where each thread is, and under which node, as it uses CPU time. */
#include "base/message.h"
#include "runtime/core/entry.h"
#include "runtime/core/feature.h"
#include "runtime/core/settings.h"
#include "runtime/core/stack.h"
#include "runtime/features/sampling/cpu_timers.h"
#include "runtime/features/sampling/sample_signal.h"
#include "runtime/features/sampling/samples.h"
#include "runtime/features/sampling/weights.h"
#include "runtime/process/background.h"
#include "runtime/process/modules.h"
#include "runtime/process/signals.h"

#include <errno.h>
#include <ucontext.h>

enum {
    NS_PER_MS = 1000000,
    USUAL_PERIOD_US = 1000,
    LIGHT_FACTOR = 4,
    USUAL_MAX_PLACES = 1000000,
    /* New threads come in bursts, so after finding one the watcher soon looks again. */
    SHORTEST_WATCH_NS = 2 * NS_PER_MS,
    LONGEST_WATCH_NS = 16 * NS_PER_MS,
    /* By then a program has set up its own signal handlers. */
    SETTLED_AFTER_NS = 50 * NS_PER_MS,
};

static bool is_decided;
static bool is_wanted;
static struct sampling_periods periods;
static uint32_t max_places;
static bool may_use_task_clocks;

static struct progress {
    bool is_running;
    bool was_displaced;
    int64_t cpu_at_start_ns;
    int64_t cpu_until_end_ns; /* 0 before */
    uint64_t sampled_ns;
} progress;

static void take_sample(const ucontext_t *context, uint64_t cpu_ns) {
    const int64_t began_ns = clock_ns(CLOCK_MONOTONIC);
    if (samples_take(context, cpu_ns))
        SHARED_ADD(progress.sampled_ns, cpu_ns);
    weights_rest_after(clock_ns(CLOCK_MONOTONIC) - began_ns);
}

static void on_signal(int signal, siginfo_t *info, void *context) {
    const int saved_errno = errno;
    const int64_t cpu_ns = cpu_timers_weigh(info);
    if (cpu_ns > 0 && !sample_signal_is_unwelcome(context))
        take_sample(context, (uint64_t)cpu_ns);
    errno = saved_errno;
    if (cpu_ns == FOREIGN_SIGNAL)
        sample_signal_pass_on(signal, info, context);
}

static int64_t cpu_since_start_ns(void) {
    return clock_ns(CLOCK_PROCESS_CPUTIME_ID) - progress.cpu_at_start_ns;
}

static void watch(void);
static struct background_job watcher = {.purpose = "find the threads to sample", .work = watch};

/* A program with a static copy of libphase replaces the handler too, and so retires a preloaded copy. */
static void watch(void) {
    if (LOAD(progress.was_displaced) || !sample_signal_goes_to(on_signal)) {
        cpu_timers_stop();
        STORE(progress.was_displaced, true);
        STORE(watcher.period_ns, NS_PER_SECOND);
        return;
    }
    STORE(watcher.period_ns,
          cpu_timers_update() ? SHORTEST_WATCH_NS : MIN(2 * watcher.period_ns, LONGEST_WATCH_NS));
    if (!(ACQUIRE(runtime_gate) & GATE_UNSTARTED) && cpu_since_start_ns() >= SETTLED_AFTER_NS)
        signals_install();
}

static void start_sampling(void) {
    if (!is_wanted)
        return;
    if (!samples_start(max_places)) {
        message("out of memory: cannot sample; a lower PHASE_MAX_SAMPLE_PLACES needs less");
        return;
    }
    sample_signal_welcome();
    progress.cpu_at_start_ns = clock_ns(CLOCK_PROCESS_CPUTIME_ID);
    progress.is_running = true;
    cpu_timers_start(sample_signal_number(), periods, may_use_task_clocks);
    watcher.period_ns = SHORTEST_WATCH_NS;
    background_start(&watcher);
}

static void decide(void) {
    is_decided = true;
    is_wanted =
        setting_flag("PHASE_SAMPLE", setting_flag("TAU_SAMPLING", setting_text("TAU_EBS_PERIOD") != NULL));
}

static void start(void) {
    if (!is_decided)
        decide();
    if (!is_wanted)
        return;
    periods.early_ns = 1000 * (int64_t)setting_number("TAU_EBS_PERIOD", USUAL_PERIOD_US, 100, 10000000);
    const bool is_light = setting_flag("PHASE_SAMPLE_LIGHT", false) && !setting_text("TAU_EBS_PERIOD");
    periods.usual_ns = is_light ? LIGHT_FACTOR * periods.early_ns : periods.early_ns;
    max_places = (uint32_t)setting_number("PHASE_MAX_SAMPLE_PLACES", USUAL_MAX_PLACES, 1, 100000000);
    sample_signal_install(on_signal);
    may_use_task_clocks = !setting_flag("PHASE_SAMPLE_TIMERS", false) && sample_signal_is_reserved();
    start_sampling();
}

/* What the environment asks for begins before main, unless tau.conf forbids it. What only tau.conf asks for
 * begins with the first call.
 */
__attribute__((constructor(101))) static void start_at_load(void) {
    if (is_decided ||
        !(setting_text("PHASE_SAMPLE") || setting_text("TAU_SAMPLING") || setting_text("TAU_EBS_PERIOD")))
        return;
    settings_load();
    decide();
    if (is_wanted)
        thread_start_at_load();
}

static void forget_parent(void) {
    progress = (struct progress){0};
    cpu_timers_forget();
}

static void purge(struct thread *thread) {
    if (progress.is_running)
        samples_purge(thread);
}

static bool add_samples(struct snapshot *snapshot) {
    if (!progress.is_running)
        return true;
    struct profile *profile = snapshot->profile;
    const int64_t until_end_ns = LOAD(progress.cpu_until_end_ns);
    const uint64_t sampled_ns = LOAD(progress.sampled_ns);
    const uint64_t cpu_ns = (uint64_t)(until_end_ns > 0 ? until_end_ns : cpu_since_start_ns());
    return VEC_PUSH(profile->code.samplings,
                    {modules_program(), cpu_timers_signalled(), (uint64_t)periods.usual_ns,
                     cpu_ns - MIN(cpu_ns, sampled_ns)}) &&
           samples_add_to(snapshot) &&
           profile_add_note(profile,
                            "threads not sampled, because the system refused a timer; raise 'ulimit -i'",
                            cpu_timers_refused()) &&
           profile_add_note(
               profile, "processes whose sampling ended early, because they took over the sampler's signal",
               LOAD(progress.was_displaced));
}

static void finish(void) {
    cpu_timers_stop();
    if (progress.is_running)
        STORE(progress.cpu_until_end_ns, cpu_since_start_ns());
}

const struct feature sampler_feature = {
    .start = start,
    .after_fork = forget_parent,
    .start_child = start_sampling,
    .purge = purge,
    .finish = finish,
    .snapshot = add_samples,
};
