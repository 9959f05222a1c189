/* Figures in columns that size themselves, and a name last, where it cannot push them out of line.
 * A routine's place follows where there is room. A name is cut only if it is the user's own and stays unlike
 * the others; else it goes below its figures. */
#pragma once

#include "report/text/terminal.h"

enum { MOST_COLUMNS = 12 + MAX_METRICS };

/* A column whose cells are all empty is left out. */
struct column {
    const char *heading;       /* NULL for a place that is not used */
    const char *upper_heading; /* may be NULL */
    bool is_optional;          /* gives way to long names */
};

/* The end of a row. All of it may be zero. */
struct row_name {
    struct text text;   /* must last until the table is printed */
    const char *prefix; /* so must this */
    const char *marks;  /* follows the name, dimmed */
    uint32_t indent;
    enum style style;
    const struct run *path_in; /* if given, the path of this node stands for the text */
    uint32_t path;
    uint32_t tail;                 /* unless 0, the table's print_tail gets this */
    const struct code_parts *code; /* if the text is a routine's label, which is never cut and has a place */
    bool is_whole;                 /* it is never cut either */
};

struct table_row {
    struct row_name name;
    size_t words; /* where its cells and marks start */
};

struct table {
    const struct column *columns;
    size_t column_count;
    const char *name_heading;
    /* Ends a row with more words, in at most `columns`. */
    void (*print_tail)(void *context, uint32_t tail, size_t columns);
    void *context;
    VEC(struct table_row) rows;
    VEC(char) words;
    size_t widths[MOST_COLUMNS];
    size_t longest_name;
    size_t longest_place;
};

#define TABLE(columns, name_heading) ((struct table){columns, COUNT_OF(columns), name_heading})

/* Takes a cell for each column, or NULL for none. */
void table_add(struct table *table, const struct label *cells, struct row_name name);
/* Takes the rows away again. */
void table_clear(struct table *table);
/* Prints an empty line, the headings and the rows, and frees the table. Prints nothing if it has no rows. */
void table_finish(struct table *table);
