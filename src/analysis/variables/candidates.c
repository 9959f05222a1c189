#include "analysis/variables/candidates.h"

#include "analysis/variables/declarations.h"

static struct text base_of(struct text designator) {
    return take_name(&designator);
}

static bool is_result(const struct fortran_file *file, const struct statement *statement, struct text name) {
    const struct unit *unit = unit_of(file, statement);
    const struct text result = unit ? result_name(file, unit) : text_of("");
    return result.length == name.length && memcmp(result.start, name.start, name.length) == 0;
}

/* A pointer of the main program can lose its block like any other, so each part must be known to be none. */
static bool lasts_with_main_program(const struct fortran_file *file, const struct statement *statement,
                                    struct text designator) {
    const struct program *program = &file->program;
    const struct symbol *symbol = declared(file, statement, take_name(&designator));
    const struct unit *unit = unit_of(file, statement);
    while (unit && unit->host != NOWHERE)
        unit = &program->units.items[unit->host];
    if (!symbol || !unit || unit->kind != UNIT_PROGRAM || symbol->scope != unit->scope ||
        (symbol->flags & SYMBOL_POINTER))
        return false;
    while (designator.length > 0) {
        if (take_group(&designator, NULL))
            continue;
        designator = text_after(designator, 1);
        const uint32_t flags = symbol_flags_in(program, SCOPE_OF_COMPONENTS, take_name(&designator));
        if (flags == 0 || (flags & SYMBOL_POINTER))
            return false;
    }
    return true;
}

static bool is_one_block(const struct fortran_file *file, const struct statement *statement,
                         struct text designator) {
    const uint32_t flags = variable_flags(file, statement, base_of(designator));
    return flags != 0 && !(flags & SYMBOL_DERIVED);
}

struct candidate candidate_of(const struct fortran_file *file, const struct statement *statement,
                              struct text designator, enum variable_kind kind) {
    return (struct candidate){spelling_of(file, designator),
                              is_result(file, statement, base_of(designator)) ? VARIABLE_RESULT : kind,
                              line_number_of(file, statement->text.start),
                              lasts_with_main_program(file, statement, designator),
                              is_one_block(file, statement, designator)};
}

struct text allocation_list(const struct statement *statement) {
    struct text rest = statement->operands, list = text_of("");
    if (!take_group(&rest, &list) || rest.length > 0)
        return text_of("");
    const size_t colons = find_outside_groups(list, "::");
    return colons < list.length ? text_after(list, colons + strlen("::")) : list;
}

bool take_allocated(struct text *list, struct text *object) {
    struct text rest = *list;
    *object = take_item(&rest);
    if (!is_designator(*object))
        return false;
    *list = rest;
    return true;
}

/* The groups of a variable hold subscripts or bounds, and are no calls. */
static void read_subscripts(struct candidates *candidates, const struct fortran_file *file,
                            const struct statement *statement, struct text designator) {
    for (struct text inside; designator.length > 0;) {
        if (take_group(&designator, &inside))
            temporaries_add(&candidates->temporaries, file, statement, inside);
        else
            designator = text_after(designator, 1);
    }
}

static void read_option(struct candidates *candidates, const struct fortran_file *file,
                        const struct statement *statement, struct text option) {
    const bool is_source = take(&option, "source=");
    if (!is_source && !take(&option, "mold=")) {
        candidates->are.is_unreadable |= !take_any(&option, "stat= errmsg= pinned= stream= align=");
        return;
    }
    temporaries_add(&candidates->temporaries, file, statement, option);
    candidates->are.has_source |= is_source && !is_digit(first_of(text_trim(option, "+-."))) &&
                                  !is_quote(first_of(option)) && !take_any(&option, ".true. .false.");
}

static void read_allocate(struct candidates *candidates, const struct fortran_file *file,
                          const struct statement *statement) {
    struct text list = allocation_list(statement);
    const size_t before = candidates->objects.count;
    if (list.length > 0)
        temporaries_add(&candidates->temporaries, file, statement,
                        text_between(statement->operands.start + 1, list.start));
    for (struct text object; take_allocated(&list, &object);) {
        VEC_PUSH(candidates->objects, candidate_of(file, statement, object, VARIABLE_ALLOCATED));
        read_subscripts(candidates, file, statement, object);
    }
    while (list.length > 0)
        read_option(candidates, file, statement, take_item(&list));
    candidates->are.is_unreadable |= candidates->objects.count == before;
    candidates->are.has_choice |= statement->is_split;
}

bool split_assignment(const struct statement *statement, struct text *left, struct text *right) {
    *right = statement->action;
    *left = take_designator(right);
    return statement->kind == STATEMENT_ASSIGNMENT && take(right, "=") && first_of(*right) != '>';
}

static bool may_have_components(const struct fortran_file *file, const struct statement *statement,
                                struct text expression) {
    struct text rest = expression;
    if (!is_designator(expression))
        return take_group(&rest, NULL) && rest.length == 0;
    const struct text name = take_name(&rest);
    if (!declared(file, statement, name) && first_of(rest) == '(')
        return !is_plain_intrinsic(name);
    const uint32_t flags = variable_flags(file, statement, name);
    return flags == 0 || (flags & SYMBOL_DERIVED);
}

static bool has_object_named(const struct candidates *candidates, const char *name) {
    for (size_t i = 0; i < candidates->objects.count; i++)
        if (strcasecmp(candidates->objects.items[i].name, name) == 0)
            return true;
    return false;
}

