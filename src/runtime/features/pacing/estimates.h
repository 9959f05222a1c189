/* Automatic timers that have proved tiny and frequent. Every call is counted, but only about one in 64 is
 * timed, and stands for the gap of counted calls before it. The gaps are of random length, so that they
 * cannot fall in step with a loop. */
#pragma once

#include "runtime/core/snapshot.h"
#include "runtime/core/thread.h"

/* As the review of frame.h's pacer. */
void estimates_review(struct thread *thread, struct node *node, int64_t duration, int64_t now);
/* For `pacer.reconcile`. */
bool estimates_reconcile(struct snapshot *snapshot);
