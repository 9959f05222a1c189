/* Which process of which run this is. */
#pragma once

#include "profile/profile.h"

/* What the launcher and the clock told at the start, for the start hooks of later features. */
const struct process *rank_identity(void);

/* Overrules the launcher, but not the program's own rank_set. */
void rank_learn_from_mpi(uint32_t rank, uint32_t size);
/* For a profile that others have stored under its rank. Later changes are refused with a message. */
void rank_keep_for_good(void);

/* Entry points. They overrule the launcher, and the value at writing time counts. */
int rank_set(int64_t rank);
int rank_set_context(int64_t context);
