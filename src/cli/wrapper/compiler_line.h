/* What a Fortran compiler's command line asks for.
 *
 * Only a word that names an existing Fortran source is ours to replace. Every other word reaches the compiler
 * as it is and in its place, so nothing here needs to know which options take a value. An option that is not
 * understood costs at worst some timers. */
#pragma once

#include "cli/common/source_options.h"
#include "cli/wrapper/arguments.h"

/* Bits, so that a step can leave out several roles. A value has the role of its option. */
enum word_role {
    WORD_OTHER = 1,
    WORD_FORTRAN = 2,
    WORD_FOREIGN_INPUT = 4, /* an existing source of another language, object or library */
    WORD_OUTPUT = 8,
    WORD_STAGE = 16, /* -c and -S */
    WORD_DEPENDENCIES = 32,
    WORD_NO_MARKERS = 64,   /* -P */
    WORD_GCC_CPP = 128,     /* what makes gfortran's own f951 preprocess, and the options for that */
    WORD_NO_WARNINGS = 256, /* -w */
};

struct word {
    const char *text;
    enum word_role role;
    struct file_type type; /* of a source, with -x taken into account */
};

enum stage { STAGE_LINK, STAGE_COMPILE, STAGE_NO_CODE };
enum cpp_choice { CPP_BY_SUFFIX, CPP_ALWAYS, CPP_NEVER };

/* gfortran and flang share GCC's options, of which a few mean something else to other vendors' compilers.
 * FAMILY_F951 is the compiler proper that gfortran runs on one source. FAMILY_GCC and FAMILY_CLANG are for a
 * line with no Fortran source. */
enum compiler_family {
    FAMILY_OTHER,
    FAMILY_NAG,
    FAMILY_FLANG,
    FAMILY_GFORTRAN,
    FAMILY_F951,
    FAMILY_GCC,
    FAMILY_CLANG,
};

struct compiler_line {
    VEC(struct word) words; /* the compiler is the first */
    enum compiler_family family;
    struct source_options source;
    enum stage stage;
    enum cpp_choice cpp;
    const char *output;
    const char *standard;     /* of -std= */
    VEC(const char *) macros; /* the values of -D */
    size_t source_count;
    bool has_inputs;
    bool writes_dependencies;
    bool is_partial_link;
};

void compiler_line_read(struct compiler_line *line, const struct arguments *arguments,
                        enum compiler_family family);
void compiler_line_free(struct compiler_line *line);
bool has_word(const struct compiler_line *line, const char *text);
/* Of C or C++. */
bool is_c_source(const struct word *word);
bool has_c_source(const struct compiler_line *line);
/* Adds the words in their order, less those of the roles `dropped`. */
void add_line(struct arguments *arguments, const struct compiler_line *line, uint32_t dropped);
/* The same for a step on `path` alone, which takes the place of `source`. The stage and the output are left
 * for the caller to add. */
void add_line_for(struct arguments *arguments, const struct compiler_line *line, uint32_t dropped,
                  const struct word *source, const char *path);
/* How many words come before the first option or input: more than one for "ccache gfortran". */
size_t command_length(const struct compiler_line *line);
