/* The heap over time, by its largest sites. The run is cut into stretches of equal length, which double as it
 * goes on. Each keeps its highest moment and its last. */
#pragma once

#include "runtime/core/snapshot.h"
#include "runtime/features/heap/accounts.h"

/* `sum` has just changed by `bytes`, which took the heap to `total`. Never waits, and keeps errno. */
void history_note_change(int64_t time, int64_t total, const struct site_sum *sum, int64_t bytes);
/* `started_at` is the clock's reading at the time 0. */
bool history_add_to(struct snapshot *snapshot, int64_t started_at);
void history_forget(void);
