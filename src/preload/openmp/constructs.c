#include "preload/openmp/constructs.h"

#include "preload/openmp/files.h"

#include <dlfcn.h>
#include <sched.h>

/* So a search always ends at a free slot. */
enum { MAX_CONSTRUCTS = COUNT_OF(construct_slots) / 2 };
enum { PATIENCE_IN_TURNS = 1000 };

struct construct *construct_slots[1 << CONSTRUCT_SLOT_BITS];

static struct construct constructs[MAX_CONSTRUCTS];
static uint32_t constructs_taken;

static struct construct *shared_construct(uint32_t kind) {
    static struct construct shared[] = {
        {.probe.kind = CONSTRUCT_PARALLEL}, {.probe.kind = CONSTRUCT_TASK},
        {.probe.kind = CONSTRUCT_BARRIER},  {.probe.kind = CONSTRUCT_TASKWAIT},
        {.probe.kind = CONSTRUCT_CRITICAL}, {.probe.kind = CONSTRUCT_ORDERED},
        {.probe.kind = CONSTRUCT_LOCK},
    };
    probes()->note("processes have more than 16384 OpenMP constructs; the later ones have no line");
    return &shared[kind - CONSTRUCT_PARALLEL];
}

static struct construct *new_construct(const void *key, uint32_t kind, describer *describe) {
    const uint32_t index =
        LOAD(constructs_taken) < MAX_CONSTRUCTS ? SHARED_ADD(constructs_taken, 1) : MAX_CONSTRUCTS;
    if (index >= MAX_CONSTRUCTS)
        return NULL;
    const struct code_file *file = code_file_at(key);
    struct construct *construct = &constructs[index];
    construct->probe = (struct probe){.code = key, .kind = kind};
    if (describe)
        describe(key, &construct->probe);
    construct->is_in_runtime = file && file->is_runtime;
    STORE(construct->key, key);
    return construct;
}

/* The threads of a team reach a new construct together. So one claims the slot, and the others wait for it,
 * but not for long: it may be the parent of a fork. */
static struct construct *wait_for(struct construct *const *slot, const struct construct *claim) {
    struct construct *construct = ACQUIRE(*slot);
    for (uint32_t turns = 0; construct == claim && turns < PATIENCE_IN_TURNS; turns++) {
        sched_yield();
        construct = ACQUIRE(*slot);
    }
    return construct;
}

struct construct *find_construct(const void *key, uint32_t kind, describer *describe) {
    static struct construct claim;
    for (size_t at = first_construct_slot(key, kind);; at = (at + 1) % COUNT_OF(construct_slots)) {
        struct construct **slot = &construct_slots[at], *construct = ACQUIRE(*slot);
        if (!construct && LOAD(constructs_taken) >= MAX_CONSTRUCTS)
            return shared_construct(kind);
        if (!construct && __atomic_compare_exchange_n(slot, &construct, &claim, false, __ATOMIC_ACQUIRE,
                                                      __ATOMIC_ACQUIRE)) {
            construct = new_construct(key, kind, describe);
            PUBLISH(*slot, construct);
            return construct ? construct : shared_construct(kind);
        }
        construct = wait_for(slot, &claim);
        if (construct && construct_is(construct, key, kind))
            return construct;
    }
}

static void forget_constructs(uintptr_t start, uintptr_t size) {
    const uint32_t taken = LOAD(constructs_taken);
    for (uint32_t i = 0; i < MIN(taken, MAX_CONSTRUCTS); i++)
        if ((uintptr_t)LOAD(constructs[i].key) - start < size)
            STORE(constructs[i].key, NULL);
}

/* The next plug-in may be loaded at the same address, and must not get this one's lines or runtime. */
EXPORTED int dlclose(void *handle) {
    static __typeof__(dlclose) *next;
    if (!LOAD(next))
        STORE(next, (__typeof__(dlclose) *)(uintptr_t)dlsym(RTLD_NEXT, "dlclose"));
    const int status = LOAD(next)(handle);
    code_files_review(forget_constructs);
    return status;
}
