/* Text on stdout for a person to read. Users' text never reaches the terminal as control characters. */
#pragma once

#include "base/compiler.h"
#include "profile/run/run.h"
#include "report/text/units.h"

/* Escape sequences, or "" unless stdout is a terminal and NO_COLOR is unset. */
enum style { STYLE_PLAIN, STYLE_BOLD, STYLE_DIM, STYLE_WARNING };
const char *style(enum style which);

/* $COLUMNS, or the terminal's, or 100; at least 80. */
size_t terminal_columns(void);
bool terminal_has_unicode(void);

size_t text_columns(struct text text);
/* Prints in at most `columns`, with "..." for the middle if need be. Gives the columns used. */
size_t print_text(struct text text, size_t columns);
/* What print_text keeps of it. */
struct cut_text {
    struct text head, tail;
    bool is_cut;
};

struct cut_text text_cut(struct text text, size_t columns);
/* Prints as much as fits, and takes that off the text. Gives the columns used. */
size_t print_text_start(struct text *text, size_t columns);
/* A node's path like "Solve > Assemble", cut at the front. */
size_t print_path(const struct run *run, uint32_t node, size_t columns);
/* Fills exactly `columns`, which may be up to 15. */
struct label bar(double percent, size_t columns);

/* An empty line and a bold one. */
void print_heading(const char *format, ...) PRINTF_LIKE(1, 2);
/* Breaks at blanks. The first line goes on from column `indent`, and the others begin there. Ends the line.
 */
void print_wrapped(struct text text, size_t indent);
void print_paragraph(const char *format, ...) PRINTF_LIKE(1, 2);
void print_hints(const char *const *hints, size_t count);
