#include "runtime/features/heap/roots.h"

#include "runtime/features/heap/accounts.h"

#include <unistd.h>

enum {
    ARENA_ALIGNMENT = 64 * MIB, /* of those that glibc makes for threads */
    NEVER_MAPPED_ALONE = 64 * KIB,
    MAPPED_HEADER_SIZE = 2 * sizeof(size_t),
};

/* Larger ones only reserve addresses, as a sanitizer's shadow does. */
#define LARGEST_ROOT (UINT64_C(256) << 30)

struct walk {
    const struct address_space *space;
    const struct block_index *blocks;
    struct root_rules rules;
    range_visitor *visit;
    void *context;
};

static void visit_between_blocks(const struct walk *walk, struct address_range range) {
    for (struct block_cursor at = block_cursor_at(walk->blocks, range.start);
         at.block && at.block->key < range.end; block_cursor_advance(&at)) {
        if (at.block->key > range.start)
            walk->visit((struct address_range){range.start, at.block->key}, walk->context);
        range.start = MAX(range.start, at.block->key + block_size(at.block->value));
    }
    if (range.start < range.end)
        walk->visit(range, walk->context);
}

static bool has_thread_variables(struct address_range range) {
    for (const struct account *account = accounts_first(); account; account = account->next)
        if (range_holds(range, LOAD(account->thread_variables), 1))
            return true;
    return false;
}

/* glibc gives a large block a mapping of its own, which the kernel may join with its neighbours. */
static bool has_pooled_block(const struct walk *walk, struct address_range range) {
    for (struct block_cursor at = block_cursor_at(walk->blocks, range.start);
         at.block && at.block->key < range.end; block_cursor_advance(&at)) {
        const bool may_be_alone = block_size(at.block->value) >= NEVER_MAPPED_ALONE ||
                                  at.block->key % (uint64_t)getpagesize() == MAPPED_HEADER_SIZE ||
                                  at.block->key % (uint64_t)getpagesize() == 0;
        if (at.block->key >= range.start && (walk->rules.foreign_allocator != NONE || !may_be_alone))
            return true;
    }
    return false;
}

/* The segments have their own turn. */
static void visit_between_segments(const struct walk *walk, struct address_range range) {
    while (range.start < range.end) {
        struct address_range next = {range.end, range.end};
        for (size_t i = 0; i < walk->space->segments.count; i++) {
            const struct address_range segment = walk->space->segments.items[i].range;
            if (segment.end > range.start && segment.start < next.start)
                next = segment;
        }
        visit_between_blocks(walk, (struct address_range){range.start, next.start});
        range.start = next.end;
    }
}

/* The first arena in a range; without one, an empty range at its end. The kernel joins an arena with the
 * program's own mappings, so it is known by the header that glibc gives it. */
static struct address_range first_arena_in(struct address_range range) {
    const uint64_t page_size = (uint64_t)getpagesize();
    for (uint64_t at = (range.start + ARENA_ALIGNMENT - 1) / ARENA_ALIGNMENT * ARENA_ALIGNMENT;
         at < range.end; at += ARENA_ALIGNMENT) {
        struct {
            size_t state, previous, size, writable_size;
        } header;
        if (memory_copy(at, &header, sizeof header) && header.state != 0 &&
            header.previous % ARENA_ALIGNMENT == 0 && header.size > 0 &&
            header.size <= header.writable_size && header.writable_size % page_size == 0 &&
            header.writable_size <= MIN(ARENA_ALIGNMENT, range.end - at))
            return (struct address_range){at, at + header.writable_size};
    }
    return (struct address_range){range.end, range.end};
}

static void visit_outside_allocator(const struct walk *walk, struct address_range range) {
    while (range.start < range.end) {
        const struct address_range arena = first_arena_in(range), before = {range.start, arena.start};
        if (!has_pooled_block(walk, before) || has_thread_variables(before))
            visit_between_segments(walk, before);
        range.start = arena.end;
    }
}

void roots_visit(const struct address_space *space, const struct block_index *blocks, struct root_rules rules,
                 range_visitor *visit, void *context) {
    const struct walk walk = {space, blocks, rules, visit, context};
    for (size_t i = 0; i < space->segments.count; i++)
        if (rules.foreign_allocator == NONE || space->segments.items[i].module != rules.foreign_allocator)
            visit(space->segments.items[i].range, context);
    for (size_t i = 0; i < space->mappings.count; i++) {
        const struct mapping *mapping = &space->mappings.items[i];
        const struct address_range range = {MAX(mapping->range.start, mapping->in_use), mapping->range.end};
        if (!mapping->is_data || mapping->is_marked || range.end - range.start > LARGEST_ROOT)
            continue;
        if (rules.has_untracked_blocks || mapping->is_stack || mapping->is_file)
            visit_between_segments(&walk, range);
        else if (!mapping->is_break)
            visit_outside_allocator(&walk, range);
    }
}
