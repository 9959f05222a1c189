/* Prints the percentage of a second in which this thread was interrupted. Unlike the time of a whole run, it
 * does not depend on how fast the processor happens to be. */
#include <stdint.h>
#include <stdio.h>
#include <time.h>

enum { NS_PER_SECOND = 1000000000, LONGEST_CLOCK_READ_NS = 300 };

static int64_t now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

int main(void) {
    int64_t interrupted_ns = 0;
    for (int64_t last = now_ns(), end = last + NS_PER_SECOND; last < end;) {
        const int64_t now = now_ns();
        interrupted_ns += now - last > LONGEST_CLOCK_READ_NS ? now - last : 0;
        last = now;
    }
    printf("%f\n", 100.0 * (double)interrupted_ns / NS_PER_SECOND);
    return 0;
}
