/* Runs a line with copies in the place of its sources. A build that works without libphase must not fail with
 * it, so what the compiler refuses is given to it with less and less changed. */
#include "cli/wrapper/build.h"

#include "base/message.h"

#include <errno.h>
#include <ftw.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { OPEN_FOLDERS = 4 };

struct compilation {
    const struct build *build;
    VEC(struct copy) copies;    /* in the order of the line */
    struct held_output refusal; /* of the first attempt */
};

/* With -fpreprocessed, f951 acts in every way as if it read the file that the first marker names. */
static void add_f951_words(struct arguments *arguments, const struct compiler_line *line,
                           const struct copy_facts *facts) {
    ADD_WORDS(arguments, "-fpreprocessed", facts->is_fixed ? "-ffixed-form" : "-ffree-form");
    /* A function that gfortran took for pure is impure once it has a timer. */
    ADD_WORDS(arguments, "-Wno-function-elimination");
    add_wider_standard(arguments, line, facts);
}

/* The compiler cannot see that its messages will reach a terminal. */
static bool wants_colour(const struct compiler_line *line) {
    const char *terminal = getenv("TERM");
    return line->family == FAMILY_F951 && isatty(STDERR_FILENO) && terminal && strcmp(terminal, "dumb") != 0;
}

static void add_words_before_options(struct arguments *arguments, const struct compilation *compilation) {
    if (wants_colour(&compilation->build->line))
        ADD_WORDS(arguments, "-fdiagnostics-color=always");
    for (size_t i = 0; i < compilation->copies.count; i++) {
        const char *path = compilation->copies.items[i].source->text;
        if (compilation->copies.items[i].facts.needs_sources_folder)
            ADD_WORDS(arguments,
                      basename(path) > path ? word_of("-I%.*s", (int)(basename(path) - path), path) : "-I.");
    }
}

static const char *path_to_compile(const struct copy *copy) {
    return copy->facts.is_written ? copy->path : copy->source->text;
}

/* `only` is NULL for the whole line, or the one source to compile into its own folder. */
static int attempt(const struct compilation *compilation, const struct copy *only, struct held_output *held) {
    const struct compiler_line *line = &compilation->build->line;
    uint32_t dropped = line->family == FAMILY_F951 ? WORD_DEPENDENCIES | WORD_GCC_CPP | WORD_NO_MARKERS : 0U;
    if (only)
        dropped |= WORD_DEPENDENCIES | WORD_FOREIGN_INPUT | WORD_OUTPUT | WORD_STAGE;
    struct arguments arguments = {0};
    const struct copy *copy = compilation->copies.items;
    const size_t first_option = command_length(line);
    for (size_t i = 0; i < line->words.count; i++) {
        const struct word *word = &line->words.items[i];
        if (i == first_option)
            add_words_before_options(&arguments, compilation);
        if (word->role == WORD_FORTRAN && (!only || only == copy))
            ADD_WORDS(&arguments, path_to_compile(copy));
        else if (word->role != WORD_FORTRAN && !(word->role & dropped))
            ADD_WORDS(&arguments, word->text);
        copy += word->role == WORD_FORTRAN;
    }
    for (size_t i = 0; compilation->build->option_for_counters && i < compilation->copies.count; i++)
        if (compilation->copies.items[i].facts.has_counters)
            ADD_WORDS(&arguments, compilation->build->option_for_counters);
    if (line->family == FAMILY_F951)
        add_f951_words(&arguments, line, &compilation->copies.items->facts);
    if (only) {
        add_include_folders(&arguments, compilation->build);
        ADD_WORDS(&arguments, "-c", "-o", word_of("%s/trial.o", only->folder));
    } else {
        add_library(&arguments, compilation->build);
    }
    return run_arguments(&arguments, held);
}

static bool has_written_copy(const struct compilation *compilation) {
    for (size_t i = 0; i < compilation->copies.count; i++)
        if (compilation->copies.items[i].facts.is_written)
            return true;
    return false;
}

/* Code from the select file may be at fault, and then the errors are the user's to see. */
static bool has_users_code(const struct compilation *compilation) {
    for (size_t i = 0; i < compilation->copies.count; i++)
        if (compilation->copies.items[i].facts.has_users_code)
            return true;
    return false;
}

/* After a failure of the whole line. Of several sources, those give up that fail by themselves; if none does,
 * all do. */
static void give_up_where_refused(struct compilation *compilation) {
    static const char failure[] = "the compiler refuses the instrumented text (--verbose shows its errors)";
    struct copy *const copies = compilation->copies.items;
    const size_t count = compilation->copies.count;
    bool is_found = false;
    for (size_t i = 0; count > 1 && i < count; i++) {
        struct copy *copy = &copies[i];
        struct held_output ignored = {0};
        /* A plain one is compiled too, for the modules that the next ones use. */
        while (attempt(compilation, copy, &ignored) != 0 && copy->facts.is_written) {
            copy_give_up(copy, compilation->build, failure);
            is_found = true;
        }
        drop_output(&ignored);
    }
    for (size_t i = 0; !is_found && i < count; i++)
        if (copies[i].facts.is_written)
            copy_give_up(&copies[i], compilation->build, failure);
}

