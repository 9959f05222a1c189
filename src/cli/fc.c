#include "cli/fc.h"

#include "base/message.h"
#include "cli/wrapper/build.h"
#include "cli/wrapper/response_file.h"
#include "instrument/scan/syntax.h"

#include <stdlib.h>

struct request {
    struct arguments command; /* the compiler and its words */
    const char *select_path;
    const char *option_for_counters;
    enum detail detail;
    bool is_gcc_step;
    bool is_one_word;
    bool stands_for_tau;
    struct tau_options tau;
};

static struct arguments compiler_of(const struct compiler_line *line) {
    struct arguments compiler = {0};
    for (size_t i = 0, count = command_length(line); i < count; i++)
        ADD_WORDS(&compiler, line->words.items[i].text);
    return compiler;
}

static enum compiler_family family_of(struct text version) {
    return text_find(version, "GNU Fortran")   ? FAMILY_GFORTRAN
           : text_find(version, "flang")       ? FAMILY_FLANG
           : text_find(version, "NAG Fortran") ? FAMILY_NAG
                                               : FAMILY_OTHER;
}

static enum compiler_family c_family_of(struct text version) {
    return text_find(version, "clang")                      ? FAMILY_CLANG
           : text_find(version, "Free Software Foundation") ? FAMILY_GCC
                                                            : family_of(version);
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
    bool has_response_file = false;
    for (size_t i = 0; i < given->words.count; i++) {
        add_expanded(&expanded, given->words.items[i]);
        has_response_file |= given->words.items[i][0] == '@';
    }
    compiler_line_read(line, &expanded, family);
    VEC_FREE(expanded.words);
    if (!has_response_file || has_work(line) || has_c_source(line))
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

/* Adds what TAU's options and its stub Makefile ask for. The line is read again afterwards. */
static void add_taus_words(struct arguments *command, const struct build *build,
                           const struct arguments *compiler, struct text version) {
    const struct compiler_line *line = &build->line;
    const struct tau_options *tau = &build->tau;
    const bool has_c = has_c_source(line) || (line->source_count == 0 && has_word(line, "-"));
    const bool links = line->has_inputs && line->stage == STAGE_LINK && !has_word(line, "-r");
    if (has_c || line->source_count > 0)
        add_words(command, tau->for_compiling.words.items, tau->for_compiling.words.count);
    if (has_c)
        add_words(command, tau->for_c.words.items, tau->for_c.words.count);
    if (links)
        add_words(command, tau->for_linking.words.items, tau->for_linking.words.count);
    if (!build->stands_for_tau || !line->has_inputs)
        return;
    add_thread_options(command, tau->tags);
    if (line->source_count > 0 && !has_word(line, "-fno-allow-argument-mismatch"))
        add_mpi_leniency(command, version, tau->tags);
    if (has_c)
        add_tau_macros(command, tau->tags);
    if (links)
        add_cxx_library(command, compiler);
}

static int run_line(struct build *build) {
    const struct compiler_line *line = &build->line;
    const bool wants_timers = line->stage != STAGE_NO_CODE && !(build->tau.switches & SWITCH_LINK_ONLY);
    const bool wants_c_timers = wants_timers && build->stands_for_tau && has_c_source(line);
    if (!wants_timers || line->source_count == 0)
        return wants_c_timers ? compile_c_sources(build) : run_plain(build, NULL);
    if (wants_c_timers && build->detail != DETAIL_NONE)
        message("C and C++ sources get no routine timers on a line with Fortran ones; compile them apart");
    int status = 0;
    return line->family == FAMILY_GFORTRAN && run_gcc_driver(build, &status) ? status : compile_copies(build);
}

static int run_held_line(void *build) {
    return run_line(build);
}

/* The user has seen what the compiler has to say of this line. */
static int rerun_quietly(struct build *build, const struct arguments *command) {
    const enum compiler_family family = build->line.family;
    compiler_line_free(&build->line);
    read_line(&build->line, command, family);
    struct held_output held = {0};
    const int status = hold_output(&held, run_held_line, build);
    drop_output(&held);
    return status;
}

static int link_with_mpi_timers(struct build *build, const struct arguments *command) {
    struct arguments timed = compiler_of(&build->line);
    const size_t length = timed.words.count;
    add_mpi_timers(&timed);
    add_words(&timed, command->words.items + length, command->words.count - length);
    const int status = rerun_quietly(build, &timed);
    if (status == 0 || is_final(status))
        return status;
    message("cannot link libphase_mpi.so into the program; to time its MPI calls, run it under tau_exec");
    return rerun_quietly(build, command);
}

/* Reads the line as its compiler will. That may be a script such as mpif90, so its name says nothing. */
static void prepare_line(struct build *build, struct request *request) {
    struct arguments *command = &request->command;
    read_line(&build->line, command, FAMILY_OTHER);
    struct arguments compiler = compiler_of(&build->line);
    const struct text version = build->line.has_inputs ? ask_compiler(&compiler, "--version") : text_of("");
    const enum compiler_family family =
        build->stands_for_tau && build->line.source_count == 0 ? c_family_of(version) : family_of(version);
    build->option_for_counters = option_for_counters(version);
    if (request->is_one_word)
        respell_module_option(command, family);
    compiler_line_free(&build->line);
    read_line(&build->line, command, family);
    add_taus_words(command, build, &compiler, version);
    compiler_line_free(&build->line);
    read_line(&build->line, command, family);
    if (build->line.source_count > 0)
        build->module_folder = find_module_folder(&build->line, version);
    VEC_FREE(compiler.words);
}

static void load_rules_of(struct build *build, const struct request *request) {
    const char *path = request->select_path;
    load_rules(&build->rules, path && *path ? path : NULL);
    if ((request->tau.switches & SWITCH_MEMORY) && !rules_have(&build->rules, RULE_MEMORY))
        VEC_PUSH(build->rules.all, {RULE_MEMORY, .file = text_of("*"), .routine = text_of("#")});
}

static int run_request(struct request *request) {
    struct build build = {.detail = request->detail,
                          .option_for_counters = request->option_for_counters,
                          .tau = request->tau,
                          .stands_for_tau = request->stands_for_tau};
    struct arguments *command = &request->command;
    if (request->is_gcc_step) {
        load_rules_of(&build, request);
        return run_gcc_step(&build, command);
    }
    /* As both CMake's launcher and its compiler, or behind an mpif90 that it runs, it must act only once. */
    const char *compiler = command->words.items[0], *running = getenv(RUNNING_COMPILER);
    if (running && strstr(running, word_of("<%s>", compiler)))
        usage_error("the compiler '%s' leads back to this wrapper", compiler);
    setenv(RUNNING_COMPILER, word_of("%s<%s>", running ? running : "", compiler), true);
    if (running || (build.tau.switches & SWITCH_DISABLE))
        return run_arguments(command, NULL);
    load_rules_of(&build, request);
    prepare_line(&build, request);
    if (build.line.has_inputs && build.line.stage != STAGE_NO_CODE && build.detail != DETAIL_NONE)
        tau_options_tell(&build.tau);
    const int status = run_line(&build);
    return status == 0 && build.stands_for_tau && should_link_with_mpi_timers(&build.line)
               ? link_with_mpi_timers(&build, command)
               : status;
}

/* `words` has a name for getopt first, and none of TAU's options. Ours overrule those. The select file may
 * also be named among the compiler's words. */
static int read_and_run(struct request *request, const struct arguments *words) {
    static const struct option options[] = {{"select", required_argument, NULL, 's'},
                                            {"quiet", no_argument, NULL, 'q'},
                                            {"verbose", no_argument, NULL, 'v'},
                                            {GCC_STEP_OPTION, optional_argument, NULL, 'g'},
                                            {0}};
    const uint32_t switches = request->tau.switches;
    request->detail = switches & SWITCH_QUIET     ? DETAIL_NONE
                      : switches & SWITCH_VERBOSE ? DETAIL_ALL
                                                  : DETAIL_ONE_LINE;
    request->select_path = request->tau.select_path ? request->tau.select_path : request->select_path;
    request->stands_for_tau |= request->tau.stub_path != NULL;
    const int argc = (int)words->words.count;
    char **argv = (char **)words->words.items;
    optind = 0;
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

/* A step of gfortran's has been told on its line what is left of TAU_OPTIONS for it to do. */
static int take_taus_options_and_run(struct request *request, struct arguments *words) {
    tau_options_take(&request->tau, words, getenv(RUNNING_COMPILER) ? NULL : getenv("TAU_OPTIONS"));
    return read_and_run(request, words);
}

static int run_fc(int argc, char **argv) {
    struct arguments words = {0};
    add_words(&words, (const char *const *)argv, (size_t)argc);
    return take_taus_options_and_run(&(struct request){0}, &words);
}

int run_fc_as_one_word(int argc, char **argv) {
    struct arguments words = {0};
    ADD_WORDS(&words, argv[0]);
    if (!add_compiler_of_setting(&words, LANGUAGE_FORTRAN))
        usage_error("phase-fc needs the compiler in PHASE_FC, as in 'export PHASE_FC=gfortran'");
    add_words(&words, (const char *const *)argv + 1, (size_t)argc - 1);
    return take_taus_options_and_run(
        &(struct request){.select_path = getenv("TAU_SELECT_FILE"), .is_one_word = true}, &words);
}

int run_fc_for_tau(const struct arguments *line, const struct tau_options *tau) {
    struct arguments words = {0};
    ADD_WORDS(&words, "tau");
    add_words(&words, line->words.items, line->words.count);
    return read_and_run(&(struct request){.is_one_word = true, .stands_for_tau = true, .tau = *tau}, &words);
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
        "  --select FILE   a select file in TAU's format\n"
        "  -q, --quiet     say nothing of what is left alone\n"
        "  --verbose       list each place that is left alone, and show why a file is NOT INSTRUMENTED\n\n"
        "TAU's options, such as -optTauSelectFile=FILE and -optKeepFiles, may stand anywhere on the line,\n"
        "in -tau_options=LIST, or in TAU_OPTIONS. With -tau_makefile=FILE, it acts as 'phase tau "
        "compiler'.\n",
    .run = run_fc,
};
REGISTER(command, fc_command);
