#include "runtime/features/heap/block_index.h"

#define REGION_MASK ((UINT64_C(1) << REGION_BITS) - 1)

static struct keyed_word *first_of(struct keyed_word region) {
    return (struct keyed_word *)(uintptr_t)region.value; /* NOLINT(performance-no-int-to-ptr) */
}

static size_t count_of(struct keyed_word region) {
    return (size_t)(region.key & REGION_MASK) + 1;
}

static bool add_shard(struct block_index *index, struct shard *shard) {
    size_t count = 0;
    for (size_t i = 0; shard->slots && i <= shard->mask; i++) {
        shard->slots[count] = shard->slots[i];
        count += shard->slots[i].key != 0;
    }
    if (!sort_by_key(shard->slots, count))
        return false;
    for (size_t i = 0; i < count; i++) {
        const struct keyed_word *block = &shard->slots[i];
        if (i > 0 && block[-1].key >> REGION_BITS == block->key >> REGION_BITS)
            VEC_LAST(index->regions).key++;
        else if (!VEC_PUSH(index->regions, {block->key & ~REGION_MASK, (uintptr_t)block}))
            return false;
    }
    return true;
}

bool block_index_build(struct block_index *index) {
    for (size_t i = 0; i < SHARDS; i++)
        if (!add_shard(index, &shards->all[i]))
            return false;
    if (!sort_by_key(index->regions.items, index->regions.count))
        return false;
    if (index->regions.count == 0)
        return true;
    const struct keyed_word *last =
        first_of(VEC_LAST(index->regions)) + count_of(VEC_LAST(index->regions)) - 1;
    index->lowest = first_of(index->regions.items[0])->key;
    index->span = last->key + block_size(last->value) + 1 - index->lowest;
    return true;
}

/* Blocks are often evenly spaced, so this starts where the address would then be, and widens its steps. The
 * first block is not above the address. */
static struct keyed_word *find_in_region(struct keyed_word region, uint64_t address) {
    struct keyed_word *blocks = first_of(region);
    const size_t count = count_of(region);
    const uint64_t width = blocks[count - 1].key - blocks[0].key;
    if (address - blocks[0].key >= width)
        return &blocks[count - 1];
    size_t low = (size_t)((address - blocks[0].key) * (count - 1) / width), high = low + 1;
    for (size_t step = 1; blocks[low].key > address; step *= 2) {
        high = low;
        low -= MIN(step, low);
    }
    for (size_t step = 1; blocks[high].key <= address; step *= 2) {
        low = high;
        high = MIN(high + step, count - 1);
    }
    return &blocks[low + sorted_count_up_to(blocks + low, high - low, address) - 1];
}

/* How many regions have a block that starts at the address or before it. */
static size_t regions_up_to(const struct block_index *index, uint64_t address) {
    const size_t count =
        sorted_count_up_to(index->regions.items, index->regions.count, address | REGION_MASK);
    return count - (count > 0 && first_of(index->regions.items[count - 1])->key > address);
}

struct keyed_word *block_index_find(const struct block_index *index, uint64_t address) {
    const size_t count = regions_up_to(index, address);
    return count > 0 ? find_in_region(index->regions.items[count - 1], address) : NULL;
}

struct block_cursor block_cursor_at(const struct block_index *index, uint64_t address) {
    const size_t count = regions_up_to(index, address);
    if (count > 0)
        return (struct block_cursor){index, count - 1,
                                     find_in_region(index->regions.items[count - 1], address)};
    return (struct block_cursor){index, 0,
                                 index->regions.count > 0 ? first_of(index->regions.items[0]) : NULL};
}

void block_cursor_advance(struct block_cursor *cursor) {
    const struct keyed_word *regions = cursor->index->regions.items;
    if (++cursor->block == first_of(regions[cursor->region]) + count_of(regions[cursor->region]))
        cursor->block =
            ++cursor->region < cursor->index->regions.count ? first_of(regions[cursor->region]) : NULL;
}
