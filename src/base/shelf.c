#include "base/shelf.h"

#include "base/pages.h"

void *shelf_prepare(struct shelf *shelf, size_t item_size) {
    const uint32_t block = shelf_block_of(shelf->count);
    if (!shelf->blocks[block])
        shelf->blocks[block] = pages_map(item_size << (block + SHELF_FIRST_BITS));
    return shelf->blocks[block] ? shelf_at(shelf, shelf->count, item_size) : NULL;
}
