#include "analysis/variables/twins.h"

static bool ends_branch(const struct statement *statement) {
    return (statement->kind >= STATEMENT_ELSE && statement->kind <= STATEMENT_ELSE_IF) ||
           statement->kind == STATEMENT_CONTAINS || statement->kind == STATEMENT_END_UNIT ||
           (statement->kind >= STATEMENT_GO_TO && statement->kind <= STATEMENT_STOP &&
            !statement->is_guarded);
}

/* Of the last object, since common code runs from the end backwards. */
static uint64_t rank_allocated_last(const struct statement *statement) {
    struct text list = allocation_list(statement), last = text_of(""), bounds = text_of("");
    for (struct text object; take_allocated(&list, &object);)
        last = object;
    while (last.length > 0) {
        bounds.length = 0;
        if (!take_group(&last, &bounds))
            last = text_after(last, 1);
    }
    uint64_t rank = 0;
    for (; bounds.length > 0; rank++)
        take_item(&bounds);
    return rank;
}

/* Equal for statements whose code may be equal. 0 for one that allocates nothing. */
static uint64_t likeness_of(const struct twins *twins, const struct fortran_file *file, uint32_t index) {
    const struct statement *statement = statement_at(&file->program, index);
    const uint64_t position = map_key(statement->unit, twins->tails.items[index]);
    struct text left, right;
    if (!unit_of(file, statement) || statement->is_guarded)
        return 0;
    if (statement->kind == STATEMENT_ALLOCATE)
        return hash_pair(position, rank_allocated_last(statement));
    if (!split_assignment(statement, &left, &right) || left.start[left.length - 1] == ')')
        return 0;
    const char *component = memrchr(left.start, '%', left.length);
    const uint32_t flags = component ? 0 : variable_flags(file, statement, left);
    if (flags != 0)
        return flags & SYMBOL_ALLOCATABLE ? hash_pair(flags & (SYMBOL_ARRAY | SYMBOL_CHARACTER), position)
                                          : 0;
    const struct text common = component ? text_from(left, component) : right;
    return hash_pair(position, hash_bytes(common.start, common.length));
}

static uint32_t calls_needed(const struct statement *statement) {
    struct text list = allocation_list(statement), object;
    uint32_t count = 0;
    while (statement->kind == STATEMENT_ALLOCATE && take_allocated(&list, &object))
        count++;
    return MAX(count, 1);
}

void twins_find(struct twins *twins, const struct fortran_file *file, const char *path,
                const struct census *census) {
    const struct program *program = &file->program;
    VEC_RESIZE(twins->tails, program->statements.count);
    for (size_t i = program->statements.count; i-- > 1;)
        twins->tails.items[i - 1] =
            ends_branch(&program->statements.items[i]) ? 0 : twins->tails.items[i] + 1;
    for (uint32_t i = 0; i < program->statements.count; i++) {
        const uint64_t likeness = likeness_of(twins, file, i);
        if (likeness == 0)
            continue;
        const struct call_counts counts = census_of(census, file, path, (struct passage){i, i + 1});
        if (allocating_calls(&counts) + counts.of[REQUEST_INTRINSIC] >=
            calls_needed(statement_at(program, i)))
            continue;
        VEC_PUSH(twins->all, {i, (uint32_t)map_get(&twins->by_likeness, likeness)});
        map_put(&twins->by_likeness, likeness, twins->all.count);
    }
}

static bool leaves_its_branch(const struct twins *twins, const struct program *program, uint32_t index) {
    const uint32_t after = index + twins->tails.items[index] + 1;
    return statement_at(program, index)->parent != NOWHERE && after < program->statements.count &&
           statement_at(program, after)->kind >= STATEMENT_GO_TO;
}

static bool are_in_other_arms(const struct program *program, const struct statement *one,
                              const struct statement *other) {
    for (; one->parent != NOWHERE; one = statement_at(program, one->parent))
        for (const struct statement *at = other; at->parent != NOWHERE;
             at = statement_at(program, at->parent))
            if (at->parent == one->parent)
                return at->arm != one->arm;
    return false;
}

/* One that the preprocessor may have dropped needs no other reason to lack calls. */
static bool are_twins(const struct twins *twins, const struct program *program, uint32_t own,
                      uint32_t other) {
    const struct statement *ours = statement_at(program, own), *theirs = statement_at(program, other);
    const uint32_t branch = line_of(program, theirs)->branch;
    return ours->arm != theirs->arm && (branch == 0 || branch == line_of(program, ours)->branch) &&
           (are_in_other_arms(program, ours, theirs) || leaves_its_branch(twins, program, own) ||
            leaves_its_branch(twins, program, other));
}

static void add_variables(const struct fortran_file *file, const struct statement *statement,
                          candidate_vec *found) {
    struct text left, right;
    if (split_assignment(statement, &left, &right)) {
        VEC_PUSH(*found, candidate_of(file, statement, left, VARIABLE_ASSIGNED));
        return;
    }
    for (struct text list = allocation_list(statement), object; take_allocated(&list, &object);)
        VEC_PUSH(*found, candidate_of(file, statement, object, VARIABLE_ALLOCATED));
}

void twins_of(const struct twins *twins, const struct fortran_file *file, struct passage passage,
              candidate_vec *found) {
    for (uint32_t own = passage.first; own < passage.end; own++) {
        for (uint64_t at = map_get(&twins->by_likeness, likeness_of(twins, file, own)); at != 0;
             at = twins->all.items[at - 1].next) {
            const uint32_t other = twins->all.items[at - 1].statement;
            if (are_twins(twins, &file->program, own, other))
                add_variables(file, statement_at(&file->program, other), found);
        }
    }
}

void twins_free(struct twins *twins) {
    VEC_FREE(twins->all);
    VEC_FREE(twins->tails);
    map_free(&twins->by_likeness);
}
