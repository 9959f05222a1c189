/* TAU's events on memory and on the process. A profile stores them as events, beside its memory records:
 * TAU's files need the least, the most and the squares of each series, which those records lack. */
#pragma once

#include "base/map.h"
#include "profile/profile.h"

#define EVENT_HEAP "Heap Memory Used (KB)"
#define EVENT_HEAP_AT_ENTRY EVENT_HEAP " at Entry"
#define EVENT_HEAP_AT_EXIT EVENT_HEAP " at Exit"
#define EVENT_HEAP_INCREASE "Increase in Heap Memory (KB)"
#define EVENT_HEAP_DECREASE "Decrease in Heap Memory (KB)"
#define EVENT_RESIDENT "Memory Footprint (VmRSS) (KB)"
#define EVENT_PEAK_RESIDENT "Peak Memory Usage Resident Set Size (VmHWM) (KB)"
#define EVENT_HEADROOM "Memory Headroom Left (MB)"
#define EVENT_LEAK_PREFIX "MEMORY LEAK! "
#define EVENT_MALLOC_SIZE "malloc size"
#define EVENT_THREADS "Threads"
#define EVENT_VOLUNTARY_SWITCHES "Voluntary Context Switches"
#define EVENT_FORCED_SWITCHES "Non-voluntary Context Switches"
#define EVENT_LOAD "System load"

enum block_event { BLOCK_ALLOCATED, BLOCK_FREED, BLOCK_OF_ZERO_BYTES, BLOCK_LEAKED };

/* True for an event on the blocks of one line, or on the heap at the start or stop of a region. */
bool tau_event_is_of_blocks(struct text name);

/* Adds events to a profile, with each name once: TAU's rows add up events by the index of their name. Set
 * `profile` and zero the rest. Safe in a signal handler. */
struct tau_events {
    struct profile *profile;
    struct map block_names;
    uint32_t heap_names[SAMPLE_CAUSES]; /* 0 until it is needed */
    VEC(char) text;
};

/* Both add nothing for an empty series, and give false when memory has run out. */
bool tau_add_heap_event(struct tau_events *events, const struct memory_source *source,
                        struct statistics kibibytes);
bool tau_add_block_event(struct tau_events *events, enum block_event kind, const struct allocation *origin,
                         struct statistics bytes);
/* Only needed after tau_add_block_event. */
void tau_events_free(struct tau_events *events);
