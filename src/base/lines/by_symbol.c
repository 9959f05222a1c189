#include "base/lines/by_symbol.h"

#include "base/lines/callees.h"

/* Code outside any symbol, such as the stubs that call shared libraries, has no lines however the program is
 * compiled. */
void locations_take_symbols(struct elf_names *names, struct locations *locations) {
    struct callees callees = {&names->symbols};
    const struct elf_symbol *previous = NULL;
    for (size_t i = 0; i < locations->all.count; i++) {
        struct location *location = &locations->all.items[i];
        const struct elf_symbol *symbol = elf_symbols_find(&names->symbols, location->address);
        const struct text callee = callee_at(&callees, location->address);
        location->callee = callee.length > 0 ? location_pool_keep(locations->pool, callee) : NULL;
        const struct elf_symbol *own = own_callee_at(&names->symbols, location->address);
        location->own_callee =
            own ? location_pool_keep(locations->pool, text_of(elf_name_of(names, own).text)) : NULL;
        location->offset = location->address - (symbol ? symbol->address : 0);
        location->is_glue =
            symbol && (symbol == previous ? location[-1].is_glue : elf_name_is_glue(names, symbol));
        location->is_outlined = symbol && elf_name_is_outlined(symbol->name);
        location->lack = names->symbols.is_stripped ? LACKS_SYMBOLS
                         : symbol                   ? LACKS_LINE_TABLE
                                                    : LACKS_NOTHING;
        previous = symbol;
    }
    callees_free(&callees);
}

void locations_name_the_rest(struct elf_names *names, struct locations *locations) {
    for (size_t i = 0; i < locations->all.count; i++) {
        struct source_link *link = &locations->all.items[i].innermost;
        const struct elf_symbol *symbol = elf_symbols_find(&names->symbols, locations->all.items[i].address);
        if (symbol && !link->routine && !link->inlined_at)
            link->routine = location_pool_keep(locations->pool, text_of(elf_name_of(names, symbol).text));
    }
}
