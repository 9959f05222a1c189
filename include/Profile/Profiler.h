/* The older name of TAU.h. As TAU's does, it brings in these system headers even when the macros vanish. */
#ifndef PHASE_TAU_PROFILER_H
#define PHASE_TAU_PROFILER_H

#include "../TAU.h"

#include <sys/types.h>
#include <unistd.h>
#ifdef __cplusplus
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#endif

#endif
