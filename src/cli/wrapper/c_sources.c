/* C and C++ under TAU's scripts. No source is rewritten: the compiler puts in the routines' timers. */
#include "cli/wrapper/build.h"

#include "base/message.h"
#include "cli/common/prefix.h"
#include "instrument/scan/syntax.h"

#include <limits.h>
#include <stdlib.h>

/* The system's headers hold the inline functions of the C++ library, which are far too many and too small. */
#define GCC_UNTIMED_FILES "/usr/include/,/include/c++/,/lib/gcc/,/mpi/cxx/"
#define GCC_UNTIMED_FUNCTIONS "_GLOBAL__,__static_initialization_and_destruction_"

enum { MAX_LIST_BYTES = 30000 }; /* each takes up to four of the 128 KiB that one word may have */

static bool admits_source(const struct build *build, const char *path) {
    char absolute[PATH_MAX];
    const struct text paths[] = {text_of(path), text_of(realpath(path, absolute))};
    return select_admits_file(&build->rules.selection, paths, COUNT_OF(paths));
}

/* The option holds for the whole line. */
static bool admits_any_source(const struct build *build) {
    for (size_t i = 0; i < build->line.words.count; i++)
        if (is_c_source(&build->line.words.items[i]) && admits_source(build, build->line.words.items[i].text))
            return true;
    return false;
}

/* "operator[]" if `rest` is "operator[](int) const", and empty if no operator's symbol follows that word. */
static struct text leading_operator(struct text rest) {
    const char *start = rest.start;
    if (!text_take(&rest, "operator"))
        return text_of("");
    const char *symbol = rest.start;
    if (!text_take(&rest, "()") && !text_take(&rest, "[]"))
        while (rest.length > 0 && char_is_among(rest.start[0], "+-*/%^&|~!=<>,"))
            rest = text_from(rest, rest.start + 1);
    return text_between(start, rest.start > symbol ? rest.start : start);
}

/* TAU's lists have signatures, and the timers have names: "Grid::at" for "T &Grid<T, 3>::at(int) const". */
static void put_name_in_signature(struct output *output, struct text signature) {
    SCOPED_VEC VEC(char) name = {0};
    struct text symbol = text_of("");
    uint32_t depth = 0; /* of template arguments */
    bool follows_gap = false;
    for (size_t i = 0; i < signature.length && symbol.length == 0; i++) {
        const char character = signature.start[i];
        if (depth > 0 || character == '<') {
            depth = depth + (character == '<') - (character == '>');
            continue;
        }
        if (char_is_among(character, "(["))
            break;
        const bool is_gap = char_is_among(character, " *&");
        name.count = follows_gap && !is_gap ? 0 : name.count;
        follows_gap = is_gap;
        symbol = leading_operator(text_from(signature, signature.start + i));
        if (!is_gap && symbol.length == 0)
            VEC_PUSH(name, character);
    }
    put_format(output, "\"%.*s%.*s\"\n", (int)name.count, name.count > 0 ? name.items : "",
               TEXT_ARGUMENTS(symbol));
}

static void put_list(struct output *output, const struct select_file *selection, enum select_section section,
                     const char *title) {
    if (selection->sections[section].count == 0)
        return;
    put_format(output, "BEGIN_%s\n", title);
    for (size_t i = 0; i < selection->sections[section].count; i++)
        put_name_in_signature(output, selection->sections[section].items[i].text);
    put_format(output, "END_%s\n", title);
}

/* A compiler cannot match routines against the lists, so the object carries them for the library. They go as
 * numbers, which no script between here and the compiler can misquote. */
