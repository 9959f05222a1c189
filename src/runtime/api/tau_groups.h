/* TAU's masks of groups have 64 bits. The lower half holds its predefined groups. Each name that
 * TAU_GET_PROFILE_GROUP is given gets a bit of the upper half, which stands for the group of that name. */
#pragma once

#include "runtime/core/catalog.h"

/* `group` is the name to use unless the mask has one. */
struct region_traits tau_group_traits(uint64_t mask, struct text group);
uint64_t tau_group_mask(const struct region_attributes *attributes);
