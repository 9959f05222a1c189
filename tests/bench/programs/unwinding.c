/* Prints the least nanoseconds that an unwinding takes, and its frames. It is built with the private headers.
 */
#include "base/constants.h"
#include "runtime/process/modules.h"

#include <stdio.h>
#include <time.h>

static double now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e9 * (double)now.tv_sec + (double)now.tv_nsec;
}

static NEVER_INLINE void measure(void) {
    enum { ROUNDS = 200, REPEATS = 100 };
    struct unwinder *unwinder = modules_unwinder();
    ucontext_t context;
    getcontext(&context);
    double least = 1e9;
    uint32_t frames = 0;
    for (int32_t round = 0; round < ROUNDS; round++) {
        const double began = now_ns();
        for (int32_t i = 0; i < REPEATS; i++) {
            const struct unwound_stack *stack = unwind(unwinder, &context);
            frames = stack->count;
            unwind_release(stack);
        }
        const double each = (now_ns() - began) / REPEATS;
        least = MIN(least, each);
    }
    printf("%f %u\n", least, frames);
}

/* Each saves registers, as a routine with work to do would. */
#if defined(__x86_64__)
#define SAVED "rbx", "r12", "r13"
#else
#define SAVED "memory"
#endif
#define CALLER(name, callee)              \
    static NEVER_INLINE void name(void) { \
        callee();                         \
        __asm__ volatile("" ::: SAVED);   \
    }
#define FIVE_CALLERS(name, callee) \
    CALLER(name##1, callee)        \
    CALLER(name##2, name##1) CALLER(name##3, name##2) CALLER(name##4, name##3) CALLER(name, name##4)

FIVE_CALLERS(a, measure)
FIVE_CALLERS(b, a)
FIVE_CALLERS(c, b)
FIVE_CALLERS(d, c)
FIVE_CALLERS(e, d)

int main(void) {
    constants_find();
    e();
    return 0;
}
