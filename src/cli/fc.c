#include "cli/fc_compile.h"

#include "base/message.h"
#include "cli/prefix.h"
#include "cli/response_file.h"
#include "instrument/syntax.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

enum { LONGEST_VERSION = 1 << 16, OPEN_FOLDERS = 4 };

/* The compiler may be a wrapper such as mpif90, so its name says nothing. */
static enum compiler_family ask_family(struct build *build) {
    const char *log = build_text(build, "%s/version", build->scratch);
    struct arguments arguments = {0};
    VEC_PUSH(arguments.words, build->compiler);
    VEC_PUSH(arguments.words, "--version");
    run_arguments(&arguments, log);
    struct whole_file file = {0};
    whole_file_read(&file, log, LONGEST_VERSION);
    const struct text version = whole_file_text(&file);
    const enum compiler_family family = contains(version, "GNU Fortran") ? FAMILY_GNU
                                        : contains(version, "flang")     ? FAMILY_FLANG
                                                                         : FAMILY_OTHER;
    whole_file_free(&file);
    return family;
}

/* To gfortran, other vendors' directives are comments, and so are OpenMP and OpenACC unless it is asked for
 * them. A wrapper may do the asking, so the options come from the driver itself. */
static void ask_for_directives(struct build *build) {
    const char *log = build_text(build, "%s/options", build->scratch);
    struct arguments arguments = {0};
    VEC_PUSH(arguments.words, build->compiler);
    for (size_t i = 0; i < build->line.words.count; i++)
        if (build->line.words.items[i].role == WORD_GENERAL)
            VEC_PUSH(arguments.words, build->line.words.items[i].text);
    const char *const words[] = {"-###", "-xf95", "/dev/null"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        VEC_PUSH(arguments.words, words[i]);
    struct whole_file file = {0};
    if (run_arguments(&arguments, log) == 0 && whole_file_read(&file, log, MAX_SOURCE_BYTES) == 0) {
        const struct text options = whole_file_text(&file);
        build->line.source.lacks_openmp = !contains(options, "'-fopenmp'");
        build->line.source.sentinels =
            build_text(build, "gcc$%s%s", contains(options, "'-fopenmp") ? " $omp" : "",
                       contains(options, "'-fopenacc'") ? " $acc" : "");
    }
    whole_file_free(&file);
}

static void add_library(struct build *build, struct arguments *arguments) {
    const char *const words[] = {"-L", library_folder(), build_text(build, "-Wl,-rpath,%s", library_folder()),
                                 "-lphase", "-lpthread"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        VEC_PUSH(arguments->words, words[i]);
    if (rules_have(&build->rules, RULE_MEMORY))
        VEC_PUSH(arguments->words, "-Wl,--wrap=free,--wrap=realloc");
}

/* Runs the line as it was given, less what is done already. */
static int run_remainder(struct build *build, bool has_compiled) {
    const struct compiler_line *line = &build->line;
    struct arguments arguments = {0};
    VEC_PUSH(arguments.words, build->compiler);
    bool has_inputs = false;
    for (const struct word *word = line->words.items; word && word < line->words.items + line->words.count;
         word++) {
        const bool is_object = has_compiled && word->role == WORD_FORTRAN;
        if (word->role == WORD_OURS || (is_object && line->stage != STAGE_LINK))
            continue;
        has_inputs |= word->role == WORD_INPUT || word->role == WORD_FORTRAN;
        if (is_object && word->language)
            VEC_PUSH(arguments.words, "-xnone");
        VEC_PUSH(arguments.words, word->text);
        if (is_object && word->language)
            VEC_PUSH(arguments.words, build_text(build, "-x%s", word->language));
    }
    if (has_inputs && line->stage != STAGE_LINK)
        VEC_PUSH(arguments.words, build_text(build, "-I%s", include_folder()));
    if (has_inputs && line->stage == STAGE_LINK && !line->is_partial_link)
        add_library(build, &arguments);
    return has_inputs || !has_compiled ? run_arguments(&arguments, NULL) : STATUS_FINE;
}

/* Like the compiler, goes on after a source that fails. */
static int compile_and_link(struct build *build) {
    build->family = ask_family(build);
    if (build->family == FAMILY_GNU)
        ask_for_directives(build);
    int status = 0;
    for (size_t i = 0; i < build->line.words.count && status < FIRST_FAILURE_TO_RUN; i++) {
        const int own = build->line.words.items[i].role == WORD_FORTRAN ? compile_source(build, i) : 0;
        status = MAX(status, own);
    }
    return status != 0 ? status : run_remainder(build, true);
}

/* With -c, -o and several sources, the compiler has an error to give. */
static bool has_work(const struct compiler_line *line) {
    size_t sources = 0;
    for (size_t i = 0; i < line->words.count; i++)
        sources += line->words.items[i].role == WORD_FORTRAN;
    return sources > 0 && line->stage != STAGE_NO_CODE &&
           !(line->stage != STAGE_LINK && line->output && sources > 1);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    return remove(path);
}

static int run_in_scratch_folder(struct build *build) {
    const char *parent = getenv("TMPDIR");
    parent = parent && *parent ? parent : "/tmp";
    build->scratch = mkdtemp((char *)build_text(build, "%s/phase-fc-XXXXXX", parent));
    if (!build->scratch) {
        message("cannot make a temporary folder in %s: %s; set TMPDIR", parent, error_text(errno));
        return STATUS_BAD_INPUT;
    }
    const int status = compile_and_link(build);
    nftw(build->scratch, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    return status;
}

/* A line with nothing to compile keeps its response files, since it may be too long without them. */
static void read_compiler_line(struct build *build, char **words, int count) {
    struct arguments expanded = {0};
    for (int i = 0; i < count; i++)
        add_expanded(&expanded, words[i], &build->storage);
    compiler_line_read(&build->line, (char **)expanded.words.items, (int)expanded.words.count);
    VEC_FREE(expanded.words);
    if (has_work(&build->line))
        return;
    struct compiler_line given;
    compiler_line_read(&given, words, count);
    VEC_FREE(given.source.include_folders);
    VEC_FREE(build->line.words);
    build->line.words = given.words;
}

static int run_fc(int argc, char **argv) {
    static const struct option options[] = {
        {"select", required_argument, NULL, 's'}, {"quiet", no_argument, NULL, 'q'}, {0}};
    struct build build = {0};
    for (int i = 1; i < argc; i++) {
        struct text word = text_of(argv[i]);
        if (take_any(&word, "-optTauSelectFile="))
            argv[i] = (char *)build_text(&build, "--select=%s", word.start);
    }
    const char *select_path = NULL;
    for (int option; (option = next_option(argc, argv, "+q", options)) != -1;) {
        select_path = option == 's' ? optarg : select_path;
        build.is_quiet |= option == 'q';
    }
    if (optind == argc)
        usage_error("which compiler?");
    build.compiler = argv[optind];
    read_compiler_line(&build, argv + optind + 1, argc - optind - 1);
    load_rules(&build.rules, build.line.select_path ? build.line.select_path : select_path);
    return has_work(&build.line) ? run_in_scratch_folder(&build) : run_remainder(&build, false);
}

static const struct command fc_command = {
    .name = "fc",
    .summary = "run a Fortran compiler on instrumented copies of its sources",
    .usage =
        "phase fc [--select FILE] [--quiet] COMPILER ARGUMENTS...\n\n"
        "Does what the compiler would, with a timer in every routine or with what the select file asks for,\n"
        "and adds libphase when it links. The sources stay as they are. The status is the compiler's.\n\n"
        "    make FC=\"phase fc --select select.tau gfortran\"\n\n"
        "  --select FILE   a select file in TAU's format; -optTauSelectFile=FILE means the same, anywhere\n"
        "  -q, --quiet     do not list what is left alone\n",
    .run = run_fc,
};
REGISTER(command, fc_command);
