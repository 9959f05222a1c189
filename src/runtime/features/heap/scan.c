#include "runtime/features/heap/scan.h"

#include "profile/libraries.h"
#include "runtime/features/heap/blocks.h"
#include "runtime/features/heap/resident.h"
#include "runtime/features/heap/roots.h"
#include "runtime/features/heap/stacks.h"
#include "runtime/process/modules.h"

#include <unistd.h>

enum {
    WORD = sizeof(uintptr_t),
    COPIED_AT_ONCE = 128 * KIB,
    WORTH_ASKING_KERNEL = 128 * KIB, /* which pages were touched */
};

struct scan {
    struct address_space space;
    struct block_index blocks;
    VEC(struct keyed_word *) waiting; /* reached, but not yet read */
    VEC(char) copy;
    bool has_failed;
};

/* glibc's lists point at the header of the next chunk, whose first word is also the last of a block. */
static bool is_header_of_next(const struct keyed_word *block, uint64_t address) {
    return address > block->key && address % (2 * WORD) == 0 &&
           block->key + block_size(block->value) - address <= WORD;
}

static void reach(struct scan *scan, struct keyed_word *block) {
    block->value |= BLOCK_IS_REACHED;
    if (block_size(block->value) >= WORD && !VEC_PUSH(scan->waiting, block))
        scan->has_failed = true;
}

/* A pointer into a block holds it, as a Fortran pointer to a section of an array does. Along a list, the
 * block and its record are both far away in memory, so they are fetched side by side. */
static NEVER_INLINE void follow(struct scan *scan, uint64_t address) {
    __builtin_prefetch((const void *)(uintptr_t)address); /* NOLINT(performance-no-int-to-ptr) */
    struct keyed_word *block = block_index_find(&scan->blocks, address);
    if (block && !(block->value & BLOCK_IS_REACHED) &&
        (address == block->key || address - block->key < block_size(block->value)) &&
        !is_header_of_next(block, address))
        reach(scan, block);
}

static void read_words(struct scan *scan, const char *bytes, size_t size) {
    const uint64_t lowest = scan->blocks.lowest, span = scan->blocks.span;
    for (size_t at = 0; at + WORD <= size; at += WORD) {
        uintptr_t word;
        memcpy(&word, bytes + at, WORD);
        if (UNLIKELY(word - lowest < span))
            follow(scan, word);
    }
}

static void read_directly(struct address_range range, void *scan) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    read_words(scan, (const char *)(uintptr_t)range.start, (size_t)(range.end - range.start));
}

/* For memory that may be unreadable, or that another thread may unmap. */
static void read_copy(struct address_range range, void *context) {
    struct scan *scan = context;
    const uint64_t page_size = (uint64_t)getpagesize();
    uint64_t most = COPIED_AT_ONCE;
    for (uint64_t at = (range.start + WORD - 1) / WORD * WORD; at < range.end;) {
        const size_t size = (size_t)(MIN(range.end, at - at % most + most) - at);
        const bool is_copied = memory_copy(at, scan->copy.items, size);
        if (is_copied)
            read_words(scan, scan->copy.items, size);
        at += is_copied || most == page_size ? size : 0;
        most = is_copied && at % COPIED_AT_ONCE == 0 ? COPIED_AT_ONCE : is_copied ? most : page_size;
    }
}

static void read_range(struct scan *scan, struct address_range range, range_visitor *read) {
    if (range.end - range.start >= WORTH_ASKING_KERNEL)
        each_touched_part(&scan->space, range, read, scan);
    else
        read(range, scan);
}

static void read_waiting_blocks(struct scan *scan) {
    while (scan->waiting.count > 0) {
        const struct keyed_word block = *scan->waiting.items[--scan->waiting.count];
        read_range(scan, (struct address_range){block.key, block.key + block_size(block.value)},
                   block.value & BLOCK_MAY_FAULT ? read_copy : read_directly);
    }
}

static void read_root(struct address_range range, void *scan) {
    read_range(scan, range, read_copy);
    read_waiting_blocks(scan);
}

/* A program may protect a part of a block, and one whose free was not seen may be gone. Blocks that count for
 * nothing are roots. */
static void review_blocks(struct scan *scan) {
    struct address_range readable = {0};
    for (struct block_cursor at = block_cursor_at(&scan->blocks, 0); at.block; block_cursor_advance(&at)) {
        const struct mapping *mapping =
            at.block->key >= readable.end ? mapping_at(&scan->space, at.block->key) : NULL;
        if (mapping && mapping->is_data)
            readable = mapping->range;
        if (!range_holds(readable, at.block->key, block_size(at.block->value)))
            at.block->value |= BLOCK_MAY_FAULT;
        if (!source_numbered(block_source(at.block->value)))
            reach(scan, at.block);
    }
}

static void count_lost_blocks(const struct scan *scan) {
    for (struct block_cursor at = block_cursor_at(&scan->blocks, 0); at.block; block_cursor_advance(&at)) {
        const uint64_t block = at.block->value;
        if (block & BLOCK_IS_REACHED)
            continue;
        struct heap_source *source = source_numbered(block_source(block));
        ADD(source->lost.blocks, block_weight(block));
        ADD(source->lost.bytes, block_weight(block) * block_size(block));
    }
}

static uint32_t foreign_allocator(uint64_t malloc_address) {
    const uint32_t module = modules_locate(malloc_address).module;
    return module == NONE || is_c_library(modules_path(module)) ? NONE : module;
}

static bool find_lost_blocks(struct scan *scan, const struct own_frames *own, struct root_rules rules) {
    blocks_retire_all();
    if (!block_index_build(&scan->blocks) || !VEC_RESIZE(scan->copy, COPIED_AT_ONCE))
        return false;
    review_blocks(scan);
    for (uint32_t number = 0; number < REGISTER_COUNT; number++)
        if (own->registers.known & PRESERVED & 1U << number)
            follow(scan, own->registers.values[number]);
    roots_visit(&scan->space, &scan->blocks, rules, read_root, scan);
    read_waiting_blocks(scan);
    if (!scan->has_failed)
        count_lost_blocks(scan);
    return !scan->has_failed;
}

/* Apart, so that nothing of the scan is in the part of the stack that it reads. */
static NEVER_INLINE bool scan_from(const struct own_frames *own, const struct scan_request *request) {
    struct scan scan = {0};
    const struct root_rules rules = {foreign_allocator(request->allocator), request->has_untracked_blocks};
    bool is_done = address_space_read_segments(&scan.space);
    if (!shards_lock_all()) {
        address_space_free(&scan.space);
        return false;
    }
    is_done = is_done && !shards->is_closed && address_space_read_mappings(&scan.space);
    if (is_done) {
        stacks_mark(&scan.space, own);
        resident_survey(&scan.space);
        is_done = find_lost_blocks(&scan, own, rules);
    }
    request->stop_tracking();
    shards_close();
    shards_unlock_all();
    address_space_free(&scan.space);
    VEC_FREE(scan.blocks.regions);
    VEC_FREE(scan.waiting);
    VEC_FREE(scan.copy);
    return is_done;
}

bool scan_heap(const struct scan_request *request) {
    ucontext_t here = {0};
    getcontext(&here);
    const struct own_frames own = stacks_own_frames(&here, request->is_exiting, request->main_frame);
    return scan_from(&own, request);
}
