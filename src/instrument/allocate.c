/* Records of ALLOCATE and DEALLOCATE, and of the variables that Fortran deallocates by itself.
 *
 * LOC and SIZEOF are extensions, but the standard has no way to the address of a variable that is no TARGET,
 * and gfortran 12 crashes on STORAGE_SIZE of a polymorphic array. It also passes a string's length along with
 * the LOC of that string, unless 0 is added. */
#include "instrument/routine.h"

#include "base/generated_code.h"
#include "instrument/symbols.h"

struct object {
    struct text text;
    const char *spelling; /* in the source's letter case, which matters to cpp */
    bool hides_intrinsics;
    bool is_unlimited; /* sure to be CLASS(*) */
};

static bool names_loc_or_sizeof(struct text text) {
    for (struct name_use use; take_next_name(&text, &use);)
        if (!use.is_component && is_any(use.name, "loc sizeof"))
            return true;
    return false;
}

static struct object object_of(struct routine *routine, struct text text) {
    const struct program *program = routine->program;
    char *spelling = arena_string(&routine->edits->program->source.storage, text);
    for (size_t i = 0; i < text.length; i++) {
        const struct position position = position_of(program, text.start + i);
        spelling[i] = program->source.lines.items[position.line].text[position.column];
    }
    return (struct object){text, spelling, names_loc_or_sizeof(text)};
}

static const char *name_in_block(const struct object *object) {
    return object->hides_intrinsics ? "phase_auto_object" : object->spelling;
}

/* The BLOCK brings back the intrinsics, whatever the program calls LOC. The CONTINUE keeps it from being
 * taken for the whole region of a directive just before it. */
static const char *with_intrinsics(struct routine *routine, const struct object *object,
                                   const char *statement) {
    routine->rewrite->needs_extensions = routine->rewrite->needs_fortran_2008 = true;
    const char *block = code_of(routine->edits, "block\nintrinsic loc, sizeof\n%s\nend block", statement);
    /* flang 19 applies INTRINSIC to a variable of the host, unless a USE stands between the two. */
    if (routine->has_own_loc_or_sizeof)
        block = code_of(routine->edits,
                        "block\nuse, intrinsic :: iso_c_binding, only: loc => c_f_pointer, sizeof => "
                        "c_f_procpointer\n%s\nend block",
                        block);
    block = code_of(routine->edits, "continue\n%s", block);
    return !object->hides_intrinsics
               ? block
               : code_of(routine->edits, "associate (phase_auto_object => %s)\n%s\nend associate",
                         object->spelling, block);
}

/* "7, 'foo.f90, var=X'" */
static const char *site_arguments(struct routine *routine, const struct statement *statement,
                                  const struct object *object) {
    char *name = arena_string(&routine->edits->program->source.storage, object->text);
    for (char *at = name; *at; at++)
        *at = ascii_upper(*at);
    const char *site =
        code_of(routine->edits, "%s, var=%s", basename(origin_of(routine->program, statement)->path), name);
    return code_of(routine->edits, "%u, %s", line_of(routine->program, statement)->number,
                   string_constant(routine->edits, site));
}

/* The record evaluates the subscripts a second time. */
static bool is_repeatable(const struct routine *routine, const struct statement *statement,
                          struct text designator) {
    while (designator.length > 0) {
        struct text subscripts;
        if (!take_group(&designator, &subscripts))
            designator = text_after(designator, 1);
        else if (may_call_function(routine->program, statement->scope, subscripts))
            return false;
    }
    return true;
}

/* gfortran 12 crashes on the LOC or SIZEOF of some. */
static bool is_in_derived_coarray(const struct routine *routine, const struct statement *statement,
                                  struct text designator) {
    for (struct name_use use; take_next_name(&designator, &use);) {
        const struct symbol *symbol = symbol_find(
            routine->program, use.is_component ? SCOPE_OF_COMPONENTS : statement->scope, use.name);
        if (symbol && (symbol->flags & SYMBOL_DERIVED_COARRAY))
            return true;
    }
    return false;
}

static bool is_surely_allocatable(const struct routine *routine, const struct statement *statement,
                                  const struct object *object) {
    struct name_use use, last = {text_of("")};
    for (struct text rest = object->text; take_next_name(&rest, &use);)
        last = use;
    const struct symbol *symbol =
        symbol_find(routine->program, last.is_component ? SCOPE_OF_COMPONENTS : statement->scope, last.name);
    return symbol && (symbol->flags & (SYMBOL_ALLOCATABLE | SYMBOL_POINTER)) == SYMBOL_ALLOCATABLE &&
           !object->hides_intrinsics;
}

/* Drops the bounds and cobounds. */
static struct text without_bounds(struct text item) {
    struct text rest = item;
    size_t length = 0;
    do {
        take_name(&rest);
        length = item.length - rest.length;
        while (take_group(&rest, NULL))
            continue;
    } while (take(&rest, "%"));
    return (struct text){item.start, rest.length == 0 ? length : 0};
}

