/* What happened inside each outlier of a series, set beside the nearest ordinary member. Times are those of
 * the busiest threads, summed over ranks. */
#pragma once

#include "analysis/series.h"

struct inspected_part {
    uint32_t node; /* of the outline, below the series */
    uint128 ns;
    uint128 ordinary_ns;
};

struct inspection {
    uint32_t ordinary_point;          /* NONE if no member is ordinary */
    VEC(struct inspected_part) parts; /* those that differ most, the largest difference first */
};

typedef VEC(struct inspection) inspections;

/* Fills an empty list with an item for each of the series' outliers. `node` is the series in the outline. */
void inspect_outliers(inspections *list, const struct series *series, const struct outline *outline,
                      const struct run *source, uint32_t node, size_t most_parts);
void inspections_free(inspections *list);
