/* What a Fortran compiler's command line asks for. */
#ifndef CLI_COMPILER_LINE_H
#define CLI_COMPILER_LINE_H

#include "cli/source_options.h"

/* Bits, so that a command can be put together from several roles. A value has the role of its option. */
enum word_role {
    WORD_GENERAL = 1,
    WORD_FORTRAN = 2, /* a source file */
    WORD_INPUT = 4,   /* any other file */
    WORD_LINKER = 8,
    WORD_OUTPUT = 16,
    WORD_STAGE = 32, /* -c and -S */
    WORD_LANGUAGE = 64,
    WORD_CPP = 128,
    WORD_DEPENDENCIES = 256,
    WORD_OURS = 512,
};

struct word {
    const char *text;
    enum word_role role;
    struct file_type type; /* of a source, with -x taken into account */
    const char *language;  /* the -x that it comes under, or NULL */
};

enum stage { STAGE_LINK, STAGE_OBJECT, STAGE_ASSEMBLY, STAGE_NO_CODE };
enum cpp_choice { CPP_BY_SUFFIX, CPP_ALWAYS, CPP_NEVER };

struct compiler_line {
    VEC(struct word) words; /* the compiler is not among them */
    struct source_options source;
    enum stage stage;
    enum cpp_choice cpp;
    const char *output;
    const char *select_path;
    const char *dependency_file; /* of -MF */
    const char *standard;        /* of -std= */
    size_t input_count;
    bool writes_dependencies;
    bool wants_phony_targets;
    bool is_partial_link;
};

void compiler_line_read(struct compiler_line *line, char **words, int count);

#endif
