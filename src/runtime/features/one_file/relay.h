/* Brings the bytes of all ranks to rank 0, in order of rank, along a binomial tree. A rank holds two chunks
 * at a time and talks to at most log2(size) + 1 others, and no message is sent before its receiver asks for
 * it. Every rank of the channel must call relay_pass_on once, and then relay_share_result. */
#pragma once

#include "base/output.h"
#include "profile/contracts/probes.h"

/* Why a rank has nothing to give. A `reason` of 0 stands for none, and the others are the caller's. */
struct obstacle {
    uint32_t reason;
    uint32_t rank;
};

enum { OBSTACLE_IN_MPI = 1, FIRST_CALLERS_OBSTACLE };

/* Gives the obstacle of the lowest rank that has one, among this rank and those below it in the tree. On rank
 * 0 the bytes go to `output`, or nowhere if that is NULL. */
struct obstacle relay_pass_on(const struct rank_channel *channel, struct text own, uint32_t own_obstacle,
                              struct output *output);
/* Gives what rank 0 passed. */
bool relay_share_result(const struct rank_channel *channel, bool result);
