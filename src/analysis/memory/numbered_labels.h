/* Labels of memory samples that differ only in numbers, like "After step 7", as one row. */
#pragma once

#include "analysis/memory/samples.h"

/* Takes what memory_list_points gave. Where LONG_SERIES or more labels are alike, only one stays in the list,
 * and its row gets the samples of all. It is named like "After step #", in `storage`; other names stay NULL.
 */
void memory_fold_numbered_labels(const struct run *run, point_vec *rows, candidate_vec *list,
                                 struct arena *storage);
