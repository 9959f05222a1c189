#include "runtime/features/events/events.h"

#include "base/float_state.h"
#include "base/lock.h"
#include "runtime/core/entry.h"
#include "runtime/core/ledger.h"
#include "runtime/core/stack.h"
#include "runtime/core/steady.h"

enum { MAX_SERIES = 4000000, FLAG_BITS = 2 };

struct series {
    const struct node *node;
    uint32_t name;
    uint32_t flags;
    STEADY(struct statistics) values;
};

static void purge_series(void *record) {
    struct series *series = record;
    STEADY_CLEAR(series->values);
}

static struct ledger ledger = {
    sizeof(struct series), MAX_SERIES, purge_series,
    .refused = {"event values left out because there was no room for their series"}};
REGISTER(ledger, ledger);
static struct loss not_finite = {"event values left out because they were infinite or NaN"};

/* An event that has a handle. */
struct declared_event {
    uint32_t name;
    uint32_t shown_as;
    bool lacks_context;
};

static struct shelf declared;
/* From the bytes of a name's id to an index into `declared`. Unlike a map, a snapshot may search it. */
static struct names declared_by_name;
static bool has_switched_context;

static struct declared_event *declared_at(uint32_t index) {
    return shelf_at(&declared, index, sizeof(struct declared_event));
}

static struct declared_event *find_declared(uint32_t name) {
    const struct name *entry = names_find(&declared_by_name, (const char *)&name, sizeof name);
    return entry ? declared_at(entry->id) : NULL;
}

static void declare(uint32_t name) {
    shared_lock();
    struct declared_event *event = find_declared(name) ? NULL : shelf_prepare(&declared, sizeof *event);
    if (event) {
        *event = (struct declared_event){name, name};
        shelf_commit(&declared);
        names_add(&declared_by_name, (const char *)&name, sizeof name, declared.count - 1);
    }
    shared_unlock();
}

uint32_t events_declared(uint32_t index) {
    return index < shelf_count(&declared) ? ACQUIRE(declared_at(index)->shown_as) : NONE;
}

int events_rename(const uint32_t *handle, struct text name, const void *site) {
    struct thread *thread = thread_enter_with(name, site);
    if (!thread)
        return 0;
    struct declared_event *event = find_declared(handle_id(thread, handle, HANDLE_EVENT, site));
    if (event)
        PUBLISH(event->shown_as, catalog_intern(name)->id);
    return thread_leave();
}

int events_switch_context(const uint32_t *handle, bool on, const void *site) {
    struct thread *thread = thread_enter();
    if (!thread)
        return 0;
    struct declared_event *event = find_declared(handle_id(thread, handle, HANDLE_EVENT, site));
    if (event)
        STORE(event->lacks_context, !on);
    STORE(has_switched_context, true);
    return thread_leave();
}

/* By its bits, since comparing a signalling NaN would raise a flag. */
static bool is_finite(double value) {
    const uint64_t exponent = (uint64_t)0x7ff << 52;
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (bits & exponent) != exponent;
}

void events_add(struct thread *thread, const struct node *node, uint32_t name, uint32_t flags, double value) {
    if (!is_finite(value)) {
        SHARED_ADD(not_finite.count, 1);
        return;
    }
    struct series *series = ledger_record(&ledger, thread, map_key(node->index, name << FLAG_BITS | flags),
                                          &(struct series){.node = node, .name = name, .flags = flags});
    if (!series)
        return;
    struct statistics values = STEADY_VALUE(series->values);
    const float_state host = float_enter();
    statistics_add(&values, value);
    float_leave(host);
    STEADY_WRITE(series->values, values);
}

int events_create(uint32_t *handle, struct text name, const void *site) {
    if (!handle_is_filled(handle, HANDLE_EVENT) && thread_enter_with(name, site)) {
        const uint32_t id = catalog_intern(name)->id;
        if (!find_declared(id))
            declare(id);
        handle_fill(handle, id, HANDLE_EVENT);
        thread_leave();
    }
    return 0;
}

int events_add_by_handle(const uint32_t *handle, uint32_t flags, double value, const void *site) {
    struct thread *thread = thread_enter();
    if (!thread)
        return 0;
    const uint32_t name = handle_id(thread, handle, HANDLE_EVENT, site);
    const struct declared_event *event = UNLIKELY(LOAD(has_switched_context)) ? find_declared(name) : NULL;
    if (name != NONE)
        events_add(thread, stack_top(thread), name, event && LOAD(event->lacks_context) ? 0 : flags, value);
    return thread_leave();
}

int events_add_by_name(struct text name, uint32_t flags, double value, const void *site) {
    struct thread *thread = thread_enter_with(name, site);
    if (!thread)
        return 0;
    events_add(thread, stack_top(thread), catalog_intern(name)->id, flags, value);
    return thread_leave();
}

static bool add_events(struct snapshot *snapshot) {
    for (struct ledger_cursor at = {&ledger, snapshot}; ledger_next(&at);) {
        const struct series *series = at.record;
        struct event event = {at.node, series->name, series->flags};
        const struct declared_event *settings = find_declared(series->name);
        if (settings && snapshot_has_name(snapshot, LOAD(settings->shown_as)))
            event.name = LOAD(settings->shown_as);
        STEADY_READ(series->values, event.values);
        if (snapshot_has_name(snapshot, event.name) && event.values.count > 0 &&
            !VEC_PUSH(snapshot->profile->events, event))
            return false;
    }
    return true;
}

const struct feature events_feature = {.snapshot = add_events, .losses = {&not_finite, &ledger.refused}};
