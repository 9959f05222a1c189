/* The figures of a comparison. */
#pragma once

#include "analysis/comparison.h"
#include "report/text/metrics.h"

static inline struct label signed_amount(uint32_t unit, double amount) {
    return fabs(amount) < 0.5 ? label_of("0")
                              : label_of("%s%s", amount > 0 ? "+" : "", metric_label(unit, amount).text);
}

static inline struct label signed_duration(double ns) {
    return signed_amount(UNIT_NANOSECONDS, ns);
}

/* Empty if there was nothing before. */
static inline struct label signed_percent(const struct change *change) {
    const double percent = percent_of(change->amount, change->mean[BEFORE]);
    return change->mean[BEFORE] > 0 ? label_of("%+.*f%%", fabs(percent) < 999.95, percent)
                                    : (struct label){""};
}
