/* Who is waited for, and in which region that rank or thread spent the extra time. */
#pragma once

#include "analysis/parallel/losses.h"

/* `all` is what imbalances_of_outline gave. */
struct culprit culprit_among_ranks(const struct run *run, const struct outline *outline,
                                   const imbalances *all, const struct loss_row *loss);
struct culprit culprit_among_threads(const struct run *run, const struct outline *outline,
                                     const struct loss_row *loss);
