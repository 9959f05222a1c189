#include "report/text/table.h"

#include "profile/run/places.h"

#include <stdio.h>

enum {
    AMPLE_ROOM = 54,
    ROOM_WANTED = 46,
    LEAST_ROOM = 16,
    OWN_LINE_INDENT = 8,
    LEAST_BEFORE_PLACE = 24,
    PLACE_GAP = 2
};

struct layout {
    size_t gap;           /* between columns */
    size_t room;          /* for names */
    size_t place_offset;  /* from where names begin; 0 for no places */
    struct map cut_forms; /* how many different names would be cut to each */
};

static size_t columns_of(const struct row_name *name, struct text marks) {
    return name->indent + text_of(name->prefix).length + text_columns(name->text) + marks.length;
}

static void keep_word(struct table *table, struct text word) {
    const size_t at = table->words.count;
    VEC_RESIZE(table->words, at + word.length + 1);
    memcpy(table->words.items + at, word.start, word.length);
}

void table_add(struct table *table, const struct label *cells, struct row_name name) {
    VEC_PUSH(table->rows, {name, table->words.count});
    for (size_t i = 0; i < table->column_count; i++) {
        if (!table->columns[i].heading)
            continue;
        const struct text cell = text_of(cells ? cells[i].text : "");
        const size_t width = text_columns(cell);
        table->widths[i] = MAX(table->widths[i], width);
        keep_word(table, cell);
    }
    keep_word(table, text_of(name.marks));
    const size_t length = name.path_in ? ROOM_WANTED : columns_of(&name, text_of(name.marks));
    table->longest_place = MAX(table->longest_place, text_columns(text_of(code_place(name.code).text)));
    table->longest_name = MAX(table->longest_name, length);
}

void table_clear(struct table *table) {
    table->rows.count = table->words.count = table->longest_name = table->longest_place = 0;
    memset(table->widths, 0, sizeof table->widths);
}

/* The columns before the name, with the two blanks that set it off. */
static size_t figures_width(const struct table *table, size_t gap) {
    size_t width = 0;
    for (size_t i = 0; i < table->column_count; i++)
        width += table->widths[i] > 0 ? table->widths[i] + (width > 0 ? gap : 0) : 0;
    return width + 2;
}

/* Gives the gap between columns. */
static size_t fit_columns(struct table *table) {
    const size_t wanted = MIN(table->longest_name, ROOM_WANTED);
    for (size_t i = 0; i < table->column_count; i++) {
        const struct column *column = &table->columns[i];
        const size_t heading = MAX(text_of(column->heading).length, text_of(column->upper_heading).length);
        if (table->widths[i] > 0)
            table->widths[i] = MAX(table->widths[i], heading);
    }
    for (size_t i = table->column_count; i-- > 0;)
        if (table->columns[i].is_optional && figures_width(table, 1) + wanted > terminal_columns())
            table->widths[i] = 0;
    return figures_width(table, 2) + MIN(table->longest_name, AMPLE_ROOM) <= terminal_columns() ? 2 : 1;
}

/* Padding waits until something follows it, so that no line ends in a blank. */
static void write_pending_padding(size_t *pending) {
    for (; *pending > 0; --*pending)
        putchar(' ');
}

static size_t room_beside(const struct table *table, size_t gap) {
    return terminal_columns() - MIN(figures_width(table, gap), terminal_columns());
}

/* Where the figures leave too little room, every name goes on a line below them. */
static bool names_go_below(const struct table *table, size_t gap) {
    return room_beside(table, gap) < MIN(LEAST_ROOM, MAX(table->longest_name, strlen(table->name_heading)));
}

/* Gives the padding that is pending before the name. */
static size_t print_cells(const struct table *table, const char *const *cells, size_t gap) {
    size_t pending = 0;
    for (size_t i = 0; i < table->column_count; i++) {
        if (table->widths[i] == 0)
            continue;
        pending += table->widths[i] - text_columns(text_of(cells[i]));
        if (cells[i] && *cells[i]) {
            write_pending_padding(&pending);
            fputs(cells[i], stdout);
        }
        pending += gap;
    }
    return pending + 2 - MIN(pending + 2, gap);
}

static size_t print_figures(const struct table *table, const char *const *cells, size_t gap) {
    const size_t pending = print_cells(table, cells, gap);
    if (!names_go_below(table, gap))
        return pending;
    if (pending < figures_width(table, gap))
        putchar('\n');
    return OWN_LINE_INDENT;
}

static void print_headings(const struct table *table, const struct layout *layout) {
    const size_t gap = layout->gap;
    const char *upper[MOST_COLUMNS] = {0}, *lower[MOST_COLUMNS] = {0};
    bool has_upper = false;
    for (size_t i = 0; i < table->column_count; i++) {
        upper[i] = table->columns[i].upper_heading;
        lower[i] = table->columns[i].heading;
        has_upper |= upper[i] && table->widths[i] > 0;
    }
    printf("\n%s", style(STYLE_BOLD));
    if (has_upper) {
        print_cells(table, upper, gap);
        putchar('\n');
    }
    size_t pending = print_figures(table, lower, gap);
    write_pending_padding(&pending);
    printf("%-*s%s%s\n", (int)layout->place_offset, table->name_heading,
           layout->place_offset > 0 ? "Place" : "", style(STYLE_PLAIN));
}

static size_t indent_in(const struct row_name *name, size_t room) {
    return MIN(name->indent, room - MIN(room, LEAST_ROOM / 2));
}

/* What the indent, the prefix and the marks leave for the text. */
static size_t text_room_in(const struct row_name *name, struct text marks, size_t room) {
    room -= indent_in(name, room);
    room -= MIN(text_of(name->prefix).length, room);
    return room - MIN(marks.length, MAX(room, LEAST_ROOM) - LEAST_ROOM);
}

