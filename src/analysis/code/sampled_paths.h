/* The way from the main program, or from a region, to each sample. */
#pragma once

#include "analysis/code/sampled.h"

struct sampled_path {
    const struct run_sample *sample;
    const struct sampled_row *frames;
    size_t count;
    size_t outside_node; /* how many of them were there before the sample's node was started */
    double part;         /* of the sample's time and count that this path stands for */
};

/* Visits every sample's stack. That of an OpenMP worker gets the callers of its parallel region, and where
 * the leader came there in several ways, it is shared among them as the leader's time is. */
void sampled_each_path(struct sampled *sampled, void (*visit)(void *context, const struct sampled_path *path),
                       void *context);

/* Replaces `kept` with the indexes of the frames inside the node, or else of the last, with recursion folded:
 * no routine calls itself, and no call from one routine to another stands twice. */
void sampled_path_fold(const struct sampled_path *path, index_vec *kept);
