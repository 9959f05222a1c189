#include "cli/fc.h"

#include "cli/wrapper/build.h"
#include "cli/wrapper/response_file.h"
#include "instrument/scan/syntax.h"

#include <stdlib.h>
#include <unistd.h>

/* Names the compiler that a `phase fc` further out is running. */
#define RUNNING_COMPILER "PHASE_FC_RUNNING"

struct request {
    struct arguments command; /* the compiler and its words */
    const char *select_path;
    const char *option_for_counters;
    enum detail detail;
    bool is_gcc_step;
    bool is_one_word;
};

/* The compiler may be a script such as mpif90, so its name says nothing. */
static struct text ask_version(const struct compiler_line *line) {
    struct arguments arguments = {0};
    for (size_t i = 0, count = command_length(line); i < count; i++)
        ADD_WORDS(&arguments, line->words.items[i].text);
    ADD_WORDS(&arguments, "--version");
    struct held_output answer = {0};
    run_arguments(&arguments, &answer);
    const struct text version = whole_file_text(answer.out.bytes.count > 0 ? &answer.out : &answer.errors);
    const char *copy = word_of("%.*s", TEXT_ARGUMENTS(version));
    drop_output(&answer);
    return text_of(copy);
}

static enum compiler_family family_of(struct text version) {
    return text_find(version, "GNU Fortran")   ? FAMILY_GFORTRAN
           : text_find(version, "flang")       ? FAMILY_FLANG
           : text_find(version, "NAG Fortran") ? FAMILY_NAG
                                               : FAMILY_OTHER;
}

/* To keep a counter in a register, GCC repeats the loop's other stores after it. Some releases then store
 * wrong values if they have vectorised the loop (GCC bug 107254). */
static const char *option_for_counters(struct text version) {
    if (family_of(version) != FAMILY_GFORTRAN)
        return NULL;
    if (text_find(version, ") 12.1.") || text_find(version, ") 12.2."))
        return "-fno-move-loop-stores";
    return text_find(version, ") 11.3.") ? "-fno-tree-loop-im" : NULL;
}

static bool has_work(const struct compiler_line *line) {
    return line->source_count > 0 && line->stage != STAGE_NO_CODE;
}

/* A line with nothing to compile keeps its response files, since it may be too long without them. */
static void read_line(struct compiler_line *line, const struct arguments *given,
                      enum compiler_family family) {
    struct arguments expanded = {0};
    for (size_t i = 0; i < given->words.count; i++)
        add_expanded(&expanded, given->words.items[i]);
    compiler_line_read(line, &expanded, family);
    VEC_FREE(expanded.words);
    if (has_work(line))
        return;
    line->words.count = 0;
    for (size_t i = 0; i < given->words.count; i++)
        VEC_PUSH(line->words, {given->words.items[i], WORD_OTHER});
}

/* fpm gives a compiler whose name it does not know the option -module, which these two refuse. */
static void respell_module_option(struct arguments *command, enum compiler_family family) {
    for (size_t i = 0; family >= FAMILY_FLANG && i < command->words.count; i++)
        if (strcmp(command->words.items[i], "-module") == 0)
            command->words.items[i] = "-J";
}

static int run_gcc_step(struct build *build, struct arguments *command) {
    if (strcmp(basename(command->words.items[0]), "f951") != 0)
        return run_arguments(command, NULL);
    read_line(&build->line, command, FAMILY_F951);
    if (!has_work(&build->line))
        return run_arguments(command, NULL);
    const int status = compile_copies(build);
    if (status == 0 && rules_have(&build->rules, RULE_MEMORY) && !wrap_calls_in_assembly(&build->line))
        return STATUS_BAD_INPUT;
    return status;
}

