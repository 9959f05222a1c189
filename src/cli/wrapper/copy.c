/* From a source to the text that the compiler gets in its place. */
#include "cli/wrapper/build.h"

#include "base/message.h"
#include "cli/common/prefix.h"
#include "instrument/scan/syntax.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

struct rewriting {
    struct copy *copy;
    const struct build *build;
    struct copy_facts *facts;
};

bool write_text(const char *path, struct text text) {
    FILE *stream = fopen(path, "we");
    return stream && (fwrite(text.start, 1, text.length, stream) != text.length) + fclose(stream) == 0;
}

static bool is_fixed(const struct copy *copy, const struct compiler_line *line) {
    return line->source.form == FORM_BY_SUFFIX ? copy->source->type.is_fixed
                                               : line->source.form == FORM_FIXED;
}

static bool needs_cpp(const struct copy *copy, const struct compiler_line *line) {
    return line->cpp == CPP_BY_SUFFIX ? copy->source->type.needs_cpp : line->cpp == CPP_ALWAYS;
}

/* Only f951's output is compiled as it is. Any other compiler preprocesses the copy as it would the source,
 * so if it cannot do this step by itself, the rewriter works around the cpp lines instead. */
static int preprocess(struct copy *copy, const struct compiler_line *line) {
    const bool is_f951 = line->family == FAMILY_F951;
    const char *path = word_of("%s/preprocessed", copy->folder);
    struct arguments arguments = {0};
    add_line_for(&arguments, line, WORD_DEPENDENCIES | WORD_NO_MARKERS, copy->source, copy->source->text);
    ADD_WORDS(&arguments, "-E");
    if (is_f951)
        ADD_WORDS(&arguments, "-fsyntax-only");
    else
        ADD_WORDS(&arguments, word_of("-I%s", include_folder()));
    struct held_output *held = &copy->preprocessors_words;
    const int status = run_arguments(&arguments, held);
    if (status == 0 && held->out.bytes.count > 0 && write_text(path, whole_file_text(&held->out)))
        copy->preprocessed = path;
    whole_file_free(&held->out);
    if (!copy->preprocessed)
        drop_output(held);
    return status;
}

static bool ignores_columns_after(const struct copy *copy, const struct compiler_line *line, int width) {
    const char *path = word_of("%s/width-%s", copy->folder, basename(copy->source->text));
    write_text(path, text_of(word_of("      SUBROUTINE WIDTH\n%-*s)\n", width, "      END")));
    struct arguments arguments = {0};
    add_line_for(&arguments, line, WORD_DEPENDENCIES, copy->source, path);
    ADD_WORDS(&arguments, "-c", "-o", word_of("%s/width.o", copy->folder));
    struct held_output ignored = {0};
    const int status = run_arguments(&arguments, &ignored);
    drop_output(&ignored);
    return status == 0;
}

static bool has_long_statement_line(const char *path) {
    struct whole_file file = {0};
    whole_file_read(&file, path, MAX_SOURCE_BYTES);
    bool is_found = false;
    for (struct text rest = whole_file_text(&file); rest.length > 0 && !is_found;) {
        const struct text line = text_split(&rest, "\n");
        is_found = !strchr("cC*!#", first_of(line)) &&
                   text_trim(text_after(line, USUAL_FIXED_WIDTH), " \r").length > 0;
    }
    whole_file_free(&file);
    return is_found;
}

/* flang's preprocessor doubles the backslashes in strings, and folds lines after column 72 however long they
 * may be. */
static bool flang_would_misread_own_output(const struct copy *copy, const struct compiler_line *line) {
    struct whole_file file = {0};
    whole_file_read(&file, copy->preprocessed, MAX_SOURCE_BYTES);
    const bool has_backslash = text_find(whole_file_text(&file), "\\");
    whole_file_free(&file);
    return has_backslash || (is_fixed(copy, line) && has_long_statement_line(copy->preprocessed) &&
                             !ignores_columns_after(copy, line, USUAL_FIXED_WIDTH));
}

