/* The entry points on memory: TAU's, and those behind the modules. */
#include "externals.h"

#include "profile/profile.h"
#include "runtime/features/allocations/allocations.h"
#include "runtime/features/memory/gauges.h"
#include "runtime/features/memory/periodic.h"

#define CALL(address, site, line) \
    (&(struct allocation_call){address, site, (int32_t)(line), .caller = CALL_SITE})

TAU_ENTRY(track_memory_here, TRACK_MEMORY_HERE, void) {
    return memory_sample_here(text_of(""), CALL_SITE);
}

TAU_ENTRY(track_memory, TRACK_MEMORY, void) {
    return periodic_start(TRACKING_MEMORY);
}

TAU_ENTRY(track_memory_headroom, TRACK_MEMORY_HEADROOM, void) {
    return periodic_start(TRACKING_HEADROOM);
}

TAU_ENTRY(set_interrupt_interval, SET_INTERRUPT_INTERVAL, const int32_t *seconds) {
    return periodic_set_interval(*seconds);
}

TAU_ENTRY(track_memory_headroom_here, TRACK_MEMORY_HEADROOM_HERE, void) {
    return gauge_headroom(EVENT_WITH_CONTEXT);
}

TAU_ENTRY(track_memory_footprint, TRACK_MEMORY_FOOTPRINT, void) {
    return gauge_footprint(0);
}

TAU_ENTRY(track_memory_footprint_here, TRACK_MEMORY_FOOTPRINT_HERE, void) {
    return gauge_footprint(EVENT_WITH_CONTEXT);
}

TAU_ENTRY(track_load, TRACK_LOAD, void) {
    return gauge_load(0);
}

TAU_ENTRY(track_load_here, TRACK_LOAD_HERE, void) {
    return gauge_load(EVENT_WITH_CONTEXT);
}

#define TRACKING_ENTRIES(name, NAME, kind)                              \
    TAU_ENTRY(enable_tracking_##name, ENABLE_TRACKING_##NAME, void) {   \
        return memory_switch_tracking(kind, true);                      \
    }                                                                   \
    TAU_ENTRY(disable_tracking_##name, DISABLE_TRACKING_##NAME, void) { \
        return memory_switch_tracking(kind, false);                     \
    }

TRACKING_ENTRIES(memory, MEMORY, TRACKING_MEMORY)
TRACKING_ENTRIES(memory_headroom, MEMORY_HEADROOM, TRACKING_HEADROOM)
TRACKING_ENTRIES(load, LOAD, TRACKING_LOAD)

TAU_STRING_ENTRY(alloc, ALLOC,
                 (const void *array, const int32_t *line, const int32_t *bytes, const void *site,
                  uint32_t site_length),
                 allocations_add_narrow(CALL(array, TEXT(site), *line), *bytes))

/* What the module libphase_tau makes of TAU_ALLOC with 8-byte integers. */
TAU_STRING_ENTRY(alloc_i8, ALLOC_I8,
                 (const void *array, const int64_t *line, const int64_t *bytes, const void *site,
                  uint32_t site_length),
                 allocations_add(CALL(array, TEXT(site), *line), *bytes))

TAU_STRING_ENTRY(dealloc, DEALLOC,
                 (const void *array, const int32_t *line, const void *site, uint32_t site_length),
                 allocations_remove(CALL(array, TEXT(site), *line)))

TAU_I8_FORM(set_interrupt_interval);
TAU_STRING_I8_FORM(dealloc);

/* An absent label is NULL, with any length. From gfortran, one that is not allocated has a descriptor with no
 * address. */
static int sample_here(struct text label, const void *site) {
    return memory_sample_here(label.start ? label : text_of(""), site);
}

MODULE_STRING_ENTRY(memory_here, (const void *label, uint32_t label_length),
                    sample_here(label ? TEXT(label) : text_of(""), CALL_SITE))

#define ADDRESS_ENTRY(name, parameters, result) \
    BOUND_ENTRY(phase_bind_##name##_at, BY_DESCRIPTOR, parameters, result)

/* `address` is that of the block, in terms of the parameter `array`. */
#define ALLOCATION_ENTRIES(ENTRY, address, kind, integer)                                                   \
    ENTRY(alloc_i4_##kind,                                                                                  \
          (const void *site, const integer *line, const void *array, const int32_t *bytes,                  \
           uint32_t site_length),                                                                           \
          allocations_add_narrow(CALL(address, TEXT(site), *line), *bytes))                                 \
    ENTRY(alloc_i8_##kind,                                                                                  \
          (const void *site, const integer *line, const void *array, const int64_t *bytes,                  \
           uint32_t site_length),                                                                           \
          allocations_add(CALL(address, TEXT(site), *line), *bytes))                                        \
    ENTRY(dealloc_##kind, (const void *site, const integer *line, const void *array, uint32_t site_length), \
          allocations_remove(CALL(address, TEXT(site), *line)))

/* Without BIND(C), `array` is the compiler's own kind of descriptor, which begins with the address too. */
#define DESCRIBED ((const struct descriptor *)array)->address

ALLOCATION_ENTRIES(MODULE_STRING_ENTRY, DESCRIBED, i4, int32_t)
ALLOCATION_ENTRIES(MODULE_STRING_ENTRY, DESCRIBED, i8, int64_t)
ALLOCATION_ENTRIES(ADDRESS_ENTRY, array, i4, int32_t)
ALLOCATION_ENTRIES(ADDRESS_ENTRY, array, i8, int64_t)
