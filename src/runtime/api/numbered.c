#include "runtime/api/numbered.h"

#include "runtime/core/entry.h"
#include "runtime/core/fast_path.h"
#include "runtime/core/shortcuts.h"
#include "runtime/core/stack.h"

#include <alloca.h>

enum { SUFFIX_SIZE = sizeof "[-9223372036854775808]" };

/* Builds backwards from `end`. A name of impossible length stays unread, to be refused further on. */
static struct text add_number(char *end, struct text name, int64_t number) {
    if (UNLIKELY(name.length > MAX_NAME_LENGTH))
        return name;
    name = catalog_clean(name);
    char *at = end;
    *--at = ']';
    uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;
    do
        *--at = (char)('0' + rest % 10);
    while ((rest /= 10) > 0);
    if (number < 0)
        *--at = '-';
    *--at = '[';
    at = memcpy(at - name.length, name.start, name.length);
    return (struct text){at, (size_t)(end - at)};
}

ALWAYS_INLINE size_t room_for(struct text name) {
    return (name.length <= MAX_NAME_LENGTH ? name.length : 0) + SUFFIX_SIZE;
}

/* On the caller's stack, so that a stop cannot find room where its start found none. */
#define WITH_NUMBER(name, number) add_number((char *)alloca(room_for(name)) + room_for(name), name, number)

static bool is_off(void) {
    return LOAD(runtime_gate) & GATE_OFF;
}

static uint32_t id_of(struct text name, int64_t number) {
    return catalog_intern(WITH_NUMBER(name, number))->id;
}

ALWAYS_INLINE uint64_t shortcut_number(struct text name, int64_t number) {
    return shortcut_number_of(name) + hash_mix((uint64_t)number);
}

NEVER_INLINE int numbered_start_slowly(struct text name, int64_t number, uint32_t kind, const void *site) {
    struct thread *thread = thread_enter_with(name, site);
    if (!thread)
        return 0;
    const struct text whole = WITH_NUMBER(name, number);
    if (whole.length > MAX_NAME_LENGTH) {
        report_bad_call(thread, VIOLATION_BAD_LENGTH, site);
        return thread_leave();
    }
    const uint32_t region = catalog_define(catalog_intern(whole)->id, &named_region_traits);
    const struct text stem = constants_hold(name) ? name : name_text(catalog_intern(name));
    if (spelling_has_room(name, number) && stem.length == name.length &&
        memcmp(stem.start, name.start, name.length) == 0)
        timing_start_spelt(
            thread, region, kind, site,
            &(struct way_back){spelling_numbered(stem, (int32_t)number), shortcut_number(name, number)});
    else
        timing_start(thread, region, kind, site);
    return thread_leave();
}

int numbered_start_unguessed(struct text name, int32_t number, uint32_t kind, const void *site) {
    struct thread *thread = this_thread;
    struct node *node = shortcut_follow(thread->shortcuts, thread->position, shortcut_number(name, number),
                                        spelling_numbered(name, number), name.length);
    return node ? fast_open(thread, node, kind, site) : numbered_start_slowly(name, number, kind, site);
}

int numbered_stop_slowly(struct text name, int64_t number, const void *site) {
    return is_off() ? 0 : fast_stop_name(WITH_NUMBER(name, number), site);
}

int numbered_create(uint32_t *handle, struct text name, int64_t number, const void *site) {
    return is_off() ? 0 : fast_create(handle, WITH_NUMBER(name, number), site);
}

/* An iteration that a repair closed, and whose stop never came, must not swallow all the later ones. */
static void drop_abandoned_iteration(const struct thread *thread, struct region_state *state,
                                     struct text name) {
    const uint32_t region = id_of(name, (int64_t)state->iteration);
    const struct region_state *own = thread_find_region(thread, region);
    if (own && own->closed_early > 0 && !stack_find(thread, region)) {
        state->open_iterations = 0;
        state->iteration++;
    }
}

int numbered_start_next(struct text name, uint32_t kind, const void *site) {
    static const struct region_traits no_group = {{"", 0}, 0, 0};
    struct thread *thread = thread_enter_with(name, site);
    if (!thread)
        return 0;
    struct region_state *state = thread_region(thread, catalog_intern(name)->id);
    if (state && state->open_iterations > 0)
        drop_abandoned_iteration(thread, state, name);
    if (state)
        state->open_iterations++;
    const uint32_t region = id_of(name, state ? (int64_t)state->iteration : 0);
    timing_start(thread, catalog_define(region, &no_group), kind, site);
    return thread_leave();
}

int numbered_stop_next(struct text name, const void *site) {
    struct thread *thread = thread_enter_with(name, site);
    if (!thread)
        return 0;
    const int64_t now = clock_ticks();
    struct region_state *state = thread_find_region(thread, catalog_intern(name)->id);
    timing_stop(thread, id_of(name, state ? (int64_t)state->iteration : 0), site, now);
    if (state && state->open_iterations > 0 && --state->open_iterations == 0)
        state->iteration++;
    return thread_leave();
}