/* A script may add an option for longer lines, which only f951 shows. Other compilers are put to the test. */
static uint32_t find_fixed_width(const struct copy *copy, const struct compiler_line *line) {
    static const int widths[] = {USUAL_FIXED_WIDTH, 80, USUAL_FREE_WIDTH};
    if (line->family == FAMILY_FLANG && copy->preprocessed) /* it folds its output */
        return USUAL_FIXED_WIDTH;
    if (line->source.fixed_width > 0 || line->family == FAMILY_F951 || !is_fixed(copy, line) ||
        !has_long_statement_line(copy->preprocessed ? copy->preprocessed : copy->source->text))
        return line->source.fixed_width;
    for (size_t i = 0; i < COUNT_OF(widths); i++)
        if (ignores_columns_after(copy, line, widths[i]))
            return (uint32_t)widths[i];
    return UNLIMITED_WIDTH;
}

/* The compiler will preprocess the copy again, and must not replace anything twice. */
static void write_undefinitions(FILE *stream, const struct compiler_line *line) {
    for (size_t i = 0; i < line->macros.count; i++)
        fprintf(stream, "#undef %.*s\n", (int)strcspn(line->macros.items[i], "=("), line->macros.items[i]);
}

static bool write_rewritten(const struct rewriting *rewriting, struct rewrite *rewrite) {
    const struct compiler_line *line = &rewriting->build->line;
    FILE *stream = fopen(rewriting->copy->path, "we");
    if (!stream)
        return false;
    if (rewriting->copy->preprocessed && line->family != FAMILY_F951)
        write_undefinitions(stream, line);
    edits_write(&rewrite->edits, stream);
    return !(ferror(stream) | fclose(stream));
}

static bool includes_files(const struct source *source) {
    for (size_t i = 0; i < source->lines.count; i++)
        if (source->lines.items[i].kind == LINE_INCLUDE || source->lines.items[i].kind == LINE_CPP_INCLUDE)
            return true;
    return false;
}

static bool rewrite_source(const struct rewriting *rewriting) {
    const struct copy *copy = rewriting->copy;
    const struct build *build = rewriting->build;
    struct source_options options = build->line.source;
    options.form = is_fixed(copy, &build->line) ? FORM_FIXED : FORM_FREE;
    options.fixed_width = copy->fixed_width;
    struct program program;
    struct whole_file file;
    if (!scan_source_file(&program, &file, copy->source->text,
                          copy->preprocessed ? copy->preprocessed : copy->source->text, &options))
        return false;
    struct rewrite rewrite;
    (copy->treatment == TREATMENT_INSTRUMENTED ? rewrite_plan : rewrite_plan_nothing)(&rewrite, &program,
                                                                                      &build->rules);
    rewrite_mark_untimed(&rewrite);
    rewrite_tell(&rewrite, build->detail);
    *rewriting->facts = (struct copy_facts){
        .is_written = rewrite.edits.all.count > 0 || rewrite.edits.appendix,
        .is_fixed = program.source.dialect.is_fixed,
        /* f951 looks beside the file that the first marker names, which for a preprocessor's output is
           another. */
        .needs_sources_folder = build->line.family == FAMILY_F951 ? program.source.main_origin != 0
                                                                  : includes_files(&program.source),
        .needs_fortran_2008 = rewrite.needs_fortran_2008,
        .needs_extensions = rewrite.needs_extensions,
        .has_users_code = rewrite.has_users_code,
        .has_counters = rewrite.counter_count > 0,
    };
    if (!rewriting->facts->is_written || write_rewritten(rewriting, &rewrite))
        return true;
    message("cannot write %s: %s", copy->path, error_text(errno));
    return false;
}

