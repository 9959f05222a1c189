#include "runtime/features/sampling/samples.h"

#include "base/pages.h"
#include "runtime/core/openmp.h"
#include "runtime/features/sampling/chains.h"
#include "runtime/features/sampling/sampled_threads.h"
#include "runtime/process/modules.h"

struct entry {
    const struct thread *thread; /* published last */
    struct sample_key key;
    uint32_t next; /* in its chain */
    uint64_t count;
    uint64_t cpu_ns;
};

static struct table {
    uint64_t moved_to_root;
    uint64_t dropped;
    struct chains chains;
    struct entry entries[];
} * table;

static size_t size_for(uint32_t limit) {
    return sizeof *table + limit * sizeof(struct entry);
}

bool samples_start(uint32_t limit) {
    if (table)
        pages_unmap(table, size_for(table->chains.limit));
    table = pages_map(size_for(limit));
    if (table)
        table->chains.limit = limit;
    sampled_threads_start();
    return table && stacks_start(limit);
}

static bool is_same_place(struct place a, struct place b) {
    return a.address == b.address && a.module == b.module;
}

static bool is_same_key(const struct sample_key *a, const struct sample_key *b) {
    return a->node == b->node && is_same_place(a->stack.place, b->stack.place) &&
           a->stack.call == b->stack.call && a->stack.reach == b->stack.reach &&
           a->thread_tag == b->thread_tag && is_same_place(a->start, b->start);
}

/* NULL if the key is new and `room` entries are in use. */
static struct entry *find_or_add(const struct thread *thread, const struct sample_key *key, uint32_t room) {
    const uint64_t call_and_thread = (uint64_t)key->stack.call << 32 | key->thread_tag;
    uint32_t *chain =
        chain_for(&table->chains,
                  hash_pair(hash_pair((uintptr_t)key->node, key->stack.place.address), call_and_thread));
    for (uint32_t at = ACQUIRE(*chain); at != 0; at = table->entries[at - 1].next)
        if (is_same_key(&table->entries[at - 1].key, key))
            return &table->entries[at - 1];
    const uint32_t index = chains_claim(&table->chains, room);
    if (index == NONE)
        return NULL;
    struct entry *entry = &table->entries[index];
    entry->key = *key;
    PUBLISH(entry->thread, thread);
    chain_prepend(chain, index, &entry->next);
    return entry;
}

bool samples_add(const struct thread *thread, struct sample_key key, uint64_t cpu_ns) {
    const uint32_t limit = table->chains.limit;
    struct entry *entry = find_or_add(thread, &key, limit - limit / 2);
    if (!entry) {
        key.stack.call = NONE;
        key.stack.reach = key.stack.reach == STACK_NOT_TAKEN ? STACK_NOT_TAKEN : STACK_TOO_LONG;
        entry = find_or_add(thread, &key, limit - limit / 4);
    }
    if (!entry) {
        const bool moves = key.node != thread->root;
        key.node = thread->root;
        key.start = NO_PLACE;
        entry = find_or_add(thread, &key, limit);
        SHARED_ADD(*(entry ? &table->moved_to_root : &table->dropped), !entry || moves);
    }
    if (entry) {
        SHARED_ADD(entry->count, 1);
        SHARED_ADD(entry->cpu_ns, cpu_ns);
    }
    return entry != NULL;
}

bool samples_take(const ucontext_t *context, uint64_t cpu_ns) {
    const struct working_place at = openmp_working_place();
    if (!at.thread)
        return false;
    struct sample_key key = {at.node,
                             at.node->depth > 0 ? modules_locate_call(LOAD(at.node->site)) : NO_PLACE,
                             stacks_take(context), TAG_OF_NODE};
    if (at.is_own)
        sampled_thread_note_seat();
    else
        key.thread_tag = sampled_thread_tag(at.thread, key.stack.place.module);
    return samples_add(at.thread, key, cpu_ns);
}

void samples_purge(const struct thread *thread) {
    for (uint32_t i = 0; i < chains_count(&table->chains); i++) {
        struct entry *entry = &table->entries[i];
        if (ACQUIRE(entry->thread) == thread) {
            STORE(entry->count, 0);
            STORE(entry->cpu_ns, 0);
        }
    }
}

/* A sample's thread is a tag, until sampled_threads.c has its turn. */
static bool copy_entries(struct snapshot *snapshot, struct stack_copier *copier) {
    struct profile *profile = snapshot->profile;
    for (uint32_t i = 0, count = chains_count(&table->chains); i < count; i++) {
        const struct entry *entry = &table->entries[i];
        const struct sample_key *key = &entry->key;
        const struct thread *thread = ACQUIRE(entry->thread);
        const uint32_t node =
            thread && LOAD(entry->count) > 0 ? snapshot_node(snapshot, thread, key->node) : NONE;
        if (node == NONE)
            continue;
        struct sample sample = {node,
                                key->stack.place,
                                LOAD(entry->count),
                                LOAD(entry->cpu_ns),
                                key->stack.call,
                                key->stack.reach,
                                key->thread_tag,
                                key->start};
        if (!stacks_copy(copier, profile, &sample.stack) || !VEC_PUSH(profile->code.samples, sample))
            return false;
    }
    return true;
}

/* A few such stacks are usual, as in the dynamic linker, so they get a note only above one in a hundred. */
static bool note_reach(struct profile *profile, enum stack_reach reach, const char *text) {
    uint64_t all = 0, affected = 0;
    for (size_t i = 0; i < profile->code.samples.count; i++) {
        const struct sample *sample = &profile->code.samples.items[i];
        all += sample->count;
        affected += sample->reach == reach ? sample->count : 0;
    }
    return profile_add_note(profile, text, affected > all / 100 ? affected : 0);
}

bool samples_add_to(struct snapshot *snapshot) {
    struct profile *profile = snapshot->profile;
    struct stack_copier copier = {0};
    const bool fits = copy_entries(snapshot, &copier);
    stack_copier_free(&copier);
    return fits &&
           note_reach(profile, STACK_STOPPED,
                      "samples whose callers are not all known, because some code has no unwind tables, or "
                      "wrong ones") &&
           note_reach(profile, STACK_TOO_LONG,
                      "samples whose callers are not all known, because the stack was too deep or the table "
                      "of stacks was full (PHASE_MAX_SAMPLE_PLACES)") &&
           profile_add_note(profile,
                            "samples shown outside every phase, because their table was nearly full "
                            "(PHASE_MAX_SAMPLE_PLACES)",
                            LOAD(table->moved_to_root)) &&
           profile_add_note(profile,
                            "samples dropped, because their table was full (PHASE_MAX_SAMPLE_PLACES)",
                            LOAD(table->dropped));
}
