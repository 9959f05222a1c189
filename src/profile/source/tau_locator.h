/* For writing samples into TAU's files from the command, where the store may know more than the binaries. */
#pragma once

#include "base/lines/location.h"
#include "profile/profile.h"

/* A tau_locator whose context is a struct store. The locations point into that. */
void locate_in_store(const struct profile *profile, uint32_t module, struct locations *locations,
                     void *store);
