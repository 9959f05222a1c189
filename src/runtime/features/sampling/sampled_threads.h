/* Tells which thread a sample is of, though that thread may never have called libphase. A signal handler
 * cannot know the thread's number in the profile, so it takes a tag, which a snapshot turns into that. */
#pragma once

#include "runtime/core/snapshot.h"

/* The tag of a thread whose sample is under a node of its own. */
enum { TAG_OF_NODE = 0 };

/* For the calling thread, which was interrupted in `module`, and works for `leader`. */
uint32_t sampled_thread_tag(const struct thread *leader, uint32_t module);
/* For a sample with TAG_OF_NODE: gives the thread those that it had before its first call. */
void sampled_thread_note_seat(void);
/* Call it before sampling starts, in a fork's child too. */
void sampled_threads_start(void);
