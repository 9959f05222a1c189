#include "profile/source/store.h"

#include "base/elf/notes.h"
#include "base/files.h"
#include "profile/source/binary.h"

#include <fcntl.h>
#include <unistd.h>

uint32_t store_add_build(struct store *store, struct text path, struct text id) {
    const struct stored_build build = {location_pool_keep(&store->pool, path),
                                       location_pool_keep(&store->pool, id)};
    const uint32_t index = map_number(
        &store->build_index, hash_pair((uintptr_t)build.path, (uintptr_t)build.id), store->builds.count);
    if (index == store->builds.count)
        VEC_PUSH(store->builds, build);
    return index;
}

uint32_t store_add_location(struct store *store, uint32_t build, const struct location *location) {
    const uint32_t index =
        map_number(&store->location_index, hash_pair(location->address, build), store->locations.count);
    if (index == store->locations.count)
        VEC_PUSH(store->locations, {build, false, *location});
    return index;
}

static uint64_t text_key(uint32_t build, const char *path) {
    return hash_pair(hash_bytes(path, strlen(path)), build);
}

uint32_t store_add_text(struct store *store, uint32_t build, const char *path, uint32_t checksum) {
    const uint32_t index = map_number(&store->text_index, text_key(build, path), store->texts.count);
    if (index == store->texts.count)
        VEC_PUSH(store->texts, {build, location_pool_keep(&store->pool, text_of(path)), checksum});
    return index;
}

void store_add_line(struct store *store, uint32_t text, uint32_t line, struct text content) {
    if (line > LAST_STORED_LINE || map_get(&store->lines, map_key(text, line)))
        return;
    map_put(&store->lines, map_key(text, line),
            (uintptr_t)name_new(&store->pool.storage, content.start, content.length, 0));
    store->texts.items[text].last_line = MAX(store->texts.items[text].last_line, line);
    store->text_bytes += content.length + 1;
}

enum binary_state store_check_binary(struct store *store, uint32_t build) {
    struct stored_build *known = &store->builds.items[build];
    if (known->state != BINARY_UNCHECKED)
        return known->state;
    struct elf_identity identity;
    const int descriptor = open(known->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    const bool is_readable = descriptor >= 0 && elf_identify(descriptor, 0, &identity);
    if (descriptor >= 0)
        close(descriptor);
    known->state = !is_readable                                ? BINARY_UNREADABLE
                   : strcmp(known->id, identity.build_id) != 0 ? BINARY_REBUILT
                                                               : BINARY_PRESENT;
    if (known->state == BINARY_PRESENT && known->modified_ns == 0)
        known->modified_ns = file_modified_ns(known->path);
    return known->state;
}

static struct stored_location *find_location(const struct store *store, uint32_t build, uint64_t address) {
    const uint64_t found = map_get(&store->location_index, hash_pair(address, build));
    return found ? &store->locations.items[found - 1] : NULL;
}

/* A debug file or addr2line may have been installed since, or a stripped binary replaced by the whole one. */
static bool is_worth_asking_again(const struct stored_location *known, bool is_unchanged) {
    const enum lack lack = known->location.lack;
    const bool is_in_binary = lack == LACKS_LINE_TABLE || lack == LACKS_READABLE_DWARF;
    return lack != LACKS_NOTHING && !known->is_fresh && !(is_in_binary && is_unchanged);
}

/* The binary may also have been stripped since. */
static bool tells_more(const struct location *fresh, const struct location *known) {
    return fresh->lack != known->lack && (fresh->innermost.routine || !known->innermost.routine);
}

void store_locate(struct store *store, uint32_t build, const uint64_t *addresses, size_t count) {
    store->builds.items[build].is_in_run = true;
    const bool is_unchanged =
        file_modified_ns(store->builds.items[build].path) == store->builds.items[build].modified_ns;
    struct locations asked = {.pool = &store->pool};
    for (size_t i = 0; i < count; i++) {
        const struct stored_location *known = find_location(store, build, addresses[i]);
        if (!known || is_worth_asking_again(known, is_unchanged))
            VEC_PUSH(asked.all, {.address = addresses[i]});
    }
    if (asked.all.count > 0 && store_check_binary(store, build) == BINARY_PRESENT) {
        binary_locate(store->builds.items[build].path, store->builds.items[build].id, &asked);
        for (size_t i = 0; i < asked.all.count; i++) {
            const size_t before = store->locations.count;
            const uint32_t index = store_add_location(store, build, &asked.all.items[i]);
            struct stored_location *stored = &store->locations.items[index];
            stored->is_fresh = true;
            if (index == before || tells_more(&asked.all.items[i], &stored->location)) {
                stored->location = asked.all.items[i];
                store->has_news = true;
            }
        }
    }
    VEC_FREE(asked.all);
}

void store_locate_memory_calls(struct store *store, uint32_t build, const uint64_t *addresses, size_t count) {
    SCOPED_VEC VEC(uint64_t) asked = {0};
    for (size_t i = 0; i < count; i++) {
        const struct stored_location *known = find_location(store, build, addresses[i]);
        if (known && known->is_fresh && known->location.innermost.file)
            VEC_PUSH(asked, addresses[i]);
    }
    if (asked.count == 0)
        return;
    struct locations calls = {.pool = &store->pool};
    binary_find_memory_calls(store->builds.items[build].path, store->builds.items[build].id, asked.items,
                             asked.count, &calls);
    asked.count = 0;
    for (size_t i = 0; i < calls.all.count; i++)
        VEC_PUSH(asked, calls.all.items[i].address);
    store_locate(store, build, asked.items, asked.count);
    for (size_t i = 0; i < calls.all.count; i++) {
        struct stored_location *stored = find_location(store, build, calls.all.items[i].address);
        if (stored) /* a jump has none yet */
            stored->location.callee = calls.all.items[i].callee;
    }
    VEC_FREE(calls.all);
}

const struct location *store_location(const struct store *store, uint32_t build, uint64_t address) {
    const struct stored_location *stored = find_location(store, build, address);
    return stored ? &stored->location : NULL;
}

const struct stored_text *store_text(const struct store *store, uint32_t build, const char *path) {
    const uint64_t found = map_get(&store->text_index, text_key(build, path));
    return found ? &store->texts.items[found - 1] : NULL;
}

const struct name *store_line(const struct store *store, const struct stored_text *text, uint32_t line) {
    return map_get_pointer(&store->lines, map_key((uint32_t)(text - store->texts.items), line));
}

void store_free(struct store *store) {
    VEC_FREE(store->builds);
    VEC_FREE(store->locations);
    VEC_FREE(store->texts);
    map_free(&store->build_index);
    map_free(&store->location_index);
    map_free(&store->text_index);
    map_free(&store->lines);
    location_pool_free(&store->pool);
    *store = (struct store){0};
}
