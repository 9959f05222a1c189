/* The one word that every start and stop tests. While it is 0 they take the fast path. */
#pragma once

#include "base/compiler.h"

#include <stdint.h>

enum gate_bit {
    GATE_OFF = 1, /* switched off or finished: calls return at once */
    GATE_UNSTARTED = 2,
    GATE_SLOW_CLOCK = 4,
    GATE_FILTERING = 8, /* timing, or some group, is disabled */
    GATE_OBSERVED = 16, /* an observer must see every frame: see stack_observe */
    GATE_UNCALLED = 32, /* the program has made no call yet, though the library may have started */
};

extern INTERNAL uint32_t runtime_gate;

static inline void gate_set(uint32_t bits) {
    __atomic_fetch_or(&runtime_gate, bits, __ATOMIC_RELEASE);
}

static inline void gate_clear(uint32_t bits) {
    __atomic_fetch_and(&runtime_gate, ~bits, __ATOMIC_RELEASE);
}
