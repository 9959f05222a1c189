#include "profile/tau/events.h"

bool tau_add_heap_event(struct tau_events *events, const struct memory_source *source,
                        struct statistics kibibytes) {
    static const char *const texts[] = {
        [SAMPLE_BY_CALL] = EVENT_HEAP,
        [SAMPLE_AT_ENTRY] = EVENT_HEAP_AT_ENTRY,
        [SAMPLE_AT_EXIT] = EVENT_HEAP_AT_EXIT,
    };
    if (kibibytes.count == 0)
        return true;
    const uint32_t cause = source->cause == SAMPLE_PERIODIC ? SAMPLE_BY_CALL : source->cause;
    uint32_t *name = &events->heap_names[cause];
    if (*name == 0)
        *name = profile_add_name(events->profile, text_of(texts[cause]));
    const uint32_t flags = cause == SAMPLE_BY_CALL ? 0 : EVENT_WITH_CONTEXT;
    return *name != NONE && VEC_PUSH(events->profile->events, {source->node, *name, flags, kibibytes});
}

/* NONE when memory has run out. */
static uint32_t block_event_name(struct tau_events *events, enum block_event kind,
                                 const struct allocation *origin) {
    enum { ROOM_AROUND_SITE = 100, KIND_BITS = 2 };
    static const char *const titles[] = {
        [BLOCK_ALLOCATED] = EVENT_MALLOC_SIZE,
        [BLOCK_FREED] = "free size",
        [BLOCK_OF_ZERO_BYTES] = "Memory Error! Allocation of zero bytes",
        [BLOCK_LEAKED] = (EVENT_LEAK_PREFIX EVENT_MALLOC_SIZE),
    };
    struct profile *profile = events->profile;
    const uint64_t key = map_key(origin->site << KIND_BITS | kind, origin->line);
    const uint32_t name = map_number(&events->block_names, key, profile->names.count);
    if (name != profile->names.count)
        return name;
    const struct text site = profile_text(profile, origin->site);
    if (!VEC_RESIZE(events->text, site.length + ROOM_AROUND_SITE))
        return NONE;
    struct output text = output_to_string(events->text.items, events->text.count);
    put_format(&text, "%s <file=%.*s, line=%u>", titles[kind], (int)site.length, site.start, origin->line);
    return profile_add_name(profile, text_of(output_string(&text)));
}

bool tau_add_block_event(struct tau_events *events, enum block_event kind, const struct allocation *origin,
                         struct statistics bytes) {
    if (bytes.count == 0)
        return true;
    const uint32_t name = block_event_name(events, kind, origin);
    const uint32_t flags = kind == BLOCK_LEAKED ? EVENT_CONTEXT_ONLY : EVENT_WITH_CONTEXT;
    return name != NONE && VEC_PUSH(events->profile->events, {origin->node, name, flags, bytes});
}

void tau_events_free(struct tau_events *events) {
    map_free(&events->block_names);
    VEC_FREE(events->text);
}

bool tau_event_is_of_blocks(struct text name) {
    static const char *const beginnings[] = {EVENT_MALLOC_SIZE " <", "free size <",      EVENT_LEAK_PREFIX,
                                             EVENT_HEAP_AT_ENTRY,    EVENT_HEAP_AT_EXIT, EVENT_HEAP_INCREASE,
                                             EVENT_HEAP_DECREASE};
    for (size_t i = 0; i < COUNT_OF(beginnings); i++)
        if (text_begins(name, beginnings[i]))
            return true;
    return false;
}
