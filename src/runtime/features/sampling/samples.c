#include "runtime/features/sampling/samples.h"

#include "base/pages.h"

enum { BUCKET_BITS = 16 };

/* Entries are handed out in order, so that the memory in use grows with their number. Two threads may add
 * the same pair at once, which does no harm: readers sum them. */
struct entry {
    const struct thread *thread; /* published last */
    const struct node *node;
    uint64_t address;
    uint32_t module;
    uint32_t next; /* this and the buckets hold index + 1 */
    uint64_t count;
    uint64_t cpu_ns;
};

static struct table {
    uint32_t limit;
    uint32_t used; /* may pass the limit */
    uint64_t moved_to_root;
    uint64_t dropped;
    uint32_t buckets[1 << BUCKET_BITS];
    struct entry entries[];
} * table;

static size_t size_for(uint32_t limit) {
    return sizeof *table + limit * sizeof(struct entry);
}

bool samples_start(uint32_t limit) {
    if (table)
        pages_unmap(table, size_for(table->limit));
    table = pages_map(size_for(limit));
    if (table)
        table->limit = limit;
    return table != NULL;
}

/* NULL if the pair is new and `room` entries are in use. */
static struct entry *find_or_add(const struct thread *thread, const struct node *node, struct place place,
                                 uint32_t room) {
    uint32_t *bucket =
        &table->buckets[hash_mix(hash_pair((uintptr_t)node, place.address)) >> (64 - BUCKET_BITS)];
    uint32_t first = ACQUIRE(*bucket);
    for (uint32_t at = first; at != 0; at = table->entries[at - 1].next) {
        struct entry *entry = &table->entries[at - 1];
        if (entry->node == node && entry->address == place.address && entry->module == place.module)
            return entry;
    }
    const uint32_t index = LOAD(table->used) < room ? SHARED_ADD(table->used, 1) : table->limit;
    if (index >= table->limit)
        return NULL;
    struct entry *entry = &table->entries[index];
    entry->node = node;
    entry->address = place.address;
    entry->module = place.module;
    PUBLISH(entry->thread, thread);
    do
        entry->next = first;
    while (!__atomic_compare_exchange_n(bucket, &first, index + 1, true, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE));
    return entry;
}

bool samples_add(const struct thread *thread, const struct node *node, struct place place, uint64_t cpu_ns) {
    struct entry *entry = find_or_add(thread, node, place, table->limit - table->limit / 4);
    if (!entry) {
        entry = find_or_add(thread, thread->root, place, table->limit);
        SHARED_ADD(*(entry ? &table->moved_to_root : &table->dropped), !entry || node != thread->root);
    }
    if (entry) {
        SHARED_ADD(entry->count, 1);
        SHARED_ADD(entry->cpu_ns, cpu_ns);
    }
    return entry != NULL;
}

static uint32_t entry_count(void) {
    const uint32_t used = LOAD(table->used);
    return MIN(used, table->limit);
}

void samples_purge(const struct thread *thread) {
    for (uint32_t i = 0; i < entry_count(); i++) {
        struct entry *entry = &table->entries[i];
        if (ACQUIRE(entry->thread) == thread) {
            STORE(entry->count, 0);
            STORE(entry->cpu_ns, 0);
        }
    }
}

bool samples_add_to(struct snapshot *snapshot) {
    struct profile *profile = snapshot->profile;
    for (uint32_t i = 0, count = entry_count(); i < count; i++) {
        const struct entry *entry = &table->entries[i];
        const struct thread *thread = ACQUIRE(entry->thread);
        const uint32_t node =
            thread && LOAD(entry->count) > 0 ? snapshot_node(snapshot, thread, entry->node) : NONE;
        if (node != NONE && !VEC_PUSH(profile->code.samples, {node,
                                                              {entry->address, entry->module},
                                                              LOAD(entry->count),
                                                              LOAD(entry->cpu_ns),
                                                              NONE,
                                                              STACK_NOT_TAKEN,
                                                              UNAVAILABLE,
                                                              NO_PLACE}))
            return false;
    }
    return profile_add_note(profile,
                            "samples shown outside every phase, because their table was nearly full "
                            "(PHASE_MAX_SAMPLE_PLACES)",
                            LOAD(table->moved_to_root)) &&
           profile_add_note(profile,
                            "samples dropped, because their table was full (PHASE_MAX_SAMPLE_PLACES)",
                            LOAD(table->dropped));
}
