/* The entry points that the output of `phase instrument` calls. Their interfaces are in instrument/calls.c.
 */
#include "externals.h"

#include "base/generated_code.h"
#include "runtime/allocations.h"
#include "runtime/generated_regions.h"
#include "runtime/line_counts.h"

#include <stdlib.h>

#define AUTO_SPELLING(symbol, name) \
    EXPORTED extern __typeof__(phase_auto_##name##_) symbol ALIAS_OF(phase_auto_##name##_)

#define AUTO_ENTRY(name, ...)                       \
    EXPORTED int phase_auto_##name##_(__VA_ARGS__); \
    AUTO_SPELLING(phase_auto_##name, name);         \
    AUTO_SPELLING(phase_auto_##name##__, name);     \
    int phase_auto_##name##_(__VA_ARGS__)

AUTO_ENTRY(start, const char *name, const char *path, uint32_t name_length, uint32_t path_length) {
    const uint32_t gate = LOAD(runtime_gate);
    struct thread *thread = this_thread;
    struct node *node = *thread->hint;
    if (LIKELY(!gate && name_is(node->spelling, name, name_length) && node->parent == thread->current &&
               !(node->key & KEY_PHASE)))
        return fast_open(thread, node, CALL_SITE);
    return gate & GATE_OFF
               ? 0
               : generated_start_unhinted(passed(name, name_length), passed(path, path_length), CALL_SITE);
}

AUTO_ENTRY(stop, const char *name, uint32_t length) {
    const uint32_t gate = LOAD(runtime_gate);
    if (UNLIKELY(gate))
        return gate & GATE_OFF ? 0 : generated_close(0, passed(name, length), CALL_SITE, 0);
    const int64_t now = clock_cycles();
    struct thread *thread = this_thread;
    if (UNLIKELY(!name_is(thread->current->spelling, name, length)))
        return generated_close(0, passed(name, length), CALL_SITE, now);
    return fast_close(thread, thread->current, now);
}

AUTO_ENTRY(open, const uint32_t *style, const char *name, const char *path, uint32_t name_length,
           uint32_t path_length) {
    return generated_open(*style, passed(name, name_length), passed(path, path_length), CALL_SITE);
}

AUTO_ENTRY(close, const uint32_t *style, const char *name, uint32_t length) {
    return generated_close(*style, passed(name, length), CALL_SITE, 0);
}

AUTO_ENTRY(stopping, void) {
    return generated_close_all(CALL_SITE);
}

/* What the variables of the running ALLOCATE held before it. Note 0 is always null. */
static THREAD_LOCAL const void **noted_addresses;
static bool has_blocks;

AUTO_ENTRY(note_address, const uint32_t *note, const void *const *address) {
    struct thread *thread = noted_addresses ? NULL : thread_enter();
    if (thread) {
        noted_addresses = arena_alloc(&thread->storage, MAX_NOTED_ADDRESSES * sizeof *noted_addresses);
        thread_leave();
    }
    if (noted_addresses)
        noted_addresses[*note % MAX_NOTED_ADDRESSES] = *address;
    return 0;
}

AUTO_ENTRY(allocated, const uint32_t *note, const void *const *address, const int64_t *bytes,
           const int32_t *line, const char *site, uint32_t length) {
    if (noted_addresses && noted_addresses[*note % MAX_NOTED_ADDRESSES] == *address)
        return 0;
    if (!LOAD(has_blocks))
        STORE(has_blocks, true);
    return allocations_add(&(struct allocation_call){*address, passed(site, length), *line, true, CALL_SITE},
                           *bytes);
}

AUTO_ENTRY(deallocating, const void *const *address, const int32_t *line, const char *site, uint32_t length) {
    return allocations_remove(
        &(struct allocation_call){*address, passed(site, length), *line, true, CALL_SITE});
}

AUTO_ENTRY(releasing, const void *const *address) {
    return allocations_forget(*address);
}

/* With the directive `memory`, `phase fc` links with --wrap, so that the frees which the compiler itself
 * generates come here: for components, INTENT(OUT) and assignments. The __real_ names exist only if the
 * archive is part of such a link, and the plain ones then lead back here. A program's own wrappers take the
 * place of these. */
EXPORTED __attribute__((weak)) void __wrap_free(void *block);
EXPORTED __attribute__((weak)) void *__wrap_realloc(void *block, size_t size);
__attribute__((weak)) void __real_free(void *block);
__attribute__((weak)) void *__real_realloc(void *block, size_t size);

void __wrap_free(void *block) {
    if (LOAD(has_blocks))
        allocations_forget(block);
    (__real_free ? __real_free : free)(block);
}

void *__wrap_realloc(void *block, size_t size) {
    if (LOAD(has_blocks))
        allocations_forget(block);
    return (__real_realloc ? __real_realloc : realloc)(block, size);
}

EXPORTED uint64_t *phase_auto_counters(uint64_t id, void (*describe)(void));

uint64_t *phase_auto_counters(uint64_t id, void (*describe)(void)) {
    return line_counts_of(id, describe);
}

AUTO_ENTRY(describe, const char *part, uint32_t length) {
    return line_counts_describe(passed(part, length));
}

AUTO_ENTRY(find_lines, void) {
    return line_counts_expect();
}