struct allocation_list {
    struct text objects;
    struct text status; /* empty without STAT= */
    struct text model;  /* of SOURCE= or MOLD= */
    uint32_t count;
};

static struct allocation_list read_list(const struct statement *statement) {
    struct text rest = statement->operands, inside = text_of("");
    take_group(&rest, &inside);
    const size_t colons = find_outside_groups(inside, "::");
    rest = colons < inside.length ? text_after(inside, colons + 2) : inside;
    struct allocation_list list = {{rest.start, 0}, text_of(""), text_of("")};
    while (rest.length > 0) {
        struct text item = take_item(&rest);
        if (take(&item, "stat=")) {
            list.status = item;
        } else if (take_any(&item, "source= mold=")) {
            list.model = item;
        } else if (find_outside_groups(item, "=") == item.length) {
            list.objects.length = (size_t)(item.start + item.length - list.objects.start);
            list.count++;
        }
    }
    return list;
}

/* Another type, in another file, may have a component of the same name, so only a plain name is sure. */
static bool is_unlimited(const struct routine *routine, const struct statement *statement, struct text text) {
    const struct text name = take_name(&text);
    const struct symbol *symbol = symbol_find(routine->program, statement->scope, name);
    if (!symbol || text.length > 0 ||
        (symbol->flags & (SYMBOL_UNLIMITED | SYMBOL_UNSURE)) != SYMBOL_UNLIMITED)
        return false;
    /* Inside SELECT TYPE and ASSOCIATE the name may stand for something else. */
    for (uint32_t i = statement->parent; i != NOWHERE; i = statement_at(routine->program, i)->parent) {
        const struct statement *construct = statement_at(routine->program, i);
        if (construct->kind != STATEMENT_SELECT && construct->kind != STATEMENT_ENCLOSURE)
            continue;
        struct text rest = construct->operands;
        for (struct name_use use; take_next_name(&rest, &use);)
            if (!use.is_component && symbol_find(routine->program, statement->scope, use.name) == symbol)
                return false;
    }
    return true;
}

/* gfortran's SIZEOF takes each string in a CLASS(*) for one character. */
static const char *allocated_call(struct routine *routine, uint32_t index, const struct object *object,
                                  uint32_t note_number) {
    const char *name = name_in_block(object);
    const char *start =
        code_of(routine->edits, "call phase_auto_allocated(%u, loc(%s) + 0", note_number, name);
    const char *site = site_arguments(routine, statement_at(routine->program, index), object);
    const char *call = code_of(routine->edits, "%s, sizeof(%s) + 0, %s)", start, name, site);
    if (!object->is_unlimited)
        return call;
    return code_of(routine->edits,
                   "select type (phase_auto_text => %s)\ntype is (character(len=*))\n"
                   "%s, sizeof(phase_auto_text) + 0, %s)\nclass default\n%s\nend select",
                   name, start, site, call);
}

static void record_allocation(struct routine *routine, uint32_t index, const struct object *object,
                              const char *status, uint32_t note_number) {
    struct edits *edits = routine->edits;
    const char *name = name_in_block(object);
    const char *code = with_intrinsics(routine, object, allocated_call(routine, index, object, 0));
    routine->calls |= CALLS_ALLOCATED;
    /* A statement that fails may have allocated some of its variables: those whose address changed. */
    if (note_number > 0) {
        routine->calls |= CALLS_NOTE_ADDRESS;
        insert_before_action(
            edits, index,
            with_intrinsics(routine, object,
                            code_of(edits, "call phase_auto_note_address(%u, loc(%s))", note_number, name)));
        code = code_of(edits, "%s\nelse\n%s", code,
                       with_intrinsics(routine, object,
                                       code_of(edits, "if (loc(%s) /= 0) then\n%s\nend if", name,
                                               allocated_call(routine, index, object, note_number))));
    }
    insert_after_action(edits, index,
                        status ? code_of(edits, "if (%s == 0) then\n%s\nend if", status, code) : code);
}

static void record_deallocation(struct routine *routine, uint32_t index, const struct object *object) {
    routine->calls |= CALLS_DEALLOCATING;
    const char *call =
        code_of(routine->edits, "call phase_auto_deallocating(loc(%s) + 0, %s)", name_in_block(object),
                site_arguments(routine, statement_at(routine->program, index), object));
    insert_before_action(routine->edits, index, with_intrinsics(routine, object, call));
}

