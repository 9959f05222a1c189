#include "runtime/core/groups.h"

#include "base/lock.h"
#include "runtime/core/entry.h"

enum switch_position { FOLLOWS_MASK, SWITCHED_ON, SWITCHED_OFF };

struct named_switch {
    uint32_t group;
    uint32_t position;
};

static bool timing_is_off;
static bool unmasked_are_off; /* regions without a mask follow only the switch for all groups */
static uint32_t bits_off;
static struct shelf named_switches;

static struct named_switch *switch_at(uint32_t index) {
    return shelf_at(&named_switches, index, sizeof(struct named_switch));
}

static struct named_switch *find_switch(uint32_t group) {
    for (uint32_t i = shelf_count(&named_switches); i-- > 0;)
        if (switch_at(i)->group == group)
            return switch_at(i);
    return NULL;
}

bool groups_allow(uint32_t region) {
    if (LOAD(timing_is_off))
        return false;
    const struct region_attributes *attributes = region_attributes(region);
    const struct named_switch *named = find_switch(attributes->group);
    if (named && LOAD(named->position) != FOLLOWS_MASK)
        return LOAD(named->position) == SWITCHED_ON;
    return region_flags(region) & REGION_MASKED ? (attributes->mask & ~LOAD(bits_off)) != 0
                                                : !LOAD(unmasked_are_off);
}

static bool begin_switching(void) {
    if (!thread_enter())
        return false;
    shared_lock();
    return true;
}

static int end_switching(void) {
    bool is_filtering = timing_is_off || unmasked_are_off || bits_off != 0;
    for (uint32_t i = 0; i < named_switches.count; i++)
        is_filtering |= switch_at(i)->position == SWITCHED_OFF;
    if (is_filtering)
        gate_set(GATE_FILTERING);
    else
        gate_clear(GATE_FILTERING);
    shared_unlock();
    return thread_leave();
}

int groups_switch_timing(bool on) {
    if (!begin_switching())
        return 0;
    STORE(timing_is_off, !on);
    return end_switching();
}

int groups_switch_mask(uint32_t mask, bool on) {
    if (!begin_switching())
        return 0;
    STORE(bits_off, on ? bits_off & ~mask : bits_off | mask);
    return end_switching();
}

int groups_switch_all(bool on) {
    if (!begin_switching())
        return 0;
    STORE(bits_off, on ? 0 : UINT32_MAX);
    STORE(unmasked_are_off, !on);
    for (uint32_t i = 0; i < named_switches.count; i++)
        STORE(switch_at(i)->position, FOLLOWS_MASK);
    return end_switching();
}

int groups_switch_named(struct text group, bool on, const void *site) {
    if (!thread_enter_with(group, site))
        return 0;
    const uint32_t id = catalog_intern(group)->id;
    shared_lock();
    struct named_switch *named = find_switch(id);
    if (!named && (named = shelf_prepare(&named_switches, sizeof *named))) {
        named->group = id;
        shelf_commit(&named_switches);
    }
    if (named)
        STORE(named->position, on ? SWITCHED_ON : SWITCHED_OFF);
    return end_switching();
}
