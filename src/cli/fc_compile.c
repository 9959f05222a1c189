#include "cli/fc_compile.h"

#include "base/message.h"
#include "cli/child.h"
#include "cli/dependency_file.h"
#include "cli/prefix.h"
#include "instrument/rewrite.h"
#include "instrument/syntax.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <sys/stat.h>
#include <unistd.h>

struct job {
    struct build *build;
    const struct word *source;
    const char *folder; /* for its temporary files */
    const char *object;
    bool needs_cpp;
};

const char *build_text(struct build *build, const char *format, ...) {
    va_list arguments, again;
    va_start(arguments, format);
    va_copy(again, arguments);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    char *text = arena_alloc(&build->storage, size);
    vsnprintf(text, size, format, again);
    va_end(again);
    va_end(arguments);
    return text;
}

int run_arguments(struct arguments *arguments, const char *log) {
    VEC_PUSH(arguments->words, NULL);
    const int file = log ? open(log, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600) : -1;
    int saved[STDERR_FILENO + 1];
    for (int stream = STDOUT_FILENO; file >= 0 && stream <= STDERR_FILENO; stream++) {
        saved[stream] = fcntl(stream, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        dup2(file, stream);
    }
    const int status = run_child((char *const *)arguments->words.items, NULL);
    for (int stream = STDOUT_FILENO; file >= 0 && stream <= STDERR_FILENO; stream++) {
        dup2(saved[stream], stream);
        close(saved[stream]);
    }
    if (file >= 0)
        close(file);
    VEC_FREE(arguments->words);
    return status;
}

static void add_words(struct arguments *arguments, const struct build *build, uint32_t roles) {
    for (size_t i = 0; i < build->line.words.count; i++)
        if (build->line.words.items[i].role & roles)
            VEC_PUSH(arguments->words, build->line.words.items[i].text);
    VEC_PUSH(arguments->words, "-I");
    VEC_PUSH(arguments->words, include_folder());
}

static int run_on(const struct job *job, struct arguments *arguments, const char *input,
                  const char *preprocessed, const char *log) {
    const char *stage = preprocessed ? "-E" : job->build->line.stage == STAGE_ASSEMBLY ? "-S" : "-c";
    if (input == job->source->text && job->source->language) {
        VEC_PUSH(arguments->words, "-x");
        VEC_PUSH(arguments->words, job->source->language);
    }
    const char *const words[] = {stage, input, "-o", preprocessed ? preprocessed : job->object};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        VEC_PUSH(arguments->words, words[i]);
    return run_arguments(arguments, log);
}

/* Compiles the source as it is, or with `preprocessed` only writes that. */
static int run_on_original(const struct job *job, const char *preprocessed, const char *log) {
    struct arguments arguments = {0};
    VEC_PUSH(arguments.words, job->build->compiler);
    add_words(&arguments, job->build, WORD_GENERAL | WORD_CPP | (preprocessed ? 0U : WORD_DEPENDENCIES));
    size_t kept = 0;
    for (size_t i = 0; i < arguments.words.count; i++)
        if (!preprocessed || strcmp(arguments.words.items[i], "-P") != 0) /* it would drop the line markers */
            arguments.words.items[kept++] = arguments.words.items[i];
    arguments.words.count = kept;
    return run_on(job, &arguments, job->source->text, preprocessed, log);
}

static struct text stem_of(const char *path) {
    const char *dot = strrchr(basename(path), '.');
    return (struct text){path, dot ? (size_t)(dot - path) : strlen(path)};
}

static bool has_include_lines(const struct program *program) {
    for (size_t i = 0; i < program->source.lines.count; i++)
        if (program->source.lines.items[i].kind == LINE_INCLUDE)
            return true;
    return false;
}

/* In a line that also links, gfortran names side files (.d, .gcno, .dwo) after the program: "app-" and the
 * source's stem, or the stem alone if the only input has the program's name. */
static const char *side_file_prefix(const struct job *job) {
    const struct compiler_line *line = &job->build->line;
    const char *program = line->output && strcmp(line->output, "a.out") != 0 ? line->output : "a";
    const char *name = basename(program);
    if (line->input_count > 1 || !text_is(stem_of(basename(job->source->text)), name))
        return build_text(job->build, "%s-", program);
    return name > program ? build_text(job->build, "%.*s", (int)(name - program), program) : "./";
}

static const char *dependency_path(const struct job *job) {
    const struct compiler_line *line = &job->build->line;
    if (line->dependency_file)
        return line->dependency_file;
    if (line->stage == STAGE_LINK && !line->output)
        return build_text(job->build, "%s%.*s.d", side_file_prefix(job),
                          TEXT_ARGUMENTS(stem_of(basename(job->source->text))));
    return build_text(job->build, "%.*s.d",
                      TEXT_ARGUMENTS(stem_of(line->output ? line->output : job->object)));
}

/* They would otherwise go beside the temporary object. */
static void place_side_files(const struct job *job, struct arguments *arguments) {
    const struct compiler_line *line = &job->build->line;
    if (job->build->family != FAMILY_GNU || line->stage != STAGE_LINK)
        return;
    VEC_PUSH(arguments->words, "-dumpdir");
    VEC_PUSH(arguments->words, side_file_prefix(job));
    if (line->writes_dependencies && !line->dependency_file) {
        VEC_PUSH(arguments->words, "-MF");
        VEC_PUSH(arguments->words, dependency_path(job));
    }
}

/* With -fpreprocessed, gfortran acts in every way as if it read the file that the first marker names. */
static void add_gnu_words(const struct job *job, const struct rewrite *rewrite, struct arguments *arguments) {
    const struct compiler_line *line = &job->build->line;
    VEC_PUSH(arguments->words, "-fpreprocessed");
    VEC_PUSH(arguments->words,
             rewrite->edits.program->source.dialect.is_fixed ? "-ffixed-form" : "-ffree-form");
    if (line->writes_dependencies && job->needs_cpp)
        VEC_PUSH(arguments->words, "-cpp");
    /* A function that gfortran took for pure is impure once it has a timer. */
    VEC_PUSH(arguments->words, "-Wno-function-elimination");
    place_side_files(job, arguments);
    if (rewrite->needs_fortran_2008 && is_any(text_of(line->standard), "f95 f2003"))
        VEC_PUSH(arguments->words, "-std=f2008");
    if (rewrite->needs_extensions && first_of(text_of(line->standard)) == 'f')
        VEC_PUSH(arguments->words, "-fall-intrinsics");
}

static int compile_copy(const struct job *job, const struct rewrite *rewrite, const char *copy) {
    struct build *build = job->build;
    const char *path = job->source->text;
    const char *folder = build_text(build, "%.*s", (int)(basename(path) - path), path);
    const bool is_gnu = build->family == FAMILY_GNU;
    struct arguments arguments = {0};
    VEC_PUSH(arguments.words, build->compiler);
    /* gfortran looks beside the file that the first marker names, which for a preprocessor's output is
     * another. */
    if (is_gnu ? rewrite->edits.program->source.main_origin != 0
               : has_include_lines(rewrite->edits.program)) {
        VEC_PUSH(arguments.words, "-I");
        VEC_PUSH(arguments.words, *folder ? folder : ".");
    }
    add_words(&arguments, build, WORD_GENERAL | (is_gnu ? WORD_DEPENDENCIES : 0U));
    if (is_gnu)
        add_gnu_words(job, rewrite, &arguments);
    if (build->family == FAMILY_FLANG && job->needs_cpp && rewrite->edits.program->source.dialect.is_fixed)
        VEC_PUSH(arguments.words, "-ffixed-line-length=72");
    return run_on(job, &arguments, copy, NULL, NULL);
}

static bool write_copy(struct rewrite *rewrite, const char *copy) {
    FILE *stream = fopen(copy, "we");
    if (stream)
        edits_write(&rewrite->edits, stream);
    if (stream && !(ferror(stream) | fclose(stream)))
        return true;
    message("cannot write %s: %s", copy, error_text(errno));
    return false;
}

static int compile_rewritten(const struct job *job, struct rewrite *rewrite) {
    struct build *build = job->build;
    const struct source *source = &rewrite->edits.program->source;
    const char *log = build_text(build, "%s/log", job->folder);
    const char *copy =
        build_text(build, "%s/%.*s.%s", job->folder, TEXT_ARGUMENTS(stem_of(basename(job->source->text))),
                   source->dialect.is_fixed ? "f" : "f90");
    if (!write_copy(rewrite, copy))
        return STATUS_BAD_INPUT;
    /* Another compiler's dependency file comes from a run on the original, whose object is then replaced. */
    if (build->line.writes_dependencies && build->family != FAMILY_GNU)
        run_on_original(job, NULL, log);
    const int status = compile_copy(job, rewrite, copy);
    if (status == 0 && build->line.writes_dependencies && build->family == FAMILY_GNU)
        return dependency_file_complete(dependency_path(job), &build->line, source) ? STATUS_FINE
                                                                                    : STATUS_BAD_INPUT;
    /* A build that works without us must not fail with us, unless the select file's own code may be at fault.
     */
    if (status == 0 || status >= FIRST_FAILURE_TO_RUN || rewrite->has_users_code ||
        run_on_original(job, NULL, log) != 0)
        return status;
    message("%s: NOT INSTRUMENTED: the errors above come only with instrumentation, so the file was compiled "
            "as it is",
            job->source->text);
    return STATUS_FINE;
}

static int instrument_and_compile(const struct job *job, const char *text_path) {
    const struct build *build = job->build;
    struct source_options options = build->line.source;
    if (options.form == FORM_BY_SUFFIX)
        options.form = job->source->type.is_fixed ? FORM_FIXED : FORM_FREE;
    /* flang's preprocessor folds its output at column 72. Other compilers may have OpenMP on unasked. */
    options.fixed_width =
        build->family == FAMILY_FLANG && job->needs_cpp ? USUAL_FIXED_WIDTH : options.fixed_width;
    options.lacks_openmp = options.lacks_openmp && build->family != FAMILY_OTHER;
    struct program program;
    struct whole_file file;
    if (access(text_path, R_OK) != 0 ||
        !scan_source_file(&program, &file, job->source->text, text_path, &options))
        return run_on_original(job, NULL, NULL);
    struct rewrite rewrite;
    rewrite_plan(&rewrite, &program, &build->rules, build->is_quiet);
    const int status =
        rewrite.edits.all.count > 0 ? compile_rewritten(job, &rewrite) : run_on_original(job, NULL, NULL);
    rewrite_free(&rewrite);
    program_free(&program);
    whole_file_free(&file);
    return status;
}

int compile_source(struct build *build, size_t index) {
    const struct compiler_line *line = &build->line;
    struct word *source = &line->words.items[index];
    struct job job = {build, source, build_text(build, "%s/%zu", build->scratch, index), line->output,
                      line->cpp == CPP_BY_SUFFIX ? source->type.needs_cpp : line->cpp == CPP_ALWAYS};
    mkdir(job.folder, 0700);
    const struct text stem = stem_of(basename(source->text));
    if (line->stage == STAGE_LINK)
        job.object = build_text(build, "%s/%.*s.o", job.folder, TEXT_ARGUMENTS(stem));
    else if (!job.object)
        job.object =
            build_text(build, "%.*s.%c", TEXT_ARGUMENTS(stem), line->stage == STAGE_OBJECT ? 'o' : 's');
    const char *text_path = job.needs_cpp ? build_text(build, "%s/preprocessed", job.folder) : source->text;
    int status = job.needs_cpp ? run_on_original(&job, text_path, NULL) : 0;
    if (status == 0)
        status = instrument_and_compile(&job, text_path);
    source->text = job.object;
    return status;
}
