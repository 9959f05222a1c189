/* Time in ticks: the cycle counter where it can be trusted, else nanoseconds of CLOCK_MONOTONIC. A tick count
 * is always positive. Nothing here uses floating point. */
#pragma once

#include "base/compiler.h"

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

enum { NS_PER_SECOND = 1000000000 };

#if defined(PHASE_INJECTED_CLOCK)
/* Unit tests define and advance this. One tick is one nanosecond. */
extern int64_t injected_clock;
#endif

/* Only meaningful while clock_counts_cycles. */
ALWAYS_INLINE int64_t clock_cycles(void) {
#if defined(PHASE_INJECTED_CLOCK)
    return LOAD(injected_clock);
#elif defined(__x86_64__)
    return (int64_t)__builtin_ia32_rdtsc();
#elif defined(__aarch64__)
    int64_t cycles;
    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(cycles));
    return cycles;
#else
    return 0;
#endif
}

extern INTERNAL bool clock_counts_cycles;

/* 0 if the clock does not exist (any more). */
int64_t clock_ns(clockid_t clock);

static inline int64_t clock_ticks(void) {
    return LIKELY(clock_counts_cycles) ? clock_cycles() : clock_ns(CLOCK_MONOTONIC);
}

/* Chooses the source and takes the first calibration reading. */
void clock_start(bool allow_cycles);
const char *clock_name(void);

struct clock_rate {
    uint64_t ns_per_tick; /* fixed point, with 40 bits after the point */
};

/* Measured between clock_start and now, so it gets better as the run goes on. */
struct clock_rate clock_calibrate(void);
/* A cheaper one, for thresholds: it is measured again only when the run has doubled in length. */
struct clock_rate clock_rate_so_far(void);
int64_t clock_from_ns(struct clock_rate rate, uint32_t ns);
/* Rounds down, so that parts never add up to more than their whole. Negative spans give 0. */
uint64_t clock_to_ns(struct clock_rate rate, int64_t ticks);
