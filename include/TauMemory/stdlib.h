/* Stands in for the system's <stdlib.h>: see blocks.h. Not in C++, whose own headers include this one. */
#pragma GCC system_header
#include_next <stdlib.h>

#ifndef __cplusplus
#include "blocks.h"
#endif