static void record_statement(struct routine *routine, uint32_t index) {
    const struct statement *statement = statement_at(routine->program, index);
    struct allocation_list list = read_list(statement);
    const char *status = list.status.length > 0 ? object_of(routine, list.status).spelling : NULL;
    const bool is_allocation = statement->kind == STATEMENT_ALLOCATE;
    for (uint32_t number = 1; list.objects.length > 0; number++) {
        const struct text item = take_item(&list.objects);
        struct object object = object_of(routine, without_bounds(item));
        object.is_unlimited =
            is_unlimited(routine, statement, object.text) || is_unlimited(routine, statement, list.model);
        if (object.text.length == 0 || statement->is_split ||
            !is_repeatable(routine, statement, object.text) ||
            !is_repeatable(routine, statement, list.status) ||
            (!is_allocation && status && object.hides_intrinsics))
            note(routine, index,
                 code_of(routine->edits, "left alone: the variable %.*s, which may not be safe to name twice",
                         TEXT_ARGUMENTS(item)));
        else if (is_in_derived_coarray(routine, statement, object.text))
            note(routine, index,
                 code_of(routine->edits, "left alone: the variable %s, of a coarray of derived type",
                         object.spelling));
        else if (!is_allocation)
            record_deallocation(routine, index, &object);
        else
            record_allocation(routine, index, &object, status,
                              status && list.count > 1 && number < MAX_NOTED_ADDRESSES &&
                                      is_surely_allocatable(routine, statement, &object)
                                  ? number
                                  : 0);
    }
}

static void release(struct routine *routine, uint32_t index, struct text text) {
    const struct object object = object_of(routine, text);
    if (object.hides_intrinsics ||
        is_in_derived_coarray(routine, statement_at(routine->program, index), text))
        return;
    routine->calls |= CALLS_RELEASING;
    insert_before_action(
        routine->edits, index,
        with_intrinsics(routine, &object,
                        code_of(routine->edits, "call phase_auto_releasing(loc(%s))", object.spelling)));
}

/* The block of FROM keeps its address, but the one that TO held is freed. */
static void release_move_target(struct routine *routine, uint32_t index) {
    const struct statement *statement = statement_at(routine->program, index);
    struct text rest = statement->operands, arguments;
    if (!take(&rest, "move_alloc") || !take_group(&rest, &arguments) || statement->is_split)
        return;
    for (uint32_t number = 1; arguments.length > 0; number++) {
        struct text item = take_item(&arguments);
        if ((take(&item, "to=") || (number == 2 && find_outside_groups(item, "=") == item.length)) &&
            is_repeatable(routine, statement, item))
            release(routine, index, item);
    }
}

static void release_scope(struct routine *routine, uint32_t index, uint32_t scope) {
    const struct program *program = routine->program;
    const struct scope *facts = &program->scopes.items[scope];
    if (facts->saves_all || (scope == routine->unit->scope && routine->unit->kind == UNIT_PROGRAM))
        return;
    for (uint32_t i = facts->first_symbol; i != NOWHERE; i = program->symbols.items[i].next) {
        const struct symbol *symbol = &program->symbols.items[i];
        if ((symbol->flags & (SYMBOL_ALLOCATABLE | SYMBOL_OUTLIVES | SYMBOL_UNSURE)) == SYMBOL_ALLOCATABLE &&
            symbol_find(program, statement_at(program, index)->scope, symbol->name) == symbol)
            release(routine, index, symbol->name);
    }
}

/* Releases the scopes around a statement that lie inside `kept`. */
static void release_scopes(struct routine *routine, uint32_t index, uint32_t kept) {
    const struct program *program = routine->program;
    for (uint32_t scope = statement_at(program, index)->scope; scope != kept;
         scope = program->scopes.items[scope].host)
        release_scope(routine, index, scope);
}

static bool has_own_loc_or_sizeof(const struct program *program, const struct unit *unit) {
    for (uint32_t i = unit->body; i < unit->body_end; i++)
        if (names_loc_or_sizeof(statement_at(program, i)->text))
            return true;
    return symbol_find(program, unit->scope, text_of("loc")) ||
           symbol_find(program, unit->scope, text_of("sizeof"));
}

void plan_allocations(struct routine *routine) {
    const struct program *program = routine->program;
    routine->has_own_loc_or_sizeof = has_own_loc_or_sizeof(program, routine->unit);
    const uint32_t host = program->scopes.items[routine->unit->scope].host;
    for (uint32_t i = routine->unit->body; i < routine->unit->body_end; i++) {
        const struct statement *statement = statement_at(program, i);
        if (statement->is_sealed)
            continue;
        if (statement->kind == STATEMENT_ALLOCATE || statement->kind == STATEMENT_DEALLOCATE)
            record_statement(routine, i);
        else if (statement->kind == STATEMENT_CALL)
            release_move_target(routine, i);
        else if (statement->kind == STATEMENT_RETURN)
            release_scopes(routine, i, host);
        else if (statement->kind == STATEMENT_END_CONSTRUCT)
            release_scopes(routine, i, statement_at(program, statement->parent)->scope);
        else if (statement->kind == STATEMENT_EXIT && exit_target(program, statement) != NOWHERE)
            release_scopes(routine, i, statement_at(program, exit_target(program, statement))->scope);
    }
    release_scopes(routine, routine->unit->end, host);
}