/* In a process of its own, so that the build survives whatever becomes of it. */
static int rewrite_in_child(void *rewriting) {
    signal(SIGCHLD, SIG_DFL);
    const pid_t child = fork();
    if (child == 0)
        _exit(rewrite_source(rewriting) ? STATUS_FINE : STATUS_BAD_INPUT);
    int status = -1;
    while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}

/* The first line of what the rewriter said, less "phase: ". */
static const char *first_message(const struct held_output *notes) {
    struct text rest = whole_file_text(&notes->errors);
    const struct text line =
        take(&rest, "phase: ") ? text_split(&rest, "\n") : text_of("the rewriter crashed");
    return word_of("%.*s", TEXT_ARGUMENTS(line));
}

static void rewrite_copy(struct copy *copy, const struct build *build) {
    struct copy_facts *shared =
        mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared != MAP_FAILED &&
        hold_output(&copy->notes, rewrite_in_child, &(struct rewriting){copy, build, shared}) == 0)
        copy->facts = *shared;
    else
        copy_give_up(copy, build, first_message(&copy->notes));
    munmap(shared, sizeof *shared);
}

void copy_give_up(struct copy *copy, const struct build *build, const char *failure) {
    copy->failure = copy->failure ? copy->failure : failure;
    copy->facts = (struct copy_facts){0};
    drop_output(&copy->notes);
    if (++copy->treatment < TREATMENT_PLAIN)
        rewrite_copy(copy, build);
}

void add_wider_standard(struct arguments *arguments, const struct compiler_line *line,
                        const struct copy_facts *facts) {
    const struct text standard = text_of(line->standard);
    if (facts->needs_fortran_2008 && is_any(standard, "f95 f2003"))
        ADD_WORDS(arguments, "-std=f2008");
    if (facts->needs_fortran_2008 && text_is(standard, "f95") && !has_word(line, "-frealloc-lhs"))
        ADD_WORDS(arguments, "-fno-realloc-lhs");
    if (facts->needs_extensions && first_of(standard) == 'f')
        ADD_WORDS(arguments, "-fall-intrinsics");
}

/* A wider standard has more intrinsics, which would take the place of the user's procedures of those names.
 */
static bool would_call_other_procedures(const struct copy *copy, const struct compiler_line *line) {
    struct arguments arguments = {0};
    add_wider_standard(&arguments, line, &copy->facts);
    if (line->family != FAMILY_F951 || arguments.words.count == 0)
        return false;
    arguments.words.count = 0;
    add_line_for(&arguments, line, WORD_DEPENDENCIES | WORD_NO_WARNINGS, copy->source, copy->source->text);
    ADD_WORDS(&arguments, "-fsyntax-only", "-Werror=intrinsics-std", "-o",
              word_of("%s/trial.s", copy->folder));
    struct held_output held = {0};
    const int status = run_arguments(&arguments, &held);
    drop_output(&held);
    return status != 0;
}

int copy_prepare(struct copy *copy, const struct build *build) {
    const struct compiler_line *line = &build->line;
    copy->path = word_of("%s/%s", copy->folder, basename(copy->source->text));
    const int status = needs_cpp(copy, line) ? preprocess(copy, line) : 0;
    if (is_final(status))
        return status;
    if (line->family == FAMILY_F951 && needs_cpp(copy, line) && !copy->preprocessed) {
        copy->treatment = TREATMENT_PLAIN;
        copy->failure = "it could not be preprocessed by itself";
        return 0;
    }
    if (line->family == FAMILY_FLANG && copy->preprocessed && flang_would_misread_own_output(copy, line)) {
        copy->preprocessed = NULL;
        drop_output(&copy->preprocessors_words);
    }
    copy->fixed_width = find_fixed_width(copy, line);
    rewrite_copy(copy, build);
    if (would_call_other_procedures(copy, line))
        copy_give_up(copy, build,
                     "'lines' and 'memory' need more intrinsics than -std allows, and the file calls a "
                     "procedure that has the name of one; declare it EXTERNAL (-Wintrinsics-std names it)");
    return 0;
}
