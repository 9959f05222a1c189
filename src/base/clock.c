#include "base/clock.h"

#include "base/bytes.h"
#include "base/files.h"

#ifdef __x86_64__
#include <cpuid.h>
#endif

enum { RATE_FRACTION_BITS = 40, BRACKET_TRIES = 5 };

struct reading {
    int64_t ticks;
    int64_t ns;
};

bool clock_counts_cycles;
static struct reading first_reading;

int64_t clock_ns(clockid_t clock) {
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

static bool cycles_are_steady(void) {
#if defined(PHASE_INJECTED_CLOCK) || defined(__aarch64__)
    return true;
#elif defined(__x86_64__)
    enum { INVARIANT_TSC = 1 << 8 };
    uint32_t eax, ebx, ecx, edx;
    if (!__get_cpuid(0x80000007, &eax, &ebx, &ecx, &edx) || !(edx & INVARIANT_TSC))
        return false;
    /* The kernel leaves this source when it finds the counters of two cores apart. */
    char source[16];
    return file_read_start("/sys/devices/system/clocksource/clocksource0/current_clocksource", source,
                           sizeof source) &&
           strcmp(source, "tsc\n") == 0;
#else
    return false;
#endif
}

/* Keeps the narrowest of a few brackets, as any one of them may be interrupted. */
static struct reading read_both_clocks(void) {
    struct reading best = {0};
    int64_t narrowest = INT64_MAX;
    for (int32_t i = 0; i < BRACKET_TRIES; i++) {
        const int64_t before = clock_ticks();
        const int64_t ns = clock_ns(CLOCK_MONOTONIC);
        const int64_t width = clock_ticks() - before;
        if (width < narrowest) {
            narrowest = width;
            best = (struct reading){before + width / 2, ns};
        }
    }
    return best;
}

void clock_start(bool allow_cycles) {
    clock_counts_cycles = allow_cycles && cycles_are_steady();
    first_reading = read_both_clocks();
}

const char *clock_name(void) {
    return clock_counts_cycles ? "cycle counter" : "CLOCK_MONOTONIC";
}

static bool ticks_are_ns(void) {
#ifdef PHASE_INJECTED_CLOCK
    return true;
#else
    return !clock_counts_cycles;
#endif
}

struct clock_rate clock_calibrate(void) {
    const struct reading now = read_both_clocks();
    if (ticks_are_ns() || now.ticks <= first_reading.ticks)
        return (struct clock_rate){(uint64_t)1 << RATE_FRACTION_BITS};
    const uint128 ns = (uint64_t)(now.ns - first_reading.ns);
    return (struct clock_rate){
        (uint64_t)((ns << RATE_FRACTION_BITS) / (uint64_t)(now.ticks - first_reading.ticks))};
}

struct clock_rate clock_rate_so_far(void) {
    static uint64_t ns_per_tick;
    static int64_t stale_at;
    const int64_t now = clock_ticks();
    if (now >= ACQUIRE(stale_at)) {
        STORE(ns_per_tick, clock_calibrate().ns_per_tick);
        PUBLISH(stale_at, now + (now - first_reading.ticks));
    }
    return (struct clock_rate){LOAD(ns_per_tick)};
}

int64_t clock_from_ns(struct clock_rate rate, uint32_t ns) {
    return (int64_t)(((uint128)ns << RATE_FRACTION_BITS) / MAX(rate.ns_per_tick, 1));
}

uint64_t clock_to_ns(struct clock_rate rate, int64_t ticks) {
    return ticks > 0 ? (uint64_t)((uint128)ticks * rate.ns_per_tick >> RATE_FRACTION_BITS) : 0;
}
