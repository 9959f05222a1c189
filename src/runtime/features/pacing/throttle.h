/* TAU_THROTTLE: a node with very many, very short calls goes on counting them but stops reading the clock. */
#pragma once

#include "runtime/core/snapshot.h"

/* Reads the settings. If they ask for throttling, gives true and the first call after which that may happen.
 */
bool throttle_start(uint64_t *first_call);
void throttle_review(struct node *node);
/* A snapshot hook. */
bool throttle_describe(struct snapshot *snapshot);
