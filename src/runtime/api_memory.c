/* The functions of phase.h on memory. */
#include "phase.h"

#include "runtime/fast_path.h"
#include "runtime/memory.h"

void phase_memory_here(const char *label) {
    memory_sample_here(text_of(label), CALL_SITE);
}
