#include "cli/wrapper/stub_variables.h"

#include "cli/common/prefix.h"
#include "cli/wrapper/build.h"
#include "cli/wrapper/response_file.h"
#include "instrument/scan/syntax.h"

#include <ctype.h>

/* PHASE_FC may begin with options for `phase fc`. */
static void add_bare_compiler(struct arguments *value, enum language language, uint32_t tags) {
    struct arguments all = {0};
    add_compiler(&all, language, tags);
    size_t first = 0;
    while (first < all.words.count && all.words.items[first][0] == '-')
        first += strcmp(all.words.items[first], "--select") == 0 ? 2 : 1;
    for (size_t i = first; i < all.words.count; i++)
        ADD_WORDS(value, all.words.items[i]);
    VEC_FREE(all.words);
}

/* Adds the words of a compiler's answer that begin in one of these ways. */
static void add_from_answer(struct arguments *value, struct text answer, const char *beginnings) {
    struct arguments words = {0};
    add_split(&words, answer.start);
    for (size_t i = 0; i < words.words.count; i++)
        if (take_any(&(struct text){words.words.items[i], strlen(words.words.items[i])}, beginnings))
            ADD_WORDS(value, words.words.items[i]);
    VEC_FREE(words.words);
}

static void add_from_mpi(struct arguments *value, enum language language, uint32_t tags,
                         const char *beginnings) {
    struct arguments compiler = {0};
    ADD_WORDS(&compiler, find_mpi_compiler(language, tags));
    if (compiler.words.items[0])
        add_from_answer(value, ask_compiler(&compiler, "-show"), beginnings);
    VEC_FREE(compiler.words);
}

static void compiler(struct arguments *value, enum language language, uint32_t tags) {
    add_bare_compiler(value, language, tags);
    if (language == LANGUAGE_FORTRAN)
        add_mpi_leniency(value, ask_compiler(value, "--version"), tags);
    add_thread_options(value, tags);
}

static void macros(struct arguments *value, enum language language, uint32_t tags) {
    add_tau_macros(value, tags);
    add_thread_options(value, tags);
}

static void includes(struct arguments *value, enum language language, uint32_t tags) {
    ADD_WORDS(value, word_of("-I%s", include_folder()));
}

static void memory_includes(struct arguments *value, enum language language, uint32_t tags) {
    ADD_WORDS(value, word_of("-I%s/TauMemory", include_folder()));
}

static void libraries(struct arguments *value, enum language language, uint32_t tags) {
    add_library(value, &(struct build){.line = {.has_inputs = true}, .stands_for_tau = true});
    add_thread_options(value, tags);
}

static void mpi_includes(struct arguments *value, enum language language, uint32_t tags) {
    add_from_mpi(value, LANGUAGE_C, tags, "-I");
    add_from_mpi(value, LANGUAGE_FORTRAN, tags, "-I");
}

static void mpi_libraries(struct arguments *value, enum language language, uint32_t tags) {
    if (!find_mpi_compiler(language, tags))
        return;
    add_mpi_timers(value);
    add_from_mpi(value, language, tags, "-L -l -Wl,");
}

/* A driver shows the line that it would link with. */
static void fortran_libraries(struct arguments *value, enum language language, uint32_t tags) {
    struct arguments driver = {0};
    add_bare_compiler(&driver, language, tags | TAG_SERIAL);
    ADD_WORDS(&driver, word_of("%s/libphase_keep.o", library_folder()));
    add_from_answer(value, ask_compiler(&driver, "-###"),
                    "-L -lgfortran -lquadmath -lFortran -lflang -lifcore");
    ADD_WORDS(value, "-lm");
    VEC_FREE(driver.words);
}

static void cxx_libraries(struct arguments *value, enum language language, uint32_t tags) {
    struct arguments driver = {0};
    add_bare_compiler(&driver, language, tags | TAG_SERIAL);
    add_cxx_library(value, &driver);
    VEC_FREE(driver.words);
}

static const struct variable {
    const char *name;
    void (*add)(struct arguments *value, enum language language, uint32_t tags);
    enum language language;
} variables[] = {
    {"TAU_F90", compiler, LANGUAGE_FORTRAN},
    {"TAU_CC", compiler, LANGUAGE_C},
    {"TAU_CXX", compiler, LANGUAGE_CXX},
    {"TAU_DEFS", macros},
    {"TAU_INCLUDE", includes},
    {"TAU_INCLUDE_MEMORY", memory_includes},
    {"TAU_LIBS", libraries},
    {"TAU_MPI_INCLUDE", mpi_includes},
    {"TAU_MPI_LIBS", mpi_libraries, LANGUAGE_C},
    {"TAU_MPI_FLIBS", mpi_libraries, LANGUAGE_FORTRAN},
    {"TAU_FORTRANLIBS", fortran_libraries, LANGUAGE_FORTRAN},
    {"TAU_CXXLIBS", cxx_libraries, LANGUAGE_C},
};

static void print_for_shell(const char *word) {
    for (; *word; word++) {
        if (isascii(*word) && !isalnum(*word) && !char_is_among(*word, "+,-./:=@_%"))
            putchar('\\');
        putchar(*word);
    }
}

bool print_stub_variable(const char *name, uint32_t tags) {
    for (const struct variable *variable = variables; variable < variables + COUNT_OF(variables);
         variable++) {
        if (strcmp(variable->name, name) != 0)
            continue;
        struct arguments value = {0};
        variable->add(&value, variable->language, tags);
        for (size_t i = 0; i < value.words.count; i++) {
            fputs(i > 0 ? " " : "", stdout);
            print_for_shell(value.words.items[i]);
        }
        VEC_FREE(value.words);
        return true;
    }
    return false;
}
