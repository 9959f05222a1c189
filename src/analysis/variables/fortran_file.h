/* A source file as it was when the program was built, read into statements. */
#pragma once

#include "analysis/code/source_text.h"
#include "instrument/scan/symbols.h"
#include "instrument/scan/syntax.h"
#include "profile/run/places.h"

/* Statements that share lines with one another. A line number cannot tell them apart, since a compiler may
 * give any line of a continued statement. */
struct passage {
    uint32_t first;
    uint32_t end;
};

enum name_use_flag { USED_IN_BODY = 1, USED_IN_DECLARATION = 2 };

struct fortran_file {
    struct places *places;
    struct source_text text;
    struct program program;
    VEC(struct passage) passages; /* by line */
    VEC(uint8_t) uses;            /* by symbol */
    struct map functions;         /* a unit + 1, by the hash of its name */
    /* False in an excerpt or an included file, where what the scanner takes for a unit is none. */
    bool has_declarations;
    bool has_includes;
};

/* False if it is missing or has changed since the build. It then has no statements. */
bool fortran_file_open(struct fortran_file *file, struct places *places, uint32_t module, const char *path);
void fortran_file_free(struct fortran_file *file);

/* Empty if the line has no statement, or a part of it was not stored. */
struct passage passage_at(const struct fortran_file *file, uint32_t line);
/* flang gives included code its own line numbers in the file that includes it. False if that shows, because
 * the passage is in another procedure than `routine`. */
bool may_hold_code_of(const struct fortran_file *file, struct passage passage, const char *routine);
/* Of a character in a statement's text. */
uint32_t line_number_of(const struct fortran_file *file, const char *character);
/* Without its subscripts, in the letter case of the source. Lasts as long as the places do. */
const char *spelling_of(const struct fortran_file *file, struct text designator);

/* NULL if the statement's unit is not known. */
const struct unit *unit_of(const struct fortran_file *file, const struct statement *statement);
/* What the file declares of a name that the statement uses; NULL if nothing. */
const struct symbol *declared(const struct fortran_file *file, const struct statement *statement,
                              struct text name);
/* The flags of a variable, which are only SYMBOL_DECLARED for one that is implicitly typed. 0 if they may be
 * given elsewhere. */
uint32_t variable_flags(const struct fortran_file *file, const struct statement *statement, struct text name);
/* Empty unless the unit is a function. */
struct text result_name(const struct fortran_file *file, const struct unit *unit);
/* The flags of the result of a function of this file; 0 for any other name. */
uint32_t result_flags(const struct fortran_file *file, struct text function);
