/* Learns which part of memory is the calling thread's stack, and so can be read directly. */
#pragma once

#include "base/unwind/memory.h"

/* What is known so far, which may be nothing. Looking costs far more than a few careful reads. So it is done
 * only once the thread has often been found elsewhere, and ever more rarely while it does not help. `lines`
 * is working space. Safe in a signal handler. */
struct address_range own_stack(uint64_t stack_pointer, char *lines, size_t size);
