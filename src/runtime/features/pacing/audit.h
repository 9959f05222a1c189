/* Finds the slow calls that hide among a tiny routine's untimed ones. A gap that took much longer than usual
 * shows that something was slow, but not whether it was the routine or its caller. Once such time has added
 * up, a stretch of calls is timed in full, and the time is shared out as it was during that stretch. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Spans of time that were longer than usual. */
struct delays {
    int64_t sum, largest, second_largest;
};

/* A zeroed one has seen nothing. Times are in ticks. */
struct audit {
    struct delays in_gaps; /* since the last audit */
    struct delays sampled; /* what the slow calls that were timed since then would stand for */
    uint64_t untimed_calls;
    uint64_t length; /* in calls; 0 unless an audit is running */
    uint64_t calls;
    struct delays inside; /* the audited calls */
    int64_t outside;
    bool was_guilty;     /* in the last audit */
    uint32_t acquittals; /* in a row; each makes the next audit twice as hard to earn */
};

static inline bool audit_is_running(const struct audit *audit) {
    return audit->length > 0;
}

/* After a gap, with the delay in it and that in the call which ended it. An audit begins once `price` of
 * delay has come together for each call that it would time. Hundreds of routines may see the same delays, so
 * those with no slow call against them take turns. */
void audit_note_gap(struct audit *audit, uint64_t gap, int64_t delay, int64_t inside, int64_t price,
                    int64_t now);
/* During an audit: the delay in a call, and that since the call before. True if it was the last. */
bool audit_note_call(struct audit *audit, int64_t inside, int64_t outside);

struct verdict {
    int64_t owed;           /* the routine's part of the delays in gaps */
    int64_t delay_per_call; /* during the audit */
};

struct verdict audit_end(struct audit *audit);
