#include "cli/wrapper/toolchain.h"

#include "base/files.h"
#include "cli/wrapper/response_file.h"
#include "instrument/scan/syntax.h"

#include <stdlib.h>
#include <unistd.h>

/* The names are in order of preference. */
static const struct {
    const char *setting, *mpi_names, *names;
} compilers[] = {
    [LANGUAGE_FORTRAN] = {"PHASE_FC", "mpif90 mpifort", "gfortran flang-new flang ifx nvfortran"},
    [LANGUAGE_C] = {"PHASE_CC", "mpicc", "cc gcc clang"},
    [LANGUAGE_CXX] = {"PHASE_CXX", "mpicxx mpic++", "c++ g++ clang++"},
};

static bool is_program(const char *path) {
    return is_regular_file(path) && access(path, X_OK) == 0;
}

static bool can_run(const char *name) {
    if (strchr(name, '/'))
        return is_program(name);
    for (struct text rest = text_of(getenv("PATH")); rest.length > 0;) {
        const struct text folder = text_split(&rest, ":");
        if (is_program(word_of("%.*s%s%s", TEXT_ARGUMENTS(folder), folder.length > 0 ? "/" : "", name)))
            return true;
    }
    return false;
}

/* The first of the names that, between `before` and `after`, can be run. Or NULL. */
static const char *find_among(const char *names, struct text before, const char *after) {
    for (struct text rest = text_of(names); rest.length > 0;) {
        const struct text name = text_split(&rest, " ");
        const char *program = word_of("%.*s%.*s%s", TEXT_ARGUMENTS(before), TEXT_ARGUMENTS(name), after);
        if (can_run(program))
            return program;
    }
    return NULL;
}

bool add_compiler_of_setting(struct arguments *arguments, enum language language) {
    const char *compiler = getenv(compilers[language].setting);
    if (!compiler || !compiler[strspn(compiler, " \t")])
        return false;
    if (strchr(compiler, '/') && access(compiler, X_OK) == 0)
        ADD_WORDS(arguments, compiler);
    else
        add_split(arguments, compiler);
    return true;
}

/* One program must not mix two MPIs. So a setting of mpif90.mpich gives mpicc.mpich, from the same folder. */
static const char *find_sibling(enum language wanted, enum language set) {
    struct arguments setting = {0};
    add_compiler_of_setting(&setting, set);
    const char *sibling = NULL;
    for (size_t i = 0; !sibling && i < setting.words.count; i++) {
        const char *word = setting.words.items[i];
        for (struct text rest = text_of(compilers[set].mpi_names); !sibling && rest.length > 0;) {
            const struct text name = text_split(&rest, " ");
            if (strncmp(basename(word), name.start, name.length) == 0)
                sibling = find_among(compilers[wanted].mpi_names, text_between(word, basename(word)),
                                     basename(word) + name.length);
        }
    }
    VEC_FREE(setting.words);
    return sibling;
}

const char *find_mpi_compiler(enum language language, uint32_t tags) {
    if (tags & TAG_SERIAL)
        return NULL;
    const char *compiler = find_sibling(language, language);
    for (enum language set = 0; !compiler && set < COUNT_OF(compilers); set++)
        compiler = find_sibling(language, set);
    return compiler ? compiler : find_among(compilers[language].mpi_names, text_of(""), "");
}

/* MPI's compiler may itself have been told to run TAU's script, as by OMPI_FC=tau_f90.sh. */
void add_compiler(struct arguments *arguments, enum language language, uint32_t tags) {
    if (add_compiler_of_setting(arguments, language))
        return;
    const char *compiler = getenv(RUNNING_COMPILER) ? NULL : find_mpi_compiler(language, tags);
    compiler = compiler ? compiler : find_among(compilers[language].names, text_of(""), "");
    const char *names = compilers[language].names;
    ADD_WORDS(arguments, compiler ? compiler : word_of("%.*s", (int)strcspn(names, " "), names));
}

void add_thread_options(struct arguments *arguments, uint32_t tags) {
    if (tags & TAG_OPENMP)
        ADD_WORDS(arguments, "-fopenmp");
}

void add_mpi_leniency(struct arguments *arguments, struct text version, uint32_t tags) {
    const char *vendors_end = text_find(version, "GNU Fortran") ? text_find(version, ") ") : NULL;
    struct text release = vendors_end ? text_from(version, vendors_end + strlen(") ")) : text_of("");
    if (text_take_digits(&release) >= 10 && find_mpi_compiler(LANGUAGE_FORTRAN, tags))
        ADD_WORDS(arguments, "-fallow-argument-mismatch");
}

void add_tau_macros(struct arguments *arguments, uint32_t tags) {
    ADD_WORDS(arguments, "-DPROFILING_ON", "-DTAU_DOT_H_LESS_HEADERS");
    /* Without it, many programs set the node of every rank to 0. */
    if (find_mpi_compiler(LANGUAGE_C, tags))
        ADD_WORDS(arguments, "-DTAU_MPI");
    if (tags & TAG_OPENMP)
        ADD_WORDS(arguments, "-DTAU_OPENMP");
    if (tags & TAG_PTHREAD)
        ADD_WORDS(arguments, "-DPTHREADS");
}

void add_system_libraries(struct arguments *arguments) {
    ADD_WORDS(arguments, "-lpthread", "-ldl", "-lm");
}

void add_cxx_library(struct arguments *arguments, const struct arguments *compiler) {
    if (text_begins(ask_compiler(compiler, "-print-file-name=libstdc++.so"), "/"))
        ADD_WORDS(arguments, "-lstdc++");
}

struct text ask_compiler(const struct arguments *compiler, const char *question) {
    struct arguments arguments = {0};
    add_words(&arguments, compiler->words.items, compiler->words.count);
    ADD_WORDS(&arguments, question);
    struct held_output answer = {0};
    run_arguments(&arguments, &answer);
    const struct text text = whole_file_text(answer.out.bytes.count > 0 ? &answer.out : &answer.errors);
    const char *copy = word_of("%.*s", TEXT_ARGUMENTS(text));
    drop_output(&answer);
    return text_of(copy);
}
