/* The steps of `phase fc` for one Fortran source: preprocess, instrument, compile. */
#ifndef CLI_FC_COMPILE_H
#define CLI_FC_COMPILE_H

#include "cli/compiler_line.h"

/* From this status up, the compiler was not found or was killed. */
enum { FIRST_FAILURE_TO_RUN = 126 };

enum compiler_family { FAMILY_OTHER, FAMILY_GNU, FAMILY_FLANG };

struct build {
    const char *compiler;
    enum compiler_family family;
    struct compiler_line line;
    struct rules rules;
    const char *scratch; /* a folder of this process's own */
    bool is_quiet;
    struct arena storage;
};

struct arguments {
    VEC(const char *) words;
};

/* Gives a text that lives as long as the build. */
const char *build_text(struct build *build, const char *format, ...) PRINTF_LIKE(2, 3);
/* Runs the words and frees them. With a `log`, all that the program prints goes into that file. */
int run_arguments(struct arguments *arguments, const char *log);

/* Compiles word number `index`, and gives the compiler's status. When the line links, the word becomes the
 * object. */
int compile_source(struct build *build, size_t index);

#endif
