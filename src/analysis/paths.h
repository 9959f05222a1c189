/* Paths as plain text, for sentences and for the page. */
#pragma once

#include "profile/run/run.h"

/* The text is raw, and cut if it is too long. */
struct long_label {
    char text[1024];
};

/* The last few names down to a node of a run or an outline, like "Solve > Assemble". */
struct long_label path_label(const struct run *tree, uint32_t node);
/* The same, from below the node `top`. */
struct long_label path_label_below(const struct run *tree, uint32_t top, uint32_t node);
