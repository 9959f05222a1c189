/* An event of perf_event_open, in a descriptor that the host may close at any time. All functions are safe in
 * a signal handler, are no cancellation points, and may change errno. */
#pragma once

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stdint.h>

struct perf_event {
    int descriptor;
    uint64_t identity;
};

/* Watches one thread, in user space only, which needs the least permission. Gives NULL, or else why it cannot
 * be done. The upper half of the descriptors that `ulimit -n` allows is left to the host. */
const char *perf_event_open_for(struct perf_event *event, struct perf_event_attr attributes, uint32_t tid);
/* False if the host has closed the descriptor. Its number may then be that of a file of the host's. */
bool perf_event_is_still_ours(const struct perf_event *event);
void perf_event_close(const struct perf_event *event);
