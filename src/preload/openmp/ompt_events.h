/* Times the constructs that libomp reports through OMPT. */
#pragma once

#include "preload/openmp/ompt.h"

/* False if the runtime will not report them all. */
bool ompt_events_register(ompt_set_callback *set_callback);