static void add_routine_lists(struct arguments *arguments, const struct select_file *selection) {
    static char lists[MAX_LIST_BYTES], numbers[4 * MAX_LIST_BYTES + 1];
    struct output text = output_to_string(lists, sizeof lists);
    put_list(&text, selection, SELECT_EXCLUDE, "EXCLUDE_LIST");
    put_list(&text, selection, SELECT_INCLUDE, "INCLUDE_LIST");
    if (text.error != 0)
        message("ignoring the routine lists of %s for C and C++, as they have over %d bytes", selection->path,
                MAX_LIST_BYTES);
    if (text.error != 0 || text.length == 0)
        return;
    struct output macro = output_to_string(numbers, sizeof numbers);
    for (size_t i = 0; i < text.length; i++)
        put_format(&macro, "%u,", (uint8_t)lists[i]);
    ADD_WORDS(arguments, word_of("-DPHASE_ROUTINE_LISTS=%s0", output_string(&macro)), "-include",
              word_of("%s/Profile/RoutineLists.h", include_folder()));
}

static bool has_plain_c_source(const struct compiler_line *line) {
    for (const struct word *word = line->words.items; word < line->words.items + line->words.count; word++)
        if (is_c_source(word) && strcmp(strrchr(word->text, '.'), ".c") == 0)
            return true;
    return false;
}

static void add_timer_options(struct arguments *arguments, const struct build *build) {
    /* Clang has no list of files, but most of a header's functions are inlined. */
    ADD_WORDS(arguments, build->line.family == FAMILY_CLANG ? "-finstrument-functions-after-inlining"
                                                            : "-finstrument-functions");
    if (build->line.family == FAMILY_GCC)
        ADD_WORDS(arguments, "-finstrument-functions-exclude-file-list=" GCC_UNTIMED_FILES,
                  "-finstrument-functions-exclude-function-list=" GCC_UNTIMED_FUNCTIONS);
    if (build->line.family == FAMILY_GCC && has_plain_c_source(&build->line))
        ADD_WORDS(arguments, "-include", word_of("%s/Profile/InlineRoutines.h", include_folder()));
    add_routine_lists(arguments, &build->rules.selection);
}

/* -optMemDbg adds a memory directive of its own, and that is obeyed. */
static void tell_of_directives(const struct build *build, const char *path) {
    char absolute[PATH_MAX];
    const struct text whole_path = text_of(realpath(path, absolute));
    for (size_t i = 0; i < build->rules.all.count; i++) {
        const struct rule *rule = &build->rules.all.items[i];
        const bool is_obeyed = rule->kind == RULE_MEMORY && (build->tau.switches & SWITCH_MEMORY);
        if (!is_obeyed &&
            (select_file_matches(rule->file, text_of(path)) || select_file_matches(rule->file, whole_path))) {
            message("%s: only its routines are timed; the instrument section of %s is for Fortran", path,
                    build->rules.selection.path);
            return;
        }
    }
}

static void tell_not_instrumented(const struct compiler_line *line) {
    for (size_t i = 0; i < line->words.count; i++)
        if (is_c_source(&line->words.items[i]))
            message("%s: NOT INSTRUMENTED: the compiler refuses it so (-optVerbose shows its errors)",
                    line->words.items[i].text);
}

int compile_c_sources(const struct build *build) {
    if (!admits_any_source(build))
        return run_plain(build, NULL);
    for (size_t i = 0; build->detail != DETAIL_NONE && i < build->line.words.count; i++)
        if (is_c_source(&build->line.words.items[i]))
            tell_of_directives(build, build->line.words.items[i].text);
    struct arguments arguments = {0};
    add_line(&arguments, &build->line, 0);
    add_timer_options(&arguments, build);
    if (build->tau.switches & SWITCH_MEMORY)
        ADD_WORDS(&arguments, word_of("-I%s/TauMemory", include_folder()));
    add_library(&arguments, build);
    if (build->tau.switches & SWITCH_NO_REVERT)
        return run_arguments(&arguments, NULL);
    struct held_output held = {0};
    int status = run_arguments(&arguments, &held);
    if (status == 0 || is_final(status)) {
        show_output(&held);
        return status;
    }
    status = run_plain(build, NULL);
    if (status == 0 && build->detail == DETAIL_ALL)
        show_output(&held);
    if (status == 0)
        tell_not_instrumented(&build->line);
    drop_output(&held);
    return status;
}
