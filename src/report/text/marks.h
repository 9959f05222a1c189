/* The remarks in brackets after a name, and the lines under a table that explain them. */
#pragma once

#include "analysis/flat.h"
#include "analysis/outline.h"
#include "report/text/table.h"

struct marks {
    char text[240];
};

void add_mark(struct marks *marks, const char *format, ...) PRINTF_LIKE(2, 3);

/* What a table has shown that needs a word of explanation. A zeroed one has nothing. */
struct legend {
    uint32_t node_flags;
    bool has_series;
    bool has_shared_series;
    bool has_steps;
    bool has_folded_rows;
};

void mark_flags(struct marks *marks, uint32_t node_flags, struct legend *legend);
/* Like "(1..1000)"; nothing if the node is no series. */
void mark_series(struct marks *marks, const struct outline *outline, uint32_t node, struct legend *legend);
void mark_shared(struct marks *marks, const struct outline *outline, uint32_t node, struct legend *legend);
struct marks flat_row_marks(const struct outline *outline, const struct flat_row *row, struct legend *legend);

/* Adds a dimmed row like "(12 more)". */
void add_folded_row(struct table *table, const struct label *cells, size_t count, uint32_t indent,
                    struct legend *legend);
void print_legend(const struct legend *legend);
/* For a view that has nothing to list: blames --match if that was given, and else prints `otherwise`. */
void print_nothing_found(const struct view_options *options, const char *otherwise);
