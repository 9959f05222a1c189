#include "runtime/api/tau_groups.h"

#include "base/lock.h"
#include "base/message.h"
#include "phase_tau.h"
#include "runtime/core/entry.h"
#include "runtime/core/fast_path.h"
#include "runtime/core/groups.h"

enum { PREDEFINED_BITS = 32, MAX_NAMED_GROUPS = 32 };

static uint32_t group_names[MAX_NAMED_GROUPS]; /* ids, by bit */
static uint32_t group_count;
static bool has_run_out;
static struct map timers_by_key; /* needs the shared lock */

static uint64_t bit_of(uint32_t index) {
    return (uint64_t)1 << (PREDEFINED_BITS + index);
}

/* 0 if it has none. */
static uint64_t find_bit(uint32_t name) {
    for (uint32_t i = 0, count = ACQUIRE(group_count); i < count; i++)
        if (group_names[i] == name)
            return bit_of(i);
    return 0;
}

uint64_t phase_tau_group(const char *name) {
    if (!thread_enter_with(text_of(name), CALL_SITE))
        return handle_region_traits.mask;
    const uint32_t id = catalog_intern(text_of(name))->id;
    shared_lock();
    if (find_bit(id) == 0 && group_count < MAX_NAMED_GROUPS) {
        group_names[group_count] = id;
        PUBLISH(group_count, group_count + 1);
    }
    shared_unlock();
    const uint64_t bit = find_bit(id);
    if (bit == 0 && !__atomic_exchange_n(&has_run_out, true, __ATOMIC_RELAXED))
        message("TAU_GET_PROFILE_GROUP has masks for %d groups; '%s' and later ones get that of TAU_USER",
                MAX_NAMED_GROUPS, catalog_name(id)->text);
    thread_leave();
    return bit != 0 ? bit : handle_region_traits.mask;
}

struct region_traits tau_group_traits(uint64_t mask, struct text group) {
    for (uint32_t i = 0, count = ACQUIRE(group_count); (uint32_t)mask == 0 && i < count; i++)
        if (mask & bit_of(i))
            return (struct region_traits){name_text(catalog_name(group_names[i])), UINT32_MAX, REGION_MASKED};
    return (struct region_traits){group, (uint32_t)mask, REGION_MASKED};
}

uint64_t tau_group_mask(const struct region_attributes *attributes) {
    const uint64_t bit = attributes->mask == UINT32_MAX ? find_bit(attributes->group) : 0;
    return bit != 0 ? bit : attributes->mask;
}

void phase_tau_switch_mask(uint64_t mask, int on) {
    groups_switch_mask((uint32_t)mask, on != 0);
    for (uint32_t i = 0, count = ACQUIRE(group_count); i < count; i++)
        if (mask & bit_of(i))
            groups_switch_named(name_text(catalog_name(group_names[i])), on != 0, CALL_SITE);
}

uint64_t phase_tau_mask_of_key(uint64_t key) {
    const bool is_mask = key != 0 && (key <= UINT32_MAX || (uint32_t)key == 0);
    return is_mask ? key : UINT32_MAX;
}

void phase_tau_map(uint64_t key, const void *timer) {
    if (!timer || !thread_enter())
        return;
    shared_lock();
    map_put(&timers_by_key, key, (uintptr_t)timer);
    shared_unlock();
    thread_leave();
}

void *phase_tau_find(uint64_t key) {
    if (!thread_enter())
        return NULL;
    shared_lock();
    void *timer = map_get_pointer(&timers_by_key, key);
    shared_unlock();
    thread_leave();
    return timer;
}