/* Once the build is known to succeed. */
static void tell_of_copies(struct compilation *compilation) {
    for (size_t i = 0; i < compilation->copies.count; i++) {
        struct copy *copy = &compilation->copies.items[i];
        show_output(&copy->notes);
        if (copy->failure && compilation->build->detail == DETAIL_ALL)
            show_output(&compilation->refusal);
        if (copy->failure)
            message("%s: NOT INSTRUMENTED: %s", copy->source->text, copy->failure);
    }
}

static bool may_revert(const struct compilation *compilation) {
    return !(compilation->build->tau.switches & SWITCH_NO_REVERT);
}

/* False after a message, if a source could not even be rewritten and that must fail the build. */
static bool may_go_on(const struct compilation *compilation) {
    for (size_t i = 0; !may_revert(compilation) && i < compilation->copies.count; i++) {
        const struct copy *copy = &compilation->copies.items[i];
        if (copy->failure) {
            message("%s cannot be instrumented, and -optNoRevert is set: %s", copy->source->text,
                    copy->failure);
            return false;
        }
    }
    return true;
}

/* As TAU does, puts the text for "src/grid.f90" into "grid.inst.f90". */
static void keep_copy(const struct copy *copy) {
    const char *name = basename(copy->source->text), *suffix = strrchr(name, '.');
    suffix = suffix ? suffix : name + strlen(name);
    const char *path = word_of("%.*s.inst%s", (int)(suffix - name), name, suffix);
    struct whole_file file = {0};
    if (whole_file_read(&file, copy->path, SIZE_MAX / 2) != 0 || !write_text(path, whole_file_text(&file)))
        message("cannot keep %s: %s", path, error_text(errno));
    whole_file_free(&file);
}

static int attempt_until_accepted(struct compilation *compilation) {
    while (has_written_copy(compilation)) {
        struct held_output held = {0};
        const int status = attempt(compilation, NULL, &held);
        if (status == 0 || is_final(status) || has_users_code(compilation) || !may_revert(compilation)) {
            for (size_t i = 0; i < compilation->copies.count; i++)
                if (compilation->copies.items[i].facts.is_written)
                    show_output(&compilation->copies.items[i].preprocessors_words);
            show_output(&held);
            return status;
        }
        if (compilation->refusal.errors.bytes.count == 0) {
            compilation->refusal.errors = held.errors;
            held.errors = (struct whole_file){0};
        }
        drop_output(&held);
        give_up_where_refused(compilation);
    }
    return run_plain(compilation->build, NULL);
}

/* Gives a status for which is_final holds, or 0. */
static int prepare_copies(struct compilation *compilation, const char *scratch, const char *failure) {
    const struct compiler_line *line = &compilation->build->line;
    int status = 0;
    for (size_t i = 0; i < line->words.count && status == 0; i++) {
        if (line->words.items[i].role != WORD_FORTRAN)
            continue;
        struct copy copy = {&line->words.items[i], word_of("%s/%zu", scratch, i), .failure = failure};
        if (!failure) {
            mkdir(copy.folder, 0700);
            status = copy_prepare(&copy, compilation->build);
        }
        VEC_PUSH(compilation->copies, copy);
    }
    return status;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    return remove(path);
}

int compile_copies(const struct build *build) {
    const char *parent = getenv("TMPDIR");
    parent = parent && *parent ? parent : "/tmp";
    char *scratch = (char *)word_of("%s/phase-fc-XXXXXX", parent);
    const char *failure = mkdtemp(scratch) ? NULL
                                           : word_of("cannot make a temporary folder in %s: %s; set TMPDIR",
                                                     parent, error_text(errno));
    struct compilation compilation = {build};
    int status = prepare_copies(&compilation, scratch, failure);
    for (size_t i = 0; (build->tau.switches & SWITCH_KEEP_FILES) && i < compilation.copies.count; i++)
        if (compilation.copies.items[i].facts.is_written)
            keep_copy(&compilation.copies.items[i]);
    if (status == 0 && has_written_copy(&compilation))
        status = dependencies_write_before(build);
    if (!is_final(status))
        status = may_go_on(&compilation) ? attempt_until_accepted(&compilation) : STATUS_BAD_INPUT;
    if (status == 0 && has_written_copy(&compilation))
        status = dependencies_write_after(build);
    if (status == 0)
        tell_of_copies(&compilation);
    if (!failure)
        nftw(scratch, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    return status;
}
