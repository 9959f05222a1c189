/* The entry points on memory: TAU's, and those behind the modules. */
#include "externals.h"

#include "runtime/memory.h"

TAU_ENTRY(track_memory_here, TRACK_MEMORY_HERE, void) {
    return memory_sample_here(text_of(""), CALL_SITE);
}

MODULE_ENTRY(memory_here, const struct descriptor *label) {
    memory_sample_here(described(label), CALL_SITE);
}
