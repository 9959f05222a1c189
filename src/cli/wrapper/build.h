/* One run of `phase fc`, and the steps that it is made of. */
#pragma once

#include "cli/wrapper/compiler_line.h"
#include "cli/wrapper/toolchain.h"
#include "instrument/rewrite/rewrite.h"

struct build {
    struct compiler_line line;
    struct rules rules;
    enum detail detail;
    const char *option_for_counters; /* that the compiler needs for a file with line counters, or NULL */
    const char *module_folder;       /* with libphase's .mod files for this compiler, or NULL */
    struct tau_options tau;
    bool stands_for_tau; /* it runs as one of TAU's scripts, which serve C, C++ and MPI too */
};

/* From a rewritten text to none: each is tried only if the compiler refuses the one before. */
enum treatment {
    TREATMENT_INSTRUMENTED,
    TREATMENT_MARKED, /* only so that the profile can say that the file has no timers */
    TREATMENT_PLAIN,
};

/* Filled by the process that rewrites. */
struct copy_facts {
    bool is_written; /* false if there was nothing to change */
    bool is_fixed;
    bool needs_sources_folder; /* to find the files that it includes */
    bool needs_fortran_2008;
    bool needs_extensions;
    bool has_users_code;
    bool has_counters;
};

/* A Fortran source of the line, and what the compiler gets in its place. */
struct copy {
    const struct word *source;
    const char *folder;       /* for its temporary files */
    const char *preprocessed; /* or NULL */
    const char *path;
    uint32_t fixed_width; /* 0 for the usual one */
    enum treatment treatment;
    const char *failure; /* why it is not instrumented, or NULL */
    struct copy_facts facts;
    struct held_output preprocessors_words, notes;
};

/* copy.c */

/* Preprocesses if the compiler would, and writes the instrumented text. Gives a status for which is_final
 * holds, or 0: if anything else goes wrong, the copy's treatment says so. */
int copy_prepare(struct copy *copy, const struct build *build);
/* Adds the options, if any, by which f951 accepts the copy under a strict -std. */
void add_wider_standard(struct arguments *arguments, const struct compiler_line *line,
                        const struct copy_facts *facts);
bool write_text(const char *path, struct text text);
/* Goes on to the next treatment. */
void copy_give_up(struct copy *copy, const struct build *build, const char *failure);

/* compile.c */

/* Runs the line with its sources instrumented as far as the compiler accepts, and gives its status. */
int compile_copies(const struct build *build);

/* c_sources.c */

/* The same for a line whose sources are C or C++. */
int compile_c_sources(const struct build *build);

/* mpi_calls.c */

/* Ask once the line has run with success. */
bool should_link_with_mpi_timers(const struct compiler_line *line);
/* These words must come before MPI's libraries. */
void add_mpi_timers(struct arguments *arguments);

/* dependencies.c */

/* If the line asks for dependency files, one of these writes them. Call them around the compiling of copies.
 * They give the compiler's status. */
int dependencies_write_before(const struct build *build);
int dependencies_write_after(const struct build *build);

/* gcc_driver.c */

/* The option of `phase fc` by which gfortran hands over one of its steps. Its value is the option for
 * counters. */
#define GCC_STEP_OPTION "gcc-step"

/* False if the compiler does not hand its steps over. Otherwise runs the line so, and sets its status. */
bool run_gcc_driver(const struct build *build, int *status);
/* Makes the object call the library's wrappers of the malloc family, whoever links it. */
bool wrap_calls_in_assembly(const struct compiler_line *line);

/* modules.c */

/* The folder with libphase's .mod files for the line's compiler, which answered --version with `version`. It
 * is the installed one, or else one in the user's cache, where they are compiled at the first call. NULL if
 * the compiler is neither gfortran nor flang, or if that fails. */
const char *find_module_folder(const struct compiler_line *line, struct text version);

/* library.c */

/* Adds what finds libphase's headers and modules. */
void add_include_folders(struct arguments *arguments, const struct build *build);
/* Adds those and, if the line links, the library. */
void add_library(struct arguments *arguments, const struct build *build);
/* Runs the line with that alone added. `held` may be NULL. */
int run_plain(const struct build *build, struct held_output *held);
