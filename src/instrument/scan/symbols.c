#include "instrument/scan/symbols.h"

#include "instrument/scan/scanner.h"

uint32_t scope_new(struct program *program, uint32_t host) {
    VEC_PUSH(program->scopes,
             {.host = host, .first_symbol = NOWHERE, .saves_all = program->source.dialect.saves_all});
    return (uint32_t)program->scopes.count - 1;
}

static uint64_t symbol_key(uint32_t scope, struct text name) {
    return hash_pair(scope, hash_bytes(name.start, name.length));
}

static struct symbol *symbol_in(const struct program *program, uint32_t scope, struct text name) {
    const uint64_t number = map_get(&program->symbol_index, symbol_key(scope, name));
    return number > 0 ? &program->symbols.items[number - 1] : NULL;
}

void symbol_mark(struct program *program, uint32_t scope, struct text name, uint32_t flags) {
    struct symbol *known = symbol_in(program, scope, name);
    if (known) {
        known->flags |= flags;
    } else if (name.length > 0) {
        uint32_t *first = &program->scopes.items[scope].first_symbol;
        VEC_PUSH(program->symbols, {name, flags, scope, *first});
        *first = (uint32_t)program->symbols.count - 1;
        map_put(&program->symbol_index, symbol_key(scope, name), program->symbols.count);
    }
}

void symbols_mark_list(struct program *program, uint32_t scope, struct text list, uint32_t flags) {
    while (list.length > 0) {
        struct text item = take_item(&list);
        const struct text name = take_name(&item);
        symbol_mark(program, scope, name, flags | (first_of(item) == '(' ? SYMBOL_ARRAY : 0U));
    }
}

/* Takes an attribute that matters here, as part of a declaration or as its keyword. 0 for any other. */
static uint32_t take_attribute(struct text *rest) {
    if (take(rest, "allocatable"))
        return SYMBOL_DECLARED | SYMBOL_ALLOCATABLE;
    if (take(rest, "pointer"))
        return SYMBOL_DECLARED | SYMBOL_POINTER;
    if (take(rest, "dimension"))
        return SYMBOL_DECLARED | SYMBOL_ARRAY;
    if (take_any(rest, "save static"))
        return SYMBOL_OUTLIVES;
    if (take(rest, "target"))
        return SYMBOL_DECLARED | SYMBOL_TARGET;
    return take(rest, "external") ? SYMBOL_DECLARED : 0;
}

static void declare_common(struct program *program, uint32_t scope, struct text rest, uint32_t flags) {
    while (rest.length > 0) {
        if (take(&rest, "/"))
            text_split(&rest, "/");
        const size_t length = find_outside_groups(rest, "/");
        symbols_mark_list(program, scope, (struct text){rest.start, length}, flags | SYMBOL_OUTLIVES);
        rest = text_after(rest, length);
    }
}

static void declare_entities(struct program *program, uint32_t scope, struct text rest, uint32_t flags) {
    flags |= starts_with(rest, "character") ? SYMBOL_CHARACTER : 0U;
    flags |= starts_with(rest, "class(*)") ? SYMBOL_UNLIMITED : 0U;
    flags |= starts_with(rest, "type(") || starts_with(rest, "class(") ? SYMBOL_DERIVED : 0U;
    if ((flags & SYMBOL_DERIVED) && find_outside_groups(rest, "[") < find_outside_groups(rest, "="))
        flags |= SYMBOL_DERIVED_COARRAY;
    const uint32_t first_word = take_type(&rest) ? SYMBOL_DECLARED : take_attribute(&rest);
    if (first_word == 0)
        return;
    const size_t colons = find_outside_groups(rest, "::");
    if (colons < rest.length) {
        for (struct text attributes = {rest.start, colons}; attributes.length > 0;) {
            struct text attribute = take_item(&attributes);
            flags |= text_is(attribute, "parameter") ? SYMBOL_CONSTANT : take_attribute(&attribute);
        }
        rest = text_after(rest, colons + 2);
    }
    symbols_mark_list(program, scope, rest, flags | first_word);
}

void symbols_declare(struct program *program, uint32_t scope, struct text declaration, uint32_t flags) {
    struct scope *facts = &program->scopes.items[scope];
    if (take(&declaration, "use"))
        facts->uses_modules = true;
    else if (take(&declaration, "implicitnone"))
        facts->has_implicit_none = declaration.length == 0 || text_find(declaration, "type");
    else if (text_is(declaration, "save"))
        facts->saves_all = facts->has_bare_save = true;
    else if (take(&declaration, "common"))
        declare_common(program, scope, declaration, flags);
    else if (take(&declaration, "parameter("))
        symbols_mark_list(program, scope, declaration, SYMBOL_CONSTANT);
    else
        declare_entities(program, scope, declaration, flags);
}

uint32_t symbol_flags_in(const struct program *program, uint32_t scope, struct text name) {
    const struct symbol *symbol = symbol_in(program, scope, name);
    return symbol ? symbol->flags : 0;
}

const struct symbol *symbol_find(const struct program *program, uint32_t scope, struct text name) {
    for (; scope != NOWHERE; scope = program->scopes.items[scope].host) {
        const struct symbol *symbol = symbol_in(program, scope, name);
        if (symbol)
            return symbol;
    }
    return NULL;
}

static bool is_harmless(const struct program *program, uint32_t scope, const struct name_use *use) {
    static const char intrinsics[] = "abs max min mod sqrt exp log log10 sin cos tan asin acos atan atan2 "
                                     "sinh cosh tanh sign real dble int nint "
                                     "cmplx aimag conjg dabs dsqrt dexp dlog dmax1 dmin1 dsign dcmplx dconjg "
                                     "dimag floor ceiling modulo merge sum "
                                     "product maxval minval any all count size lbound ubound len len_trim "
                                     "trim iand ior ieor ishft btest huge tiny "
                                     "epsilon dot_product matmul";
    if (use->is_component)
        return symbol_flags_in(program, SCOPE_OF_COMPONENTS, use->name) & (SYMBOL_ARRAY | SYMBOL_CHARACTER);
    const struct symbol *symbol = symbol_find(program, scope, use->name);
    if (symbol)
        return symbol->flags & SYMBOL_ARRAY;
    return is_any(use->name, intrinsics) && symbol_flags_in(program, SCOPE_OF_PROCEDURES, use->name) == 0;
}

static bool has_defined_operator(struct text text) {
    while (text.length > 0) {
        text_split(&text, ".");
        struct text rest = text;
        const struct text name = take_name(&rest);
        if (name.length == 0 || is_digit(name.start[name.length - 1]) || !take(&rest, "."))
            continue;
        if (!is_any(name, "and or not eq ne lt le gt ge eqv neqv true false"))
            return true;
        text = rest;
    }
    return false;
}

bool may_call_function(const struct program *program, uint32_t scope, struct text text) {
    if (has_defined_operator(text))
        return true;
    for (struct name_use use; take_next_name(&text, &use);)
        if (use.has_arguments && !is_harmless(program, scope, &use))
            return true;
    return false;
}
