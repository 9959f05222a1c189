/* The floor of any start/stop pair: two reads of the clock that libphase uses, inlined, and a sum. */
#include "base/clock.h"

int64_t two_clock_reads(int32_t pairs) {
    int64_t total = 0;
    for (int32_t i = 0; i < pairs; i++) {
        const int64_t before = clock_cycles();
        total += clock_cycles() - before;
    }
    return total;
}
