/* Which thread is waited for at an OpenMP construct, and in which region it spent the extra time. */
#pragma once

#include "analysis/parallel/losses.h"

struct culprit culprit_among_threads(const struct run *run, const struct outline *outline,
                                     const struct loss_row *loss);
