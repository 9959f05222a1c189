/* A sample's stack as a programmer thinks of it: the routines of the program, inlined ones too, and then what
 * the last of them has asked of a library. Start-up code and the inside of a runtime are left out. */
#pragma once

#include "analysis/code/sampled.h"

typedef VEC(const struct source_place *) place_vec;

/* Start with only `sampled` set, and use it for any number of samples. */
struct frame_builder {
    struct sampled *sampled;
    /* The outermost first. Only their places are filled in, and for one in a library its activity. */
    sampled_rows frames;
    place_vec machine; /* one for each call on the stack and for the sample itself, the outermost first */
    place_vec inlined;
};

/* Fills `machine` with the calls of the stack `host`, which may be NONE, and then the sample's own from
 * number `first` on. */
void frames_read(struct frame_builder *builder, const struct run_sample *sample, uint32_t host, size_t first);
/* Turns those into `frames`, of which there is at least one. */
void frames_build(struct frame_builder *builder, const struct run_sample *sample);
void frames_free(struct frame_builder *builder);

/* The first machine frame of the user's code, or the number of frames. */
size_t frames_first_of_users(const struct frame_builder *builder);
/* True if there is such a machine frame, and it is the body of an OpenMP construct. */
bool frames_is_body(const struct frame_builder *builder, size_t at);
