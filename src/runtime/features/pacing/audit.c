#include "runtime/features/pacing/audit.h"

#include "base/bytes.h"
#include "base/compiler.h"

enum {
    SHORTEST_AUDIT = 4096,
    LONGEST_AUDIT = 1 << 20,
    WORTHWHILE_AUDIT = 1 << 16, /* however far apart the delays seem */
    DELAYS_PER_AUDIT = 8,
    REST_FACTOR = 4, /* from one audit of a thread to its next, over the price of the first */
    MOST_ACQUITTALS = 4,
    LEAST_GUILTY_SHARE = 10, /* a tenth */
};

static THREAD_LOCAL int64_t next_turn;

static void add_delay(struct delays *delays, int64_t delay) {
    delays->sum += delay;
    delays->second_largest = MAX(delays->second_largest, MIN(delay, delays->largest));
    delays->largest = MAX(delays->largest, delay);
}

/* A delay that has no equal counts little, so that one call never decides. */
static uint64_t recurring(const struct delays *delays) {
    return (uint64_t)(delays->sum - delays->largest + MIN(delays->largest, 2 * delays->second_largest));
}

void audit_note_gap(struct audit *audit, uint64_t gap, int64_t delay, int64_t inside, int64_t price,
                    int64_t now) {
    audit->untimed_calls += gap;
    if (delay == 0 && inside == 0)
        return;
    add_delay(&audit->sampled, (int64_t)gap * inside);
    add_delay(&audit->in_gaps, delay);
    const uint64_t delayed = recurring(&audit->in_gaps);
    const bool has_evidence = audit->was_guilty || recurring(&audit->sampled) > delayed / LEAST_GUILTY_SHARE;
    if (has_evidence)
        audit->acquittals = 0;
    const uint64_t affordable = delayed / ((uint64_t)MAX(price, 1) << audit->acquittals);
    if (affordable < SHORTEST_AUDIT || (!has_evidence && now < next_turn))
        return;
    const uint128 spacing = (uint128)audit->untimed_calls * (uint64_t)audit->in_gaps.second_largest / delayed;
    const uint64_t length = (uint64_t)MIN(MAX(DELAYS_PER_AUDIT * spacing, SHORTEST_AUDIT), LONGEST_AUDIT);
    if (affordable < MIN(length, WORTHWHILE_AUDIT))
        return;
    audit->length = MIN(length, affordable);
    next_turn = now + REST_FACTOR * price * (int64_t)audit->length;
}

bool audit_note_call(struct audit *audit, int64_t inside, int64_t outside) {
    add_delay(&audit->inside, inside);
    audit->outside += outside;
    return ++audit->calls >= audit->length;
}

struct verdict audit_end(struct audit *audit) {
    const uint64_t inside = recurring(&audit->inside), all = inside + (uint64_t)audit->outside;
    const uint128 by_share = all > 0 ? (uint128)recurring(&audit->in_gaps) * inside / all : 0;
    const uint128 by_rate = (uint128)inside * audit->untimed_calls / audit->calls;
    const struct verdict verdict = {(int64_t)MIN(by_share, 2 * by_rate), (int64_t)(inside / audit->calls)};
    const bool is_guilty = inside > all / LEAST_GUILTY_SHARE;
    *audit = (struct audit){.was_guilty = is_guilty,
                            .acquittals = is_guilty ? 0 : MIN(audit->acquittals + 1, MOST_ACQUITTALS)};
    return verdict;
}