static struct text marks_of(const struct table *table, const struct table_row *row, const char **cells) {
    const char *word = table->words.items + row->words;
    for (size_t i = 0; i < table->column_count; i++) {
        cells[i] = word;
        word += table->columns[i].heading ? strlen(word) + 1 : 0;
    }
    return text_of(word);
}

/* 0 if the text is not cut. */
static uint64_t cut_form_of(const struct row_name *name, struct text marks, size_t room) {
    const struct cut_text cut = text_cut(name->text, text_room_in(name, marks, room));
    return cut.is_cut ? hash_pair(hash_bytes(cut.head.start, cut.head.length),
                                  hash_bytes(cut.tail.start, cut.tail.length)) |
                            1
                      : 0;
}

enum { SEVERAL_NAMES = 2 };

static void list_cut_forms(const struct table *table, struct layout *layout) {
    for (size_t r = 0; table->longest_name > layout->room && r < table->rows.count; r++) {
        const char *cells[MOST_COLUMNS];
        const struct table_row *row = &table->rows.items[r];
        const uint64_t form = cut_form_of(&row->name, marks_of(table, row, cells), layout->room);
        if (form == 0)
            continue;
        const uint64_t own = hash_bytes(row->name.text.start, row->name.text.length) | 1,
                       known = map_get(&layout->cut_forms, form);
        map_put(&layout->cut_forms, form, known == 0 || known == own ? own : SEVERAL_NAMES);
    }
}

static bool needs_own_line(const struct layout *layout, const struct row_name *name, struct text marks) {
    if (name->path_in || columns_of(name, marks) <= layout->room)
        return false;
    return name->code || name->is_whole ||
           map_get(&layout->cut_forms, cut_form_of(name, marks, layout->room)) == SEVERAL_NAMES;
}

static void print_marks(const struct row_name *name, struct text marks, size_t *room) {
    if (marks.length > 0 && name->style == STYLE_PLAIN)
        fputs(style(STYLE_DIM), stdout);
    *room -= print_text(marks, *room);
}

/* As far to the right as it can stand, and on several lines if need be. */
static void print_on_own_line(const struct row_name *name, struct text marks, bool has_figures) {
    const size_t width = terminal_columns(), needed = columns_of(name, marks) - name->indent;
    const size_t indent = MAX(width - MIN(needed, width), OWN_LINE_INDENT / 2);
    printf("%s%*s%s", has_figures ? "\n" : "", (int)indent, "", text_of(name->prefix).start);
    size_t room = width - indent - text_of(name->prefix).length;
    for (struct text rest = name->text; rest.length > 0;) {
        room -= print_text_start(&rest, room);
        if (rest.length > 0 || marks.length > room) {
            printf("\n%*s", (int)indent, "");
            room = width - indent;
        }
    }
    print_marks(name, marks, &room);
}

static void print_name(const struct table *table, const struct layout *layout, const struct row_name *name,
                       struct text marks, size_t pending) {
    const struct text prefix = text_of(name->prefix);
    if (name->text.length + prefix.length + marks.length == 0 && !name->path_in)
        return;
    const size_t indent = indent_in(name, layout->room), text_room = text_room_in(name, marks, layout->room);
    size_t room = layout->room - indent;
    pending += indent;
    write_pending_padding(&pending);
    room -= print_text(prefix, room);
    room -=
        name->path_in ? print_path(name->path_in, name->path, text_room) : print_text(name->text, text_room);
    print_marks(name, marks, &room);
    const size_t used = layout->room - room;
    const struct place_label place = code_place(name->code);
    if (layout->place_offset > 0 && place.text[0] &&
        used + PLACE_GAP + text_columns(text_of(place.text)) <= layout->room) {
        printf("%*s%s", (int)(MAX(layout->place_offset, used + PLACE_GAP) - used), "", style(STYLE_DIM));
        print_text(text_of(place.text), SIZE_MAX);
    }
    if (name->tail > 0)
        table->print_tail(table->context, name->tail, room);
}

static size_t place_offset_in(const struct table *table, size_t room) {
    const size_t wanted = MAX(table->longest_name, strlen(table->name_heading)) + PLACE_GAP;
    const size_t offset = MIN(wanted, room - MIN(table->longest_place, room));
    return table->longest_place > 0 && !table->print_tail && offset >= MIN(wanted, LEAST_BEFORE_PLACE)
               ? offset
               : 0;
}

void table_finish(struct table *table) {
    struct layout layout = {fit_columns(table)};
    const bool goes_below = names_go_below(table, layout.gap);
    layout.room = goes_below ? terminal_columns() - OWN_LINE_INDENT : room_beside(table, layout.gap);
    layout.place_offset = place_offset_in(table, layout.room);
    list_cut_forms(table, &layout);
    if (table->rows.count > 0)
        print_headings(table, &layout);
    for (size_t r = 0; r < table->rows.count; r++) {
        const struct table_row *row = &table->rows.items[r];
        const char *cells[MOST_COLUMNS] = {0};
        const struct text marks = marks_of(table, row, cells);
        if (row->name.style != STYLE_PLAIN)
            fputs(style(row->name.style), stdout);
        if (needs_own_line(&layout, &row->name, marks))
            print_on_own_line(&row->name, marks,
                              print_cells(table, cells, layout.gap) < figures_width(table, layout.gap));
        else
            print_name(table, &layout, &row->name, marks, print_figures(table, cells, layout.gap));
        puts(row->name.style != STYLE_PLAIN || marks.length > 0 || row->name.code ? style(STYLE_PLAIN) : "");
    }
    map_free(&layout.cut_forms);
    VEC_FREE(table->rows);
    VEC_FREE(table->words);
}
