/* The ranks of a set of native files. One file may hold the profiles of many ranks, one after another, and a
 * rank may have several profiles, of which the latest counts. */
#pragma once

#include "profile/files/file_set.h"

/* If the set's first file holds a gathered run, or is a single file with several profiles, this lists each
 * profile in its place. Those of one rank then stand latest first. One whose rank cannot be read is rejected
 * and not listed, so the set may end up empty. */
void native_ranks_list(struct file_set *set);

/* Replaces `profile` by the first good one among the `count` files of one rank. False if there is none. */
bool native_rank_read(struct file_set *set, struct listed_file *files, size_t count, struct profile *profile);
