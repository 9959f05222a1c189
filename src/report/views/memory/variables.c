#include "report/views/memory/variables.h"

#include <stdio.h>

enum { FIGURES = 3, GAP = 2, WRAPPED_INDENT = 12, USUAL_PATHS = 4 };

struct figures {
    struct label cells[FIGURES];
};

/* Unlike a struct table, this has three columns of users' text. */
struct printer {
    const struct memory_report *report;
    const struct variable_list *list;
    enum block_figure figure;
    enum table_detail detail;
    const char *last_heading; /* empty if there is no such column */
    size_t widths[FIGURES];
    size_t variable_width;
    size_t place_width;
};

static struct figures headings_of(const struct printer *printer) {
    if (printer->figure == BLOCKS_ALL)
        return (struct figures){{{"Allocations"}, {"In all"}, {"Each"}}};
    return (struct figures){
        {{"Size"}, label_of(printer->detail == TABLE_EXACT ? "Bytes" : "Share"), {"Blocks"}}};
}

static struct figures figures_of(const struct printer *printer, struct block_total total) {
    if (printer->figure == BLOCKS_ALL)
        return (struct figures){
            {count_of(total.blocks), byte_size(total.bytes), byte_size(total.bytes / MAX(total.blocks, 1))}};
    const double whole = (double)printer->report->heap->of[printer->figure].bytes;
    return (struct figures){{byte_size(total.bytes),
                             printer->detail == TABLE_EXACT
                                 ? count_of(total.bytes)
                                 : percentage(percent_of((double)total.bytes, whole)),
                             count_of(total.blocks)}};
}

static struct long_label name_of(const struct printer *printer, const struct heap_variable *variable) {
    struct long_label name = variable_label(&variable->is);
    const size_t length = strlen(name.text);
    if (shows_growth(printer->report->heap, printer->figure, variable))
        snprintf(name.text + length, sizeof name.text - length, " (grows)");
    return name;
}

static void widen(struct printer *printer, struct figures figures) {
    for (size_t i = 0; i < FIGURES; i++)
        printer->widths[i] = MAX(printer->widths[i], strlen(figures.cells[i].text));
}

static size_t figures_width(const struct printer *printer) {
    return printer->widths[0] + printer->widths[1] + printer->widths[2] + (size_t)FIGURES * GAP;
}

/* The longer of the two texts gives way, until the last heading still fits. */
static void fit_columns(struct printer *printer) {
    enum { LEAST_ROOM = 30, SIZE_COLUMNS = 9 };
    const struct variable_list *list = printer->list;
    printer->widths[0] = SIZE_COLUMNS;
    printer->variable_width = strlen("Variable");
    printer->place_width = strlen("Allocated at");
    widen(printer, headings_of(printer));
    widen(printer, figures_of(printer, list->others.total));
    widen(printer, figures_of(printer, list->libraries.total));
    for (size_t i = 0; i < list->rows.count; i++) {
        const struct variable_row *row = &list->rows.items[i];
        widen(printer, figures_of(printer, row->total));
        for (size_t path = 0; printer->detail == TABLE_EXACT && path < row->path_count; path++)
            widen(printer, figures_of(printer, row->paths[path].total));
        const size_t name = text_columns(text_of(name_of(printer, row->variable).text)),
                     place = text_columns(text_of(variable_place(&row->variable->is).text));
        printer->variable_width = MAX(printer->variable_width, name);
        printer->place_width = MAX(printer->place_width, place);
    }
    const size_t taken = figures_width(printer) + 2 * GAP + strlen(printer->last_heading);
    const size_t room = MAX(terminal_columns(), taken + LEAST_ROOM) - taken;
    printer->variable_width = MIN(printer->variable_width, room - MIN(printer->place_width, room / 2));
    printer->place_width = MIN(printer->place_width, room - printer->variable_width);
}

static void print_figures(const struct printer *printer, struct figures figures) {
    for (size_t i = 0; i < FIGURES; i++)
        printf("%s%*s", i > 0 ? "  " : "", (int)printer->widths[i], figures.cells[i].text);
}

/* Goes on from `column` to the last one, or to a line of its own if `needed` does not fit there. Gives the
 * room. */
