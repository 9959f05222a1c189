#include "analysis/variables/fortran_file.h"

#include "analysis/variables/source_form.h"
#include "instrument/scan/scanner.h"

#include <strings.h>

#define AMBIGUOUS UINT64_MAX

uint32_t line_number_of(const struct fortran_file *file, const char *character) {
    return position_of(&file->program, character).line + 1;
}

static uint32_t last_line_of(const struct fortran_file *file, const struct statement *statement) {
    return last_position(&file->program, statement).line + 1;
}

/* A line that was not stored is read as a continuation, so that it spoils the statements that it may be part
 * of. */
static void scan(struct fortran_file *file, const char *path) {
    struct dialect dialect = {.has_openmp = true, .has_debug_lines = true};
    recognise_source_form(&dialect, path, &file->text);
    SCOPED_VEC VEC(char) bytes = {0};
    for (uint32_t line = 1; line <= file->text.lines.count + 1; line++) {
        const struct text content = source_text_lacks_line(&file->text, line)
                                        ? text_of("     &?&")
                                        : source_text_line(&file->text, line);
        const size_t at = bytes.count;
        VEC_RESIZE(bytes, at + content.length + 1);
        memcpy(bytes.items + at, content.start, content.length);
        VEC_LAST(bytes) = '\n';
    }
    program_scan(&file->program, path, (struct text){bytes.items, bytes.count}, &dialect);
}

/* After a line marker, the compiler's numbers are no longer those of this file. */
static bool is_as_compiled(const struct fortran_file *file, uint32_t first_line, uint32_t last_line) {
    for (uint32_t number = first_line; number <= last_line; number++) {
        const struct line *line = &file->program.source.lines.items[number - 1];
        if (line->number != number || line->origin != 0 || source_text_lacks_line(&file->text, number))
            return false;
    }
    return true;
}

static void find_passages(struct fortran_file *file) {
    const struct program *program = &file->program;
    VEC_RESIZE(file->passages, program->source.lines.count + 1);
    for (struct passage passage = {0}; passage.end < program->statements.count;) {
        passage.first = passage.end;
        const uint32_t first_line = line_number_of(file, statement_at(program, passage.first)->text.start);
        uint32_t last_line;
        do
            last_line = last_line_of(file, statement_at(program, passage.end++));
        while (passage.end < program->statements.count &&
               line_number_of(file, statement_at(program, passage.end)->text.start) == last_line);
        if (!is_as_compiled(file, first_line, last_line))
            continue;
        for (uint32_t line = first_line; line <= last_line; line++)
            file->passages.items[line] = passage;
    }
}

static void note_uses_in(struct fortran_file *file, const struct statement *statement, struct text text,
                         uint8_t flag) {
    for (struct name_use use; take_next_name(&text, &use);) {
        const struct symbol *symbol = use.is_component ? NULL : declared(file, statement, use.name);
        if (symbol)
            file->uses.items[symbol - file->program.symbols.items] |= flag;
    }
}

static void note_uses(struct fortran_file *file, const struct statement *statement) {
    if (statement->kind != STATEMENT_DECLARATION) {
        note_uses_in(file, statement, statement->text, USED_IN_BODY);
        note_uses_in(file, statement, statement->operands, USED_IN_BODY);
        return;
    }
    for (struct text rest = statement->text, inside; rest.length > 0;) {
        if (take_group(&rest, &inside))
            note_uses_in(file, statement, inside, USED_IN_DECLARATION);
        else
            rest = text_after(rest, 1);
    }
}

static uint64_t key_of(struct text name) {
    return hash_bytes(name.start, name.length);
}

static bool read_header(const struct fortran_file *file, const struct unit *unit, struct header *header) {
    return unit->kind == UNIT_PROCEDURE &&
           read_procedure_header(statement_at(&file->program, unit->first)->text, header);
}

static void index_functions(struct fortran_file *file) {
    for (size_t i = 0; i < file->program.units.count; i++) {
        struct header header;
        if (read_header(file, &file->program.units.items[i], &header))
            map_put(&file->functions, key_of(header.name),
                    map_get(&file->functions, key_of(header.name)) ? AMBIGUOUS : i + 1);
    }
}

/* Declarations or statements on their own read as a main program that has neither a name nor an END. */
static bool is_fragment(const struct program *program) {
    return program->failure && program->units.count > 0 &&
           statement_at(program, program->units.items[0].first)->kind != STATEMENT_HEADER;
}

static bool has_includes(const struct program *program) {
    for (size_t i = 0; i < program->scopes.count; i++)
        if (program->scopes.items[i].has_unread_include)
            return true;
    for (size_t i = 0; i < program->source.lines.count; i++)
        if (program->source.lines.items[i].kind == LINE_CPP_INCLUDE)
            return true;
    return false;
}

