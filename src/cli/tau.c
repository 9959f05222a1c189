/* What TAU's compiler scripts and the stub Makefile run. */
#include "cli/common/command.h"
#include "cli/fc.h"
#include "cli/wrapper/stub_variables.h"
#include "cli/wrapper/toolchain.h"

#include <stdlib.h>
#include <string.h>

static const struct script {
    const char *name;
    enum language language;
    const char *variable; /* of the stub Makefile, for its compiler */
} scripts[] = {
    {"f90", LANGUAGE_FORTRAN, "TAU_F90"},
    {"f77", LANGUAGE_FORTRAN, "TAU_F90"},
    {"cc", LANGUAGE_C, "TAU_CC"},
    {"cxx", LANGUAGE_CXX, "TAU_CXX"},
};

/* The variables that each prints, after the compiler if it has that. */
static const struct question {
    const char *option;
    bool has_compiler;
    const char *variables[6];
} questions[] = {
    {"-tau:showcompiler", true},
    {"-tau:show", true, {"TAU_INCLUDE", "TAU_MPI_INCLUDE", "TAU_DEFS", "TAU_MPI_FLIBS", "TAU_LIBS"}},
    {"-tau:showincludes", false, {"TAU_INCLUDE", "TAU_MPI_INCLUDE"}},
    {"-tau:showlibs", false, {"TAU_MPI_FLIBS", "TAU_LIBS"}},
    {"-tau:showsharedlibs", false, {"TAU_MPI_FLIBS", "TAU_LIBS"}},
};

static int answer(const struct question *question, const struct script *script, uint32_t tags) {
    if (question->has_compiler)
        print_stub_variable(script->variable, tags);
    for (const char *const *name = question->variables; *name; name++) {
        fputs(question->has_compiler || name > question->variables ? " " : "", stdout);
        print_stub_variable(*name, tags);
    }
    putchar('\n');
    return STATUS_FINE;
}

static int run_script(const struct script *script, const struct arguments *given,
                      const struct tau_options *tau) {
    for (size_t i = 0; i < given->words.count; i++)
        for (size_t k = 0; k < COUNT_OF(questions); k++)
            if (strcmp(given->words.items[i], questions[k].option) == 0)
                return answer(&questions[k], script, tau->tags);
    if (given->words.count == 0 || strcmp(given->words.items[0], "-tau:help") == 0) {
        print_help(given->words.count == 0 ? stderr : stdout);
        return given->words.count == 0 ? STATUS_BAD_INPUT : STATUS_FINE;
    }
    struct arguments line = {0};
    add_compiler(&line, script->language, tau->tags);
    add_words(&line, given->words.items, given->words.count);
    return run_fc_for_tau(&line, tau);
}

static int run_tau(int argc, char **argv) {
    next_option(argc, argv, "+", NULL);
    if (optind == argc)
        usage_error("which of TAU's scripts?");
    const char *name = argv[optind];
    struct arguments given = {0};
    add_words(&given, (const char *const *)argv + optind + 1, (size_t)(argc - optind - 1));
    struct tau_options tau = {.stub_path = getenv("TAU_MAKEFILE")};
    tau_options_take(&tau, &given, getenv("TAU_OPTIONS"));
    for (size_t i = 0; i < COUNT_OF(scripts); i++)
        if (strcmp(name, scripts[i].name) == 0)
            return run_script(&scripts[i], &given, &tau);
    if (strcmp(name, "compiler") == 0)
        return run_fc_for_tau(&given, &tau);
    if (strcmp(name, "variable") != 0)
        usage_error("'%s' is none of f90, f77, cc, cxx, compiler and variable", name);
    if (given.words.count != 1 || !print_stub_variable(given.words.items[0], tau.tags))
        usage_error("'variable' takes one name that the stub Makefile asks for, such as TAU_LIBS");
    putchar('\n');
    return STATUS_FINE;
}

static const struct command tau_command = {
    .name = "tau",
    .summary = "compile as TAU's scripts do",
    .usage = "phase tau f90|f77|cc|cxx ARGUMENTS...\n"
             "       phase tau compiler COMPILER ARGUMENTS...\n"
             "       phase tau variable NAME\n\n"
             "What libphase's tau_f90.sh, tau_f77.sh, tau_cc.sh, tau_cxx.sh and tau_compiler.sh run.\n"
             "It is 'phase fc', but also times the routines of C and C++, switches on the macros of\n"
             "TAU.h, and links so that MPI calls are timed. The compiler is PHASE_FC, PHASE_CC or\n"
             "PHASE_CXX; else MPI's, if that is on the PATH; else the system's. The last form prints\n"
             "a variable of the stub Makefile, such as TAU_LIBS.\n\n"
             "  -tau_makefile=FILE  the stub Makefile, in place of TAU_MAKEFILE\n"
             "  -tau_options=LIST   TAU's -opt... options, in place of TAU_OPTIONS\n"
             "  -tau:show           print the compiler and its options; -tau:showcompiler,\n"
             "                      -tau:showincludes and -tau:showlibs print parts of that\n",
    .run = run_tau,
};
REGISTER(command, tau_command);
