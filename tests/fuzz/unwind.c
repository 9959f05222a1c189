/* Unwind tables. An input is tried as .eh_frame_hdr with the entries after it, and then as a bare .eh_frame.
 * The code that they describe is taken to lie just before them. Last, it is read as code without tables. */
#include "base/pages.h"
#include "base/unwind/instruction.h"
#include "base/unwind/lookahead.h"

#include <stdlib.h>

enum { CODE_SIZE = 256 };

static struct memory memory;

static void check(struct formula formula) {
    if (formula.kind > FORMULA_STORED || (formula.kind >= FORMULA_SUM && formula.base > BASE_FRAME_ADDRESS))
        abort();
}

static void check_rule(const struct rule *rule) {
    check(rule->frame_address);
    for (size_t i = 0; i < PRESERVED_COUNT; i++)
        check(rule->preserved[i]);
}

static void read_as_code(struct address_range bounds) {
    struct lookahead space;
    struct rule rule;
    if (lookahead_find_rule(&space, &memory, bounds, bounds.start, &rule))
        check_rule(&rule);
    for (struct cursor code = {&memory, bounds.start, bounds.end}; cursor_has_more(&code);)
        instruction_of_x86_64(&code);
    for (struct cursor code = {&memory, bounds.start, bounds.end}; cursor_has_more(&code);)
        instruction_of_aarch64(&code);
}

static void find_rules(const struct unwind_tables *tables) {
    for (uint64_t address = tables->bounds.start - CODE_SIZE; address < tables->bounds.start; address += 13) {
        struct table_entry entry;
        struct rule_space space;
        struct rule rule;
        if (tables_find(tables, &memory, address, &entry) && rule_find(&entry, address, &space, &rule))
            check_rule(&rule);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    /* Trusting more than the input lets the sanitizer see a read beyond its bounds. */
    const struct unwind_tables empty = {{(uintptr_t)data, (uintptr_t)data + size}, {0, UINT64_MAX}};
    struct unwind_tables tables = empty;
    tables_use_header(&tables, &memory, tables.bounds.start);
    find_rules(&tables);
    tables = empty;
    tables_make_index(&tables, &memory, tables.bounds);
    find_rules(&tables);
    read_as_code(tables.bounds);
    if (tables.index) /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
        pages_unmap((void *)(uintptr_t)tables.index, tables_index_size(size));
    return 0;
}