bool fortran_file_open(struct fortran_file *file, struct places *places, uint32_t module, const char *path) {
    const struct run *run = places->run;
    *file = (struct fortran_file){places};
    source_text_find(&file->text, path);
    source_text_recall(&file->text, run, run_text(run, run->modules.items[module].path).start, path);
    if (file->text.error || (file->text.has_changed && file->text.origin == FROM_FILE))
        return false;
    scan(file, path);
    find_passages(file);
    file->has_declarations = file->text.origin != FROM_STORED_EXCERPT && !is_fragment(&file->program);
    VEC_RESIZE(file->uses, file->program.symbols.count);
    for (uint32_t i = 0; file->has_declarations && i < file->program.statements.count; i++)
        note_uses(file, statement_at(&file->program, i));
    if (file->has_declarations)
        index_functions(file);
    file->has_includes = has_includes(&file->program);
    return true;
}

void fortran_file_free(struct fortran_file *file) {
    source_text_free(&file->text);
    program_free(&file->program);
    VEC_FREE(file->passages);
    VEC_FREE(file->uses);
    map_free(&file->functions);
}

struct passage passage_at(const struct fortran_file *file, uint32_t line) {
    return line < file->passages.count ? file->passages.items[line] : (struct passage){0};
}

bool may_hold_code_of(const struct fortran_file *file, struct passage passage, const char *routine) {
    if (!file->has_includes || !routine || passage.first == passage.end)
        return true;
    const struct unit *unit = unit_of(file, statement_at(&file->program, passage.first));
    const char *const colon = strrchr(routine, ':');
    return !unit || unit->kind != UNIT_PROCEDURE || strcasecmp(colon ? colon + 1 : routine, unit->name) == 0;
}

const char *spelling_of(const struct fortran_file *file, struct text designator) {
    SCOPED_VEC VEC(char) letters = {0};
    while (designator.length > 0) {
        if (take_group(&designator, NULL))
            continue;
        const struct position position = position_of(&file->program, designator.start);
        VEC_PUSH(letters, file->program.source.lines.items[position.line].text[position.column]);
        designator = text_after(designator, 1);
    }
    return places_keep(file->places, (struct text){letters.items, letters.count});
}

const struct unit *unit_of(const struct fortran_file *file, const struct statement *statement) {
    return file->has_declarations && statement->unit != NOWHERE ? &file->program.units.items[statement->unit]
                                                                : NULL;
}

const struct symbol *declared(const struct fortran_file *file, const struct statement *statement,
                              struct text name) {
    return unit_of(file, statement) ? symbol_find(&file->program, statement->scope, name) : NULL;
}

static bool texts_are_equal(struct text a, struct text b) {
    return a.length == b.length && memcmp(a.start, b.start, a.length) == 0;
}

static bool may_have_derived_result(const struct fortran_file *file, const struct unit *function) {
    const struct text header = statement_at(&file->program, function->first)->text;
    return text_find(header, "type(") || text_find(header, "class(") ||
           file->program.scopes.items[function->scope].has_unread_include;
}

/* True if a name without a declaration has an intrinsic type. It may also come from a module, an included
 * file, ASSOCIATE or SELECT TYPE. */
static bool is_implicit(const struct fortran_file *file, const struct statement *statement,
                        struct text name) {
    const struct program *program = &file->program;
    const struct unit *unit = unit_of(file, statement);
    if (!unit || unit->kind == UNIT_SEPARATE)
        return false;
    if (texts_are_equal(name, result_name(file, unit)))
        return !may_have_derived_result(file, unit);
    for (uint32_t at = statement->scope; at != NOWHERE; at = program->scopes.items[at].host) {
        const struct scope *scope = &program->scopes.items[at];
        if (scope->uses_modules || scope->has_unread_include || scope->has_implicit_none)
            return false;
    }
    for (uint32_t at = statement->parent; at != NOWHERE; at = statement_at(program, at)->parent)
        if (statement_at(program, at)->kind == STATEMENT_SELECT ||
            statement_at(program, at)->kind == STATEMENT_ENCLOSURE)
            return false;
    return true;
}

uint32_t variable_flags(const struct fortran_file *file, const struct statement *statement,
                        struct text name) {
    const struct symbol *symbol = declared(file, statement, name);
    if (symbol && (symbol->flags & SYMBOL_DECLARED))
        return symbol->flags;
    return is_implicit(file, statement, name) ? SYMBOL_DECLARED | (symbol ? symbol->flags : 0) : 0;
}

struct text result_name(const struct fortran_file *file, const struct unit *unit) {
    const struct text text = statement_at(&file->program, unit->first)->text;
    struct header header;
    if (!read_header(file, unit, &header) || header.name.start - text.start < (ptrdiff_t)strlen("function") ||
        !starts_with(text_from(text, header.name.start - strlen("function")), "function"))
        return text_of("");
    struct text rest = text_from(text, header.name.start);
    const char *clause = text_find(rest, ")result(");
    if (!clause)
        return header.name;
    rest = text_from(rest, clause + strlen(")result("));
    return take_name(&rest);
}

uint32_t result_flags(const struct fortran_file *file, struct text function) {
    const uint64_t found = map_get(&file->functions, key_of(function));
    if (found == 0 || found == AMBIGUOUS)
        return 0;
    const struct unit *unit = &file->program.units.items[found - 1];
    const struct text result = result_name(file, unit);
    return result.length > 0 ? symbol_flags_in(&file->program, unit->scope, result) : 0;
}
