/* The functions of phase_tau.h, but for those of the tau_*.c beside this file. */
#include "phase_tau.h"

#include "base/message.h"
#include "base/output.h"
#include "runtime/api/numbered.h"
#include "runtime/api/tau_groups.h"
#include "runtime/api/tau_names.h"
#include "runtime/api/totals.h"
#include "runtime/core/entry.h"
#include "runtime/core/fast_path.h"
#include "runtime/core/groups.h"
#include "runtime/core/stack.h"
#include "runtime/features/events/events.h"
#include "runtime/features/memory/periodic.h"
#include "runtime/process/dumps.h"
#include "runtime/process/lifecycle.h"
#include "runtime/process/metadata.h"
#include "runtime/process/paths.h"
#include "runtime/process/rank.h"

/* Longer than any name that is put together from parts; the rest is cut. */
enum { JOINED_SIZE = 4096 };

union packed_handle {
    const void *opaque;
    uint32_t words[2];
};
_Static_assert(sizeof(void *) == sizeof(phase_handle), "a handle travels as a pointer");

#define WORDS_OF(handle) ((union packed_handle){handle}.words)

/* Only the first of several threads writes, so each may read its variable once its own call is over. */
static void fill_once(void **variable, void *handle) {
    void *empty = NULL;
    __atomic_compare_exchange_n(variable, &empty, handle, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
}

static struct text joined(char buffer[JOINED_SIZE], struct text first, const char *gap, struct text second) {
    if (catalog_clean(second).length == 0)
        return first;
    struct output text = output_to_string(buffer, JOINED_SIZE);
    put_format(&text, "%.*s%s%.*s", (int)first.length, first.start, gap, (int)second.length, second.start);
    return (struct text){buffer, text.length};
}

void Tau_start(const char *name) {
    fast_start_name(text_of(name), KEY_TIMER, CALL_SITE);
}

void Tau_static_phase_start(const char *name) {
    fast_start_name(text_of(name), KEY_PHASE, CALL_SITE);
}

void Tau_stop(const char *name) {
    fast_stop_name(text_of(name), CALL_SITE);
}

void Tau_static_phase_stop(const char *name) ALIAS_OF(Tau_stop);
void Tau_pure_start(const char *name) ALIAS_OF(Tau_start);
void Tau_pure_stop(const char *name) ALIAS_OF(Tau_stop);

void Tau_set_node(int node) {
    rank_set(node);
}

void Tau_metadata(const char *name, const char *value) {
    metadata_set(text_of(name), text_of(value), CALL_SITE);
}

void Tau_trigger_userevent(const char *name, double value) {
    events_add_by_name(text_of(name), 0, value, CALL_SITE);
}

int Tau_dump(void) {
    return dumps_thread();
}

int Tau_dump_prefix(const char *prefix) {
    return dumps_all_threads(text_of(prefix), CALL_SITE);
}

void phase_tau_register_fork(int32_t node, int wants_parents_data) {
    if (wants_parents_data && !(LOAD(runtime_gate) & GATE_OFF))
        message("TAU_INCLUDE_PARENT_DATA is not supported; the profile of rank %d begins at the fork", node);
    if (node >= 0 && node != Tau_get_node())
        paths_leave_fork_folder();
    rank_set(node);
}

void phase_tau_init(int *argc, char ***argv) {
    lifecycle_touch();
    for (int at = 1; argc && argv && at + 1 < *argc; at++) {
        char **arguments = *argv + at;
        if (strcasecmp(arguments[0], "--profile") != 0)
            continue;
        groups_switch_all(false);
        for (struct text rest = text_of(arguments[1]); rest.length > 0;)
            groups_switch_named(text_split(&rest, "+"), true, CALL_SITE);
        *argc -= 2;
        memmove(arguments, arguments + 2, (size_t)(*argc - at + 1) * sizeof *arguments);
        return;
    }
}

static void *create(struct text name, const char *type, uint64_t mask, const char *group, const void *site) {
    static const char prefix[] = "TAU_GROUP_";
    if (group && strncmp(group, prefix, strlen(prefix)) == 0)
        group += strlen(prefix);
    char buffer[JOINED_SIZE];
    union packed_handle timer = {NULL};
    const struct text whole = joined(buffer, name, " ", text_of(type));
    const struct region_traits traits = tau_group_traits(mask, text_of(group));
    timing_create_with(timer.words, whole, &traits, site);
    if (whole.start == buffer && timer.opaque && thread_enter()) {
        tau_names_note(timer.words[0] >> HANDLE_ID_SHIFT, name, text_of(type));
        thread_leave();
    }
    return (void *)timer.opaque;
}

void *phase_tau_timer(const char *name, const char *type, uint64_t mask, const char *group) {
    return create(text_of(name), type, mask, group, CALL_SITE);
}

void phase_tau_timer_once(void **timer, const char *name, const char *type, uint64_t mask,
                          const char *group) {
    if (UNLIKELY(!ACQUIRE(*timer)) && !(LOAD(runtime_gate) & GATE_OFF))
        fill_once(timer, create(text_of(name), type, mask, group, CALL_SITE));
}

void *phase_tau_next_timer(uint64_t *count, const char *name, const char *gap, const char *type,
                           uint64_t mask, const char *group) {
    char buffer[JOINED_SIZE], number[24];
    struct output text = output_to_string(number, sizeof number);
    put_format(&text, "[%lu]", SHARED_ADD(*count, 1) + 1);
    return create(joined(buffer, text_of(name), gap, text_of(output_string(&text))), type, mask, group,
                  CALL_SITE);
}

void phase_tau_start_timer(const void *timer) {
    fast_start_handle(WORDS_OF(timer), KEY_TIMER, CALL_SITE);
}

void phase_tau_start_phase(const void *timer) {
    fast_start_handle(WORDS_OF(timer), KEY_PHASE, CALL_SITE);
}

void phase_tau_stop(const void *timer) {
    fast_stop_handle(WORDS_OF(timer), CALL_SITE);
}

/* The innermost region that a user started, or NONE. */
static uint32_t innermost_region(const struct thread *thread) {
    const struct node *node = stack_top(thread);
    while (node->depth > 0 && (node->flags & NODE_AUTOMATIC))
        node = node->parent;
    return node->depth > 0 ? node_region(node) : NONE;
}

void phase_tau_stop_innermost(void) {
    struct thread *thread = thread_enter();
    if (!thread)
        return;
    const uint32_t region = innermost_region(thread);
    timing_stop(thread, region != NONE ? region : catalog_intern(text_of("global timer"))->id, CALL_SITE, 0);
    thread_leave();
}

void phase_tau_start_next_timer(const char *name) {
    numbered_start_next(text_of(name), KEY_TIMER, CALL_SITE);
}

void phase_tau_start_next_phase(const char *name) {
    numbered_start_next(text_of(name), KEY_PHASE, CALL_SITE);
}

void phase_tau_stop_next(const char *name) {
    numbered_stop_next(text_of(name), CALL_SITE);
}

void phase_tau_rename(const void *timer, const char *name, const char *type) {
    struct thread *thread = thread_enter_with(text_of(name), CALL_SITE);
    if (!thread)
        return;
    const uint32_t region = handle_id(thread, WORDS_OF(timer), HANDLE_REGION, CALL_SITE);
    if (region != NONE) {
        char buffer[JOINED_SIZE];
        const struct text stem = name ? text_of(name) : name_text(catalog_name(region));
        const uint32_t shown_as = catalog_intern(joined(buffer, stem, " ", text_of(type)))->id;
        tau_names_note(shown_as, name ? stem : text_of(tau_names_parts(region).name), text_of(type));
        catalog_rename(region, shown_as);
    }
    thread_leave();
}

void phase_tau_regroup(const void *timer, const char *group) {
    struct thread *thread = thread_enter_with(text_of(group), CALL_SITE);
    if (!thread)
        return;
    const uint32_t region = handle_id(thread, WORDS_OF(timer), HANDLE_REGION, CALL_SITE);
    if (region != NONE)
        catalog_regroup(region, catalog_intern_optional(text_of(group)));
    thread_leave();
}

phase_totals phase_tau_read(const void *timer) {
    return totals_in_microseconds(WORDS_OF(timer), CALL_SITE);
}

void phase_tau_set_mask(const void *timer, uint64_t mask) {
    struct thread *thread = thread_enter();
    if (!thread)
        return;
    const uint32_t region = handle_id(thread, WORDS_OF(timer), HANDLE_REGION, CALL_SITE);
    const struct region_traits traits = tau_group_traits(mask, text_of(""));
    if (region != NONE)
        catalog_remask(region, traits.mask);
    if (region != NONE && traits.group.length > 0)
        catalog_regroup(region, catalog_intern(traits.group)->id);
    thread_leave();
}

phase_tau_description phase_tau_describe(const void *timer) {
    phase_tau_description description = {"", "", "", 0};
    struct thread *thread = thread_enter();
    if (!thread)
        return description;
    const uint32_t region = handle_id(thread, WORDS_OF(timer), HANDLE_REGION, CALL_SITE);
    if (region != NONE) {
        const struct region_attributes *attributes = region_attributes(region);
        const struct timer_parts parts = tau_names_parts(tau_names_shown(region));
        description = (phase_tau_description){
            parts.name, parts.type, attributes->group == NONE ? "" : catalog_name(attributes->group)->text,
            tau_group_mask(attributes)};
    }
    thread_leave();
    return description;
}

void phase_tau_event_once(void **event, const char *name) {
    if (ACQUIRE(*event))
        return;
    union packed_handle created = {NULL};
    events_create(created.words, text_of(name), CALL_SITE);
    fill_once(event, (void *)created.opaque);
}

void phase_tau_event(const void *event, double value) {
    events_add_by_handle(WORDS_OF(event), 0, value, CALL_SITE);
}

void phase_tau_context_event(const void *event, double value) {
    events_add_by_handle(WORDS_OF(event), EVENT_WITH_CONTEXT, value, CALL_SITE);
}

void phase_tau_rename_event(const void *event, const char *name) {
    events_rename(WORDS_OF(event), text_of(name), CALL_SITE);
}

void phase_tau_switch_context(const void *event, int on) {
    events_switch_context(WORDS_OF(event), on != 0, CALL_SITE);
}

void phase_tau_context_metadata(const char *name, const char *value) {
    const struct thread *thread = thread_enter();
    if (!thread)
        return;
    const uint32_t region = innermost_region(thread);
    thread_leave();
    char buffer[JOINED_SIZE];
    const struct text context = region != NONE ? name_text(catalog_name(region)) : text_of("");
    metadata_set(joined(buffer, text_of(name), " : ", context), text_of(value), CALL_SITE);
}

void phase_tau_set_context(int32_t context) {
    rank_set_context(context);
}

void phase_tau_snapshot(const char *label, int is_numbered, int64_t number) {
    dumps_tau_snapshot(text_of(label), is_numbered ? &number : NULL, CALL_SITE);
}

void phase_tau_set_interval(int32_t seconds) {
    periodic_set_interval(seconds);
}
