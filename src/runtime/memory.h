/* Samples of the process's memory. */
#ifndef RUNTIME_MEMORY_H
#define RUNTIME_MEMORY_H

#include "base/text.h"

/* A whole library call; gives 0. The label may be blank. */
int memory_sample_here(struct text label, const void *site);

#endif
