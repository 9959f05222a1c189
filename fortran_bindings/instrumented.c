/* The entry points that the output of `phase instrument` calls. Their interfaces are in instrument/calls.c.
 */
#include "externals.h"

#include "runtime/core/entry.h"
#include "runtime/features/allocations/implicit.h"
#include "runtime/features/automatic/generated_regions.h"
#include "runtime/features/automatic/line_counts.h"
#include "select/generated_code.h"

#define AUTO_SPELLING(symbol, name) \
    EXPORTED extern __typeof__(phase_auto_##name##_) symbol ALIAS_OF(phase_auto_##name##_)

#define AUTO_ENTRY(name, ...)                       \
    EXPORTED int phase_auto_##name##_(__VA_ARGS__); \
    AUTO_SPELLING(phase_auto_##name, name);         \
    AUTO_SPELLING(phase_auto_##name##__, name);     \
    int phase_auto_##name##_(__VA_ARGS__)

AUTO_ENTRY(start, const char *name, const char *path, uint32_t name_length, uint32_t path_length) {
    return generated_start(passed(name, name_length), passed(path, path_length), CALL_SITE);
}

AUTO_ENTRY(stop, const char *name, uint32_t length) {
    return generated_stop(passed(name, length), CALL_SITE);
}

AUTO_ENTRY(open, const uint32_t *style, const char *name, const char *path, uint32_t name_length,
           uint32_t path_length) {
    return generated_open(*style, passed(name, name_length), passed(path, path_length), CALL_SITE);
}

AUTO_ENTRY(close, const uint32_t *style, const char *name, uint32_t length) {
    return generated_close(*style, passed(name, length), CALL_SITE);
}

AUTO_ENTRY(stopping, void) {
    return generated_close_all(CALL_SITE);
}

/* What the variables of the running ALLOCATE held before it. Note 0 is always null. */
static THREAD_LOCAL const void **noted_addresses;
static THREAD_LOCAL const struct thread *noted_in; /* the seat that owns them */

AUTO_ENTRY(note_address, const uint32_t *note, const void *const *address) {
    struct thread *thread = noted_in == this_thread ? NULL : thread_enter();
    if (thread) {
        static const char key;
        noted_addresses = thread_block(thread, &key, MAX_NOTED_ADDRESSES * sizeof *noted_addresses);
        noted_in = thread;
        thread_leave();
    }
    if (noted_addresses)
        noted_addresses[*note % MAX_NOTED_ADDRESSES] = *address;
    return 0;
}

static int add_block(uint32_t note, const struct allocation_call *call, int64_t bytes) {
    if (noted_addresses && noted_addresses[note % MAX_NOTED_ADDRESSES] == call->address)
        return 0;
    implicit_note_allocate_statement();
    return allocations_add(call, bytes);
}

AUTO_ENTRY(allocated, const uint32_t *note, const void *const *address, const int64_t *bytes,
           const int32_t *line, const char *site, uint32_t length) {
    return add_block(*note, &(struct allocation_call){*address, passed(site, length), *line, true, CALL_SITE},
                     *bytes);
}

AUTO_ENTRY(deallocating, const void *const *address, const int32_t *line, const char *site, uint32_t length) {
    return allocations_remove(
        &(struct allocation_call){*address, passed(site, length), *line, true, CALL_SITE});
}

AUTO_ENTRY(releasing, const void *const *address) {
    allocations_forget(*address);
    return 0;
}

/* Calls come here instead of phase_auto_allocated_ if those of the malloc family are wrapped too. */
EXPORTED __typeof__(phase_auto_allocated_) __wrap_phase_auto_allocated_;

int __wrap_phase_auto_allocated_(const uint32_t *note, const void *const *address, const int64_t *bytes,
                                 const int32_t *line, const char *site, uint32_t length) {
    implicit_note_wrapped();
    return add_block(*note, &(struct allocation_call){*address, passed(site, length), *line, true, CALL_SITE},
                     *bytes);
}

AUTO_ENTRY(assigning, const int32_t *line, const char *site, uint32_t length) {
    implicit_begin_assignment(&(struct allocation_call){NULL, passed(site, length), *line, true, CALL_SITE});
    return 0;
}

AUTO_ENTRY(assigned, void) {
    implicit_end_assignment();
    return 0;
}

AUTO_ENTRY(held, const void *const *address) {
    implicit_note_old_block(*address);
    return 0;
}

AUTO_ENTRY(holds, const void *const *address, const int64_t *bytes) {
    implicit_note_new_block(*address, *bytes);
    return 0;
}

EXPORTED uint64_t *phase_auto_counters(uint64_t id, void (*describe)(void));

uint64_t *phase_auto_counters(uint64_t id, void (*describe)(void)) {
    return line_counts_of(id, describe);
}

/* Adds one to the calling thread's counter. They are numbered from 1. */
EXPORTED void phase_auto_count(uint64_t id, void (*describe)(void), uint64_t counter);

void phase_auto_count(uint64_t id, void (*describe)(void), uint64_t counter) {
    line_counts_of(id, describe)[counter - 1]++;
}

AUTO_ENTRY(describe, const char *part, uint32_t length) {
    return line_counts_describe(passed(part, length));
}

AUTO_ENTRY(find_lines, void) {
    return line_counts_expect();
}
