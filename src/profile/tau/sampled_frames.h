/* The stack of a sample as routines and lines, spelled as TAU's rows have them. Safe in a signal handler. */
#pragma once

#include "base/lines/location.h"
#include "base/output.h"
#include "profile/profile.h"

/* Fills in the locations of one of the profile's modules, as far as it can. */
typedef void tau_locator(const struct profile *profile, uint32_t module, struct locations *locations,
                         void *context);

struct sampled_frame {
    uint32_t module;     /* NONE for the calls that are not known */
    const char *routine; /* these as in struct source_link and struct location */
    const char *file;
    uint32_t line;
    bool is_outlined;
};

/* A zeroed one is empty. */
struct sampled_frames {
    const struct profile *profile;
    VEC(struct locations) by_module;
    struct location_pool pool;
    VEC(struct sampled_frame) stack; /* of the latest sample, the innermost first */
};

/* Both of these leave things out if memory runs out, which pages_failures tells. */
void sampled_frames_locate(struct sampled_frames *frames, const struct profile *profile, tau_locator *locate,
                           void *context);
/* Keeps at most so many frames. The stack ends with the start of the thread, with the routine that started
 * the sample's node, or else with a frame that has no module. The reader tells them apart by that. */
void sampled_frames_trace(struct sampled_frames *frames, const struct sample *sample, size_t most);
void sampled_frames_free(struct sampled_frames *frames);

void tau_put_frame(struct output *output, const struct sampled_frames *frames,
                   const struct sampled_frame *frame);
