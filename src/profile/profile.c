#include "profile/profile.h"

uint32_t profile_add_name(struct profile *profile, struct text text) {
    const uint32_t index = (uint32_t)profile->names.count;
    const struct name *name = name_new(&profile->storage, text.start, text.length, index);
    return name && VEC_PUSH(profile->names, name) ? index : NONE;
}

bool profile_add_note(struct profile *profile, const char *text, uint64_t count) {
    if (count == 0)
        return true;
    const struct note note = {profile_add_name(profile, text_of(text)), count};
    return note.text != NONE && VEC_PUSH(profile->notes, note);
}

/* An only call is both the shortest and the longest. TAU's files tell neither. */
static struct node_details implied_details(const struct profile *profile, uint32_t index) {
    const struct profile_node *node = &profile->nodes.items[index];
    if (node->calls == 1 && !(node->flags & NODE_OPEN) && !(profile->process.flags & PROCESS_FROM_TAU))
        return (struct node_details){index, NONE, node->total_ns, node->total_ns};
    return (struct node_details){index, NONE, UNAVAILABLE, 0};
}

struct node_details profile_details(const struct profile *profile, size_t node) {
    /* These bounds leave little to search both when few nodes are listed and when nearly all are. */
    const size_t unlisted = profile->nodes.count - profile->details.count;
    size_t low = node - MIN(node, unlisted), high = MIN(node + 1, profile->details.count);
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        const struct node_details *details = &profile->details.items[middle];
        if (details->node == node)
            return *details;
        if (details->node < node)
            low = middle + 1;
        else
            high = middle;
    }
    return implied_details(profile, (uint32_t)node);
}

bool profile_add_details(struct profile *profile, struct node_details details) {
    const struct node_details implied = implied_details(profile, details.node);
    return (details.enclosing == implied.enclosing && details.shortest_ns == implied.shortest_ns &&
            details.longest_ns == implied.longest_ns) ||
           VEC_PUSH(profile->details, details);
}

struct text profile_metadata(const struct profile *profile, const char *name) {
    for (size_t i = 0; i < profile->metadata.count; i++)
        if (text_is(profile_text(profile, profile->metadata.items[i].name), name))
            return profile_text(profile, profile->metadata.items[i].value);
    return text_of("");
}

uint32_t profile_thread_of(const struct profile *profile, uint32_t node) {
    uint32_t low = 0;
    for (uint32_t high = (uint32_t)profile->threads.count; high - low > 1;) {
        const uint32_t middle = low + (high - low) / 2;
        if (profile->threads.items[middle].root <= node)
            low = middle;
        else
            high = middle;
    }
    return low;
}

struct vec *profile_records(const struct profile *profile, const struct record_type *type) {
    return (struct vec *)((const char *)profile + type->vec_offset);
}

void profile_clear(struct profile *profile) {
    const struct record_type *type;
    for (size_t i = 0; (type = record_type_at(i)); i++)
        profile_records(profile, type)->count = 0;
    profile->process = (struct process){0};
    profile->names.count = 0;
    profile->details.count = 0;
    profile->stated_self_ns.count = 0;
    arena_clear(&profile->storage);
}

void profile_free(struct profile *profile) {
    const struct record_type *type;
    for (size_t i = 0; (type = record_type_at(i)); i++)
        vec_free(profile_records(profile, type));
    VEC_FREE(profile->names);
    VEC_FREE(profile->details);
    VEC_FREE(profile->stated_self_ns);
    arena_free(&profile->storage);
}
