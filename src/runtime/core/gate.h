/* The one word that every start and stop tests. While it is 0 they take the fast path. */
#pragma once

#include "base/compiler.h"

#include <stdbool.h>
#include <stdint.h>

enum gate_bit {
    GATE_OFF = 1, /* switched off or finished: calls return at once */
    GATE_UNSTARTED = 2,
    GATE_SLOW_CLOCK = 4,
    GATE_FILTERING = 8, /* timing, or some group, is disabled */
    GATE_OBSERVED = 16, /* an observer must see every frame: see stack_observe */
    GATE_UNCALLED = 32, /* the program has made no call yet, though the library may have started */
    GATE_GLIMPSED = 64, /* an observer sees most starts: see stack_glimpse */
};

extern INTERNAL uint32_t runtime_gate;

/* What the entry points of users' regions test first. A program that ships with them in place runs switched
 * off, so that case returns without a jump. The jump that a measured call takes instead hides behind its
 * clock read. */
ALWAYS_INLINE bool gate_is_off(uint32_t gate) {
    return RATHER_LIKELY(gate & GATE_OFF);
}

/* For the calls that no glimpse needs. */
ALWAYS_INLINE bool gate_is_shut_for_all(uint32_t gate) {
    return gate & ~(uint32_t)GATE_GLIMPSED;
}

static inline void gate_set(uint32_t bits) {
    __atomic_fetch_or(&runtime_gate, bits, __ATOMIC_RELEASE);
}

static inline void gate_clear(uint32_t bits) {
    __atomic_fetch_and(&runtime_gate, ~bits, __ATOMIC_RELEASE);
}
