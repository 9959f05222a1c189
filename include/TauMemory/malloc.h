/* Stands in for the system's <malloc.h>: see blocks.h. */
#pragma GCC system_header
#ifndef PHASE_TAU_MALLOC_H
#define PHASE_TAU_MALLOC_H

/* The macros would garble the system's declarations if <stdlib.h> has come first. */
#pragma push_macro("malloc")
#pragma push_macro("calloc")
#pragma push_macro("realloc")
#pragma push_macro("free")
#undef malloc
#undef calloc
#undef realloc
#undef free
#include_next <malloc.h>
#pragma pop_macro("malloc")
#pragma pop_macro("calloc")
#pragma pop_macro("realloc")
#pragma pop_macro("free")

#include <stdlib.h>

#include "blocks.h"

#endif
