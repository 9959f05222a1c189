#include "analysis/variables/declarations.h"

#include "instrument/scan/scanner.h"

static bool may_vary(const struct fortran_file *file, const struct statement *statement, struct text bounds) {
    for (struct name_use use; take_next_name(&bounds, &use);) {
        const struct symbol *symbol = declared(file, statement, use.name);
        if (!symbol || !(symbol->flags & SYMBOL_CONSTANT))
            return true;
    }
    return false;
}

/* Bounds are integers, so their operators take no memory. */
static void read_bounds(struct candidates *candidates, const struct fortran_file *file,
                        const struct statement *statement, struct text bounds) {
    struct temporaries found = {RISK_NONE};
    temporaries_add(&found, file, statement, bounds);
    if (found.risk > RISK_HIDDEN)
        temporaries_raise(&candidates->temporaries, found.risk, found.most);
}

/* `attributes` are those of its own statement, for a file that tells no more. */
static void read_entity(struct candidates *candidates, const struct fortran_file *file,
                        const struct statement *statement, struct text entity, struct text bounds,
                        uint32_t attributes) {
    const char *const end =
        MIN(entity.start + entity.length, statement->text.start + statement->text.length - 1);
    const struct text name = take_name(&entity);
    if (name.length == 0)
        return;
    take_group(&entity, &bounds);
    const struct symbol *symbol = declared(file, statement, name);
    const uint32_t flags = attributes | (symbol ? symbol->flags : 0);
    struct candidate candidate = {spelling_of(file, name),
                                  VARIABLE_AUTOMATIC,
                                  line_number_of(file, name.start),
                                  .plain_name = name,
                                  .last_line = line_number_of(file, end),
                                  .uses = symbol ? file->uses.items[symbol - file->program.symbols.items]
                                                 : UINT8_MAX};
    if (flags & SYMBOL_ALLOCATABLE) {
        candidate.kind = VARIABLE_PRIVATE;
        VEC_PUSH(candidates->privates, candidate);
    } else if (!(flags & (SYMBOL_POINTER | SYMBOL_OUTLIVES | SYMBOL_CONSTANT)) &&
               may_vary(file, statement, bounds) &&
               candidate_of(file, statement, name, VARIABLE_AUTOMATIC).kind != VARIABLE_RESULT) {
        VEC_PUSH(candidates->automatic, candidate);
        read_bounds(candidates, file, statement, bounds);
    }
}

void read_declared(struct candidates *candidates, const struct fortran_file *file,
                   const struct statement *declaration) {
    struct text rest = declaration->text, bounds = text_of("");
    if (!take_type(&rest) && !take_any(&rest, "dimension target"))
        return;
    uint32_t flags = 0;
    const size_t colons = find_outside_groups(rest, "::");
    for (struct text attributes = {rest.start, colons < rest.length ? colons : 0}; attributes.length > 0;) {
        struct text attribute = take_item(&attributes);
        if (take(&attribute, "dimension"))
            take_group(&attribute, &bounds);
        flags |= text_is(attribute, "allocatable") ? SYMBOL_ALLOCATABLE : 0U;
        flags |= take_any(&attribute, "intent( optional pointer parameter save") ? SYMBOL_OUTLIVES : 0U;
    }
    rest = text_after(rest, colons < rest.length ? colons + strlen("::") : 0);
    while (rest.length > 0)
        read_entity(candidates, file, declaration, take_item(&rest), bounds, flags);
}

static void read_clause(struct candidates *candidates, const struct fortran_file *file,
                        const struct statement *directive, struct text list) {
    const size_t colon = find_outside_groups(list, ":");
    for (list = text_after(list, colon < list.length ? colon + 1 : 0); list.length > 0;) {
        struct text item = take_item(&list);
        const struct text name = take_name(&item);
        const uint32_t flags = variable_flags(file, directive, name);
        if (name.length > 0 && (flags == 0 || (flags & (SYMBOL_ALLOCATABLE | SYMBOL_DERIVED))))
            VEC_PUSH(candidates->privates,
                     {spelling_of(file, name), VARIABLE_PRIVATE, line_number_of(file, directive->text.start),
                      .last_line = line_number_of(file, directive->text.start + directive->text.length - 1)});
    }
}

/* A task copies what no clause names, too. */
void read_privatised(struct candidates *candidates, const struct fortran_file *file,
                     const struct statement *directive) {
    struct text rest = directive->text;
    if (!take(&rest, "$omp") || text_find(rest, "default(private") ||
        text_find(rest, "default(firstprivate") || (text_find(rest, "task") && !text_find(rest, "default(")))
        return;
    for (struct text list; rest.length > 0;) {
        if (take_any(&rest, "private reduction copyin") && take_group(&rest, &list))
            read_clause(candidates, file, directive, list);
        else if (!take_group(&rest, NULL))
            rest = text_after(rest, 1);
    }
}

bool are_allocated_by_name(const struct fortran_file *file, const struct statement *declaration,
                           const candidate_vec *arrays) {
    const struct unit *unit = unit_of(file, declaration);
    if (!unit || unit->body_end != unit->end ||
        file->program.scopes.items[declaration->scope].has_unread_include)
        return false;
    for (size_t i = 0; i < arrays->count; i++)
        if (arrays->items[i].uses & USED_IN_DECLARATION)
            return false;
    return true;
}
