#include "runtime/features/parallel/regions.h"

#include "base/lock.h"
#include "base/output.h"
#include "runtime/core/entry.h"
#include "runtime/core/feature.h"
#include "runtime/core/groups.h"
#include "runtime/core/nesting.h"
#include "runtime/core/snapshot.h"
#include "runtime/core/stack.h"
#include "runtime/core/timing.h"
#include "runtime/process/modules.h"

#include <limits.h>

static struct shelf known_regions; /* of struct parallel_region */
static struct map kind_by_region;  /* plus 1; needs the shared lock */

static struct loss disabled_calls = {
    "MPI calls were made while timing was disabled, so efficiencies count their time as computing"};
static struct loss disabled_constructs = {
    "OpenMP constructs ran while timing was disabled, so efficiencies count their time as the work of the "
    "thread that met them"};

/* The report turns the address into a line. */
static struct text name_construct(struct output *name, uint32_t kind, struct place place) {
    put_format(name, "omp %s", construct_word(kind));
    if (place.module != NONE)
        put_format(name, " at %s+0x%lx", basename(modules_path(place.module)), place.address);
    return text_of(output_string(name));
}

static bool is_users_region(uint32_t id) {
    return (region_flags(id) & (REGION_DEFINED | REGION_AUTOMATIC)) == REGION_DEFINED;
}

/* A user's own timer around a call may have the call's name, and must not count it twice. */
static struct text name_call(struct output *name, const char *function) {
    put_format(name, is_users_region(catalog_intern(text_of(function))->id) ? "%s()" : "%s", function);
    return text_of(output_string(name));
}

static void remember(struct parallel_region region) {
    shared_lock();
    struct parallel_region *slot =
        map_get(&kind_by_region, region.name) ? NULL : shelf_prepare(&known_regions, sizeof region);
    if (slot && map_put(&kind_by_region, region.name, region.kind + 1)) {
        *slot = region;
        shelf_commit(&known_regions);
    }
    shared_unlock();
}

static uint32_t define_region(struct probe *probe) {
    const bool is_call = kind_is_call(probe->kind);
    const struct place place = is_call || !probe->code ? NO_PLACE : modules_locate((uintptr_t)probe->code);
    char buffer[NAME_MAX + 64];
    struct output text = output_to_string(buffer, sizeof buffer);
    const struct text name =
        is_call ? name_call(&text, probe->name) : name_construct(&text, probe->kind, place);
    const struct region_traits traits = {text_of(is_call ? "MPI" : "TAU_OPENMP"), 0, REGION_AUTOMATIC};
    const uint32_t region = catalog_define(catalog_intern(name)->id, &traits);
    if (region != OTHER_NAMES_ID)
        remember((struct parallel_region){region, probe->kind, place, probe->line});
    PUBLISH(probe->region, region);
    return region;
}

static NEVER_INLINE struct node *open_slowly(struct probe *probe, const void *site) {
    struct thread *thread = thread_enter();
    if (!thread)
        return NULL;
    uint32_t region = ACQUIRE(probe->region);
    region = region ? region : define_region(probe);
    const bool is_allowed = !(LOAD(runtime_gate) & GATE_FILTERING) || groups_allow(region);
    struct node *node = is_allowed ? stack_push(thread, key_of(region, KEY_TIMER), site) : NULL;
    if (node)
        node_set_manner(node, MANNER_WATCHED, false);
    if (!is_allowed && probe->kind != CALL_SETUP)
        SHARED_ADD((kind_is_call(probe->kind) ? &disabled_calls : &disabled_constructs)->count, 1);
    thread_leave();
    return node;
}

void *probe_open(struct probe *probe, const void *site) {
    struct thread *thread = this_thread;
    struct position *position = thread->position;
    const uint32_t key = key_of(LOAD(probe->region), KEY_TIMER);
    struct node *node = position->guess;
    if (UNLIKELY(node->handle.words[0] != key) && (node = tree_find(&thread->tree, position->open, key)))
        position->guess = node;
    if (UNLIKELY(!node || gate_is_shut_for_all(LOAD(runtime_gate))))
        return open_slowly(probe, site);
    fast_open(thread, node, KEY_TIMER, site);
    /* A worker may have moved to another base. */
    struct node *opened = stack_top(thread);
    if (LIKELY(opened == node))
        return node;
    if (node_region(opened) != node_region(node))
        return NULL;
    node_set_manner(opened, MANNER_WATCHED, false);
    return opened;
}

void *probe_reopen(struct probe *probe, const void *site) {
    struct node *node = probe_open(probe, site);
    if (node)
        STORE(node->calls, node->calls - 1);
    return node;
}

static NEVER_INLINE int64_t close_slowly(const struct node *node) {
    struct thread *thread = thread_enter();
    if (!thread)
        return 0;
    const int64_t now = clock_ticks();
    const int64_t duration = !node_is_folded(node) && node_is_running(node) ? now - node->started : 0;
    if (node_region(stack_top(thread)) == node_region(node) || thread->folding.unchecked > 0)
        stack_pop(thread, now);
    else
        nesting_repair(thread, node_region(node), NULL, now);
    thread_leave();
    return duration;
}

int64_t probe_close(void *frame) {
    struct thread *thread = this_thread;
    struct node *node = frame;
    if (UNLIKELY(gate_is_shut_for_all(LOAD(runtime_gate)) || node != thread_open(thread) ||
                 node->manner >= MANNER_WATCHED))
        return close_slowly(node);
    const int64_t duration = frame_end(node, clock_cycles());
    frame_pop_in_manner(thread, node);
    return duration;
}

static bool add_regions(struct snapshot *snapshot) {
    struct profile *profile = snapshot->profile;
    SCOPED_MAP struct map flag_by_name = {0};
    for (uint32_t i = 0; i < shelf_count(&known_regions); i++) {
        const struct parallel_region *region = shelf_at(&known_regions, i, sizeof *region);
        if (snapshot_has_name(snapshot, region->name) &&
            (!VEC_PUSH(profile->parallel.regions, *region) ||
             !map_put(&flag_by_name, region->name, kind_is_call(region->kind) ? NODE_MPI : NODE_OPENMP)))
            return false;
    }
    for (size_t i = 0; flag_by_name.count > 0 && i < profile->nodes.count; i++)
        profile->nodes.items[i].flags |= (uint32_t)map_get(&flag_by_name, profile->nodes.items[i].name);
    return true;
}

const struct feature parallel_regions_feature = {.snapshot = add_regions,
                                                 .losses = {&disabled_calls, &disabled_constructs}};