static size_t go_to_last_column(const struct printer *printer, size_t column, size_t needed) {
    const size_t start = figures_width(printer) + printer->variable_width + GAP + printer->place_width + GAP;
    if (start + needed <= terminal_columns()) {
        printf("%*s", (int)(start - MIN(column, start)), "");
        return terminal_columns() - start;
    }
    printf("\n%*sin ", WRAPPED_INDENT, "");
    return terminal_columns() - WRAPPED_INDENT - strlen("in ");
}

static void end_with_path(const struct printer *printer, size_t column, uint32_t node, size_t other_paths) {
    const struct run *tree = &printer->report->outline.run;
    const struct label more =
        other_paths > 0 ? label_of(" (and %s more)", count_of(other_paths).text) : (struct label){""};
    const size_t needed = text_columns(text_of(path_label(tree, node).text)) + strlen(more.text);
    print_path(tree, node, go_to_last_column(printer, column, needed) - strlen(more.text));
    puts(more.text);
}

/* These begin in the column of the variable, which is free. */
static void print_paths(const struct printer *printer, const struct variable_row *row) {
    const size_t shown = wants_every_row(printer->report->options) || row->path_count <= USUAL_PATHS + 1
                             ? row->path_count
                             : USUAL_PATHS;
    struct block_total rest = row->total;
    for (size_t i = 0; i < shown; i++) {
        print_figures(printer, figures_of(printer, row->paths[i].total));
        printf("    in ");
        print_path(&printer->report->outline.run, row->paths[i].node,
                   terminal_columns() -
                       MIN(figures_width(printer) + strlen("  in "), terminal_columns() / 2 + 20));
        putchar('\n');
        rest.blocks -= row->paths[i].total.blocks;
        rest.bytes -= row->paths[i].total.bytes;
    }
    if (shown < row->path_count) {
        print_figures(printer, figures_of(printer, rest));
        printf("    in %s\n", plural(row->path_count - shown, "more path").text);
    }
}

static void print_row(const struct printer *printer, const struct variable_row *row) {
    const struct variable *variable = &row->variable->is;
    print_figures(printer, figures_of(printer, row->total));
    printf("%*s", GAP, "");
    size_t column = figures_width(printer);
    column += print_text(text_of(name_of(printer, row->variable).text), printer->variable_width);
    const struct place_label place = variable_place(variable);
    if (place.text[0]) {
        column +=
            (size_t)printf("%*s", (int)(figures_width(printer) + printer->variable_width + GAP - column), "");
        column += print_text(text_of(place.text), printer->place_width);
    }
    if (printer->list->has_paths && printer->detail == TABLE_EXACT && row->path_count > 1) {
        printf("\n%s", style(STYLE_DIM));
        print_paths(printer, row);
        fputs(style(STYLE_PLAIN), stdout);
    } else if (printer->list->has_paths) {
        end_with_path(printer, column, row->paths[0].node, row->path_count - 1);
    } else {
        const struct text routine = text_of(variable->kind == VARIABLE_UNKNOWN ? NULL : variable->routine);
        if (routine.length > 0)
            print_text(routine, go_to_last_column(printer, column, text_columns(routine)));
        putchar('\n');
    }
}

static void print_folded(const struct printer *printer, const struct folded_rows *folded, const char *words) {
    if (folded->count == 0)
        return;
    fputs(style(STYLE_DIM), stdout);
    print_figures(printer, figures_of(printer, folded->total));
    printf("%*s", GAP, "");
    print_text(text_of(words), terminal_columns() - MIN(figures_width(printer), terminal_columns() - 10));
    printf("%s\n", style(STYLE_PLAIN));
}

static void print_table(const struct memory_report *report, const struct variable_list *list,
                        enum block_figure figure, enum table_detail detail) {
    struct printer printer = {report, list, figure, detail};
    printer.last_heading = list->has_paths                               ? "Call path"
                           : report->heap->coverage == COVERS_WHOLE_HEAP ? "Routine"
                                                                         : "";
    if (list->rows.count + list->others.count == 0)
        return;
    fit_columns(&printer);
    printf("\n%s", style(STYLE_BOLD));
    print_figures(&printer, headings_of(&printer));
    printf("  %-*s  %-*s%s%s\n", (int)printer.variable_width, "Variable",
           *printer.last_heading ? (int)printer.place_width + GAP : 0, "Allocated at", printer.last_heading,
           style(STYLE_PLAIN));
    for (size_t i = 0; i < list->rows.count; i++)
        print_row(&printer, &list->rows.items[i]);
    print_folded(&printer, &list->others,
                 label_of("(%s more; --min-percent 0 lists all)", count_of(list->others.count).text).text);
    print_folded(&printer, &list->libraries, libraries_words(list).text);
}