static int run_request(struct request *request) {
    struct build build = {.detail = request->detail, .option_for_counters = request->option_for_counters};
    struct arguments *command = &request->command;
    load_rules(&build.rules, request->select_path);
    if (request->is_gcc_step)
        return run_gcc_step(&build, command);
    /* As both CMake's launcher and its compiler, or behind an mpif90 that it runs, it must act only once. */
    const char *compiler = command->words.items[0], *running = getenv(RUNNING_COMPILER);
    if (running && strstr(running, word_of("<%s>", compiler)))
        usage_error("the compiler '%s' leads back to this wrapper", compiler);
    setenv(RUNNING_COMPILER, word_of("%s<%s>", running ? running : "", compiler), true);
    if (running)
        return run_arguments(command, NULL);
    read_line(&build.line, command, FAMILY_OTHER);
    const struct text version = build.line.has_inputs ? ask_version(&build.line) : text_of("");
    const enum compiler_family family = family_of(version);
    build.option_for_counters = option_for_counters(version);
    if (request->is_one_word)
        respell_module_option(command, family);
    compiler_line_free(&build.line);
    read_line(&build.line, command, family);
    if (build.line.source_count > 0)
        build.module_folder = find_module_folder(&build.line, version);
    if (!has_work(&build.line))
        return run_plain(&build, NULL);
    int status = 0;
    return family == FAMILY_GFORTRAN && run_gcc_driver(&build, &status) ? status : compile_copies(&build);
}

/* The select file may also be named among the compiler's words. */
static int read_and_run(struct request *request, int argc, char **argv) {
    static const struct option options[] = {{"select", required_argument, NULL, 's'},
                                            {"quiet", no_argument, NULL, 'q'},
                                            {"verbose", no_argument, NULL, 'v'},
                                            {GCC_STEP_OPTION, optional_argument, NULL, 'g'},
                                            {0}};
    for (int i = 1; i < argc; i++) {
        struct text word = text_of(argv[i]);
        if (take_any(&word, "-optTauSelectFile="))
            argv[i] = (char *)word_of("--select=%s", word.start);
    }
    for (int option; (option = next_option(argc, argv, "+q", options)) != -1;) {
        request->select_path = option == 's' ? optarg : request->select_path;
        request->detail = option == 'q' ? DETAIL_NONE : option == 'v' ? DETAIL_ALL : request->detail;
        request->option_for_counters = option == 'g' ? optarg : request->option_for_counters;
        request->is_gcc_step |= option == 'g';
    }
    for (int i = optind; i < argc; i++) {
        struct text word = text_of(argv[i]);
        if (take_any(&word, "--select="))
            request->select_path = word.start;
        else
            ADD_WORDS(&request->command, argv[i]);
    }
    if (request->command.words.count == 0)
        usage_error("which compiler?");
    return run_request(request);
}

static int run_fc(int argc, char **argv) {
    return read_and_run(&(struct request){0}, argc, argv);
}

int run_fc_as_one_word(int argc, char **argv) {
    const char *compiler = getenv("PHASE_FC"), *select_path = getenv("TAU_SELECT_FILE");
    if (!compiler || !compiler[strspn(compiler, " \t")])
        usage_error("phase-fc needs the compiler in PHASE_FC, as in 'export PHASE_FC=gfortran'");
    struct arguments words = {0};
    ADD_WORDS(&words, argv[0]);
    if (strchr(compiler, '/') && access(compiler, X_OK) == 0)
        ADD_WORDS(&words, compiler);
    else
        add_split(&words, compiler);
    add_words(&words, (const char *const *)argv + 1, (size_t)argc - 1);
    struct request request = {.select_path = select_path && *select_path ? select_path : NULL,
                              .is_one_word = true};
    return read_and_run(&request, (int)words.words.count, (char **)words.words.items);
}

static const struct command fc_command = {
    .name = "fc",
    .summary = "run a Fortran compiler on instrumented copies of its sources",
    .usage =
        "phase fc [--select FILE] [--quiet | --verbose] COMPILER ARGUMENTS...\n"
        "       phase-fc ARGUMENTS...\n\n"
        "Does what the compiler would, with a timer in every routine or with what the select file asks for,\n"
        "and adds libphase when it links. The sources stay as they are. The status is the compiler's.\n\n"
        "    make FC=\"phase fc --select select.tau gfortran\"\n\n"
        "phase-fc is the same as one word. It takes the compiler, and any of these options before it, from\n"
        "PHASE_FC, and the select file from TAU_SELECT_FILE.\n\n"
        "  --select FILE   a select file in TAU's format; -optTauSelectFile=FILE means the same, anywhere\n"
        "  -q, --quiet     say nothing of what is left alone\n"
        "  --verbose       list each place that is left alone, and show why a file is NOT INSTRUMENTED\n",
    .run = run_fc,
};
REGISTER(command, fc_command);