/* A part of an array is never allocated, but its elements' components may be. */
static void read_assignment(struct candidates *candidates, const struct fortran_file *file,
                            const struct statement *statement, struct text left, struct text right) {
    struct facts *are = &candidates->are;
    const struct text base = base_of(left);
    const uint32_t flags = variable_flags(file, statement, base);
    const bool is_whole = left.start[left.length - 1] != ')';
    are->is_allocatable = base.length == left.length && (flags & SYMBOL_ALLOCATABLE);
    are->is_intrinsic_type =
        (flags != 0 && !(flags & SYMBOL_DERIVED)) || find_outside_groups(right, "//") < right.length;
    are->assigns_reference = is_designator(right);
    are->overlaps = are->assigns_reference && mentions(base_of(right), base);
    are->multiplies = mentions(right, text_of("matmul"));
    read_subscripts(candidates, file, statement, left);
    temporaries_add(&candidates->temporaries, file, statement, right);
    temporaries_add_overlap(&candidates->temporaries, file, statement, left, right);
    const bool may_be_allocatable =
        is_whole && (flags == 0 || (flags & (SYMBOL_ALLOCATABLE | SYMBOL_DERIVED)));
    if (!may_be_allocatable && (are->is_intrinsic_type || !may_have_components(file, statement, right)))
        return;
    const struct candidate candidate = candidate_of(file, statement, left, VARIABLE_ASSIGNED);
    const bool is_number = is_digit(first_of(right)) && !text_find(right, "(");
    if (!is_number || !has_object_named(candidates, candidate.name))
        VEC_PUSH(candidates->assigned, candidate);
}

/* The MALLOC of Cray pointers, or C's functions under a name like c_malloc. */
static bool is_allocator_call(struct name_use use) {
    enum { STEM = sizeof "malloc" - 1 };
    const struct text end = text_after(use.name, use.name.length - MIN(use.name.length, STEM));
    return use.has_arguments && !use.is_component &&
           (is_any(end, "malloc calloc") || is_any(use.name, "realloc c_realloc"));
}

static bool calls_allocator(struct text text) {
    for (struct name_use use; take_next_name(&text, &use);)
        if (is_allocator_call(use))
            return true;
    return false;
}

/* Such a block is no temporary. It has a name only if its address goes straight to a variable. */
static void read_allocator_call(struct candidates *candidates, const struct fortran_file *file,
                                const struct statement *statement) {
    struct text left, right;
    struct name_use first;
    if (split_assignment(statement, &left, &right) && is_designator(right) &&
        take_next_name(&right, &first) && is_allocator_call(first)) {
        VEC_PUSH(candidates->assigned, candidate_of(file, statement, left, VARIABLE_ALLOCATED));
        VEC_LAST(candidates->assigned).is_of_main_program = false;
    } else {
        candidates->are.is_unreadable = true;
    }
}

static void read_action(struct candidates *candidates, const struct fortran_file *file,
                        const struct statement *statement) {
    struct text left, right;
    candidates->are.has_action = true;
    if (statement->is_guarded)
        temporaries_add(&candidates->temporaries, file, statement,
                        text_between(statement->text.start + strlen("if"), statement->action.start));
    if (statement->kind == STATEMENT_ALLOCATE)
        read_allocate(candidates, file, statement);
    else if (calls_allocator(statement->action))
        read_allocator_call(candidates, file, statement);
    else if (split_assignment(statement, &left, &right))
        read_assignment(candidates, file, statement, left, right);
    else
        temporaries_raise(&candidates->temporaries, RISK_VISIBLE, UNCOUNTED);
}

static bool goes_straight_on(const struct statement *statement) {
    return statement->kind >= STATEMENT_ASSIGNMENT && statement->kind <= STATEMENT_DEALLOCATE &&
           !statement->is_guarded && statement->label == 0;
}

void candidates_read(struct candidates *candidates, const struct fortran_file *file, struct passage passage) {
    const struct program *program = &file->program;
    candidates->objects.count = candidates->assigned.count = 0;
    candidates->automatic.count = candidates->privates.count = 0;
    candidates->temporaries = (struct temporaries){RISK_NONE};
    candidates->are = (struct facts){.is_unreadable = passage.first == passage.end};
    bool has_branched = false, may_have_left = false; /* the first is since an ALLOCATE */
    for (uint32_t i = passage.first; i < passage.end; i++) {
        const struct statement *statement = statement_at(program, i);
        if (statement->kind == STATEMENT_ALLOCATE && candidates->objects.count > 0)
            candidates->are.has_choice |= has_branched || !goes_straight_on(statement);
        if (statement->kind == STATEMENT_UNKNOWN)
            candidates->are.is_unreadable = true;
        else if (statement->kind == STATEMENT_DECLARATION)
            read_declared(candidates, file, statement);
        else if (statement->kind == STATEMENT_PRAGMA)
            read_privatised(candidates, file, statement);
        else if (is_executed(statement))
            read_action(candidates, file, statement);
        if (statement->kind == STATEMENT_ALLOCATE)
            candidates->are.may_skip_objects |= statement->is_guarded || may_have_left;
        may_have_left |= statement->kind > STATEMENT_DEALLOCATE || statement->kind == STATEMENT_ELSE_IF;
        has_branched |= candidates->objects.count > 0 && !goes_straight_on(statement);
    }
}

void candidates_free(struct candidates *candidates) {
    VEC_FREE(candidates->objects);
    VEC_FREE(candidates->assigned);
    VEC_FREE(candidates->automatic);
    VEC_FREE(candidates->privates);
}