static void list_variables(struct variable_list *list, const struct memory_report *report,
                           enum block_figure figure, size_t usual_count) {
    *list = (struct variable_list){0};
    variable_list_build(list, report->heap, figure, &report->outline, report->options, usual_count);
}

void print_variables_at_peak(const struct memory_report *report, size_t usual_count,
                             enum table_detail detail) {
    const struct long_label words = peak_words(report->heap);
    if (!words.text[0])
        return;
    struct variable_list list;
    list_variables(&list, report, BLOCKS_AT_PEAK, usual_count);
    const bool has_rows = list.rows.count + list.others.count > 0;
    print_paragraph("%s%s", words.text,
                    has_rows                   ? " Live then:"
                    : list.libraries.count > 0 ? " All of it was libraries' own."
                                               : "");
    print_table(report, &list, BLOCKS_AT_PEAK, detail);
    if (!has_rows && report->options->match)
        print_paragraph("Nothing that was live then matches '%s'.", report->options->match);
    variable_list_free(&list);
}

/* Gives whether there was anything to say. */
static bool print_total(const struct memory_report *report, enum block_figure figure,
                        const struct variable_list *list, bool needs_gap) {
    const struct long_label words = total_words(report->heap, figure, list);
    if (!words.text[0])
        return false;
    const bool is_alarm = figure == BLOCKS_LOST && variable_list_own(list).blocks > 0;
    printf("%s%s", needs_gap ? "\n" : "", is_alarm ? style(STYLE_WARNING) : "");
    print_wrapped(text_of(words.text), 0);
    fputs(is_alarm ? style(STYLE_PLAIN) : "", stdout);
    return true;
}

void print_variables_at_end(const struct memory_report *report, size_t usual_count,
                            enum table_detail detail) {
    bool follows_table = false, has_words = false;
    for (enum block_figure figure = BLOCKS_LOST; figure < BLOCK_FIGURES; figure++) {
        struct variable_list list;
        list_variables(&list, report, figure, figure == BLOCKS_HELD ? usual_count / 2 : usual_count);
        if (print_total(report, figure, &list, follows_table)) {
            print_table(report, &list, figure, detail);
            follows_table = list.rows.count + list.others.count > 0;
            has_words = true;
        }
        variable_list_free(&list);
    }
    if (!has_words && report->options->match)
        print_paragraph("Nothing that was left at the end matches '%s'.", report->options->match);
    else if (!has_words)
        print_paragraph("Nothing was left at the end.");
}

void print_totals_at_end(const struct memory_report *report) {
    for (enum block_figure figure = BLOCKS_LOST; figure < BLOCK_FIGURES; figure++) {
        struct variable_list list;
        list_variables(&list, report, figure, 1);
        print_total(report, figure, &list, false);
        variable_list_free(&list);
    }
}

void print_allocating_lines(const struct memory_report *report, size_t usual_count) {
    struct variable_list list;
    list_variables(&list, report, BLOCKS_ALL, usual_count);
    if (!print_total(report, BLOCKS_ALL, &list, false))
        print_paragraph(report->options->match ? "No allocation matches." : "Nothing was allocated.");
    else if (list.rows.count + list.others.count == 0)
        print_paragraph("All of them were libraries' own (%s).", list.library_names);
    else if (list.rows.count == 0 && report->options->min_percent < 0)
        print_paragraph("None of your variables is allocated more than once.");
    else
        print_table(report, &list, BLOCKS_ALL, TABLE_BRIEF);
    variable_list_free(&list);
}

void print_coverage(const struct memory_report *report) {
    const struct long_label words = coverage_words(report->heap);
    if (words.text[0])
        print_wrapped(text_of(words.text), 0);
}

void print_nothing_tracked(const struct run *run) {
    if (run->chosen_threads.count > 0)
        print_paragraph("The chosen threads tracked no allocations.");
    else if (run->process_flags & PROCESS_FROM_TAU)
        print_paragraph("TAU's files hold no allocations, so they say nothing about leaks.");
    else
        print_paragraph("No allocations were tracked, so nothing is known about leaks or variables. Run the "
                        "program with 'phase run --heap'.");
}
