#include "report/text/marks.h"

#include "profile/run/numbering.h"

#include <stdio.h>

static const struct {
    uint32_t flag;
    const char *mark;
    const char *meaning;
} flag_marks[] = {
    {NODE_OPEN, "open", "not stopped; counted up to the end."},
    {NODE_FOLDED, "folded", "includes calls past the depth limit, whose nesting was not kept."},
    {NODE_UNTIMED, "untimed", "includes calls past the node limit, whose time stayed with their callers."},
    {NODE_THROTTLED, "throttled", "later calls were counted, but their time stayed with their callers."},
    {NODE_FROZEN, "throttled",
     "TAU stopped measuring it, so its calls and times are only those until then. The time of later calls "
     "stayed "
     "with their callers."},
    {NODE_ESTIMATED, "estimated",
     "calls are exact, but only some of these tiny ones were timed, so a rare long one may stay with its "
     "caller. PHASE_ESTIMATE=0 times all."},
    {NODE_POOLED, "pooled", "TAU's files cannot tell its children from those of its calls in other places."},
};

void add_mark(struct marks *marks, const char *format, ...) {
    const size_t length = strlen(marks->text);
    const size_t kept = length > 0 ? length - 1 : 0; /* less the closing bracket */
    struct output text = output_to_string(marks->text + kept, sizeof marks->text - kept);
    put_string(&text, kept > 0 ? ", " : " (");
    va_list arguments;
    va_start(arguments, format);
    put_format_list(&text, format, arguments);
    va_end(arguments);
    put_char(&text, ')');
    output_string(&text);
}

void mark_flags(struct marks *marks, uint32_t node_flags, struct legend *legend) {
    if (node_flags & NODE_FROZEN)
        node_flags &= ~(uint32_t)NODE_THROTTLED;
    legend->node_flags |= node_flags;
    for (size_t i = 0; i < COUNT_OF(flag_marks); i++)
        if (node_flags & flag_marks[i].flag)
            add_mark(marks, "%s", flag_marks[i].mark);
}

static struct label digits_of(const struct outline *outline, uint32_t name) {
    const struct text digits =
        numbered_digits(run_text(&outline->run, name), outline->run.regions.by_name.items[name].position);
    return label_of("%.*s", (int)MIN(digits.length, sizeof(struct label)), digits.start);
}

void mark_series(struct marks *marks, const struct outline *outline, uint32_t node, struct legend *legend) {
    const struct outline_node *series = &outline->nodes.items[node];
    if (series->members == 0)
        return;
    const struct region *names = outline->run.regions.by_name.items;
    const bool has_gaps = names[series->highest].number - names[series->lowest].number + 1 != series->members;
    add_mark(marks, "%s%s%s..%s", has_gaps ? count_of(series->members).text : "", has_gaps ? " in " : "",
             digits_of(outline, series->lowest).text, digits_of(outline, series->highest).text);
    legend->has_series = true;
}

void mark_shared(struct marks *marks, const struct outline *outline, uint32_t node, struct legend *legend) {
    if (!outline->nodes.items[node].is_shared)
        return;
    add_mark(marks, "shared");
    legend->has_shared_series = true;
}

struct marks flat_row_marks(const struct outline *outline, const struct flat_row *row,
                            struct legend *legend) {
    struct marks marks = {""};
    legend->has_series |= outline->nodes.items[row->node].members > 0;
    if (row->recursive_calls > 0)
        add_mark(&marks, "recursive");
    mark_flags(&marks, row->flags & ~(uint32_t)NODE_POOLED, legend);
    return marks;
}

void add_folded_row(struct table *table, const struct label *cells, size_t count, uint32_t indent,
                    struct legend *legend) {
    const struct label words = label_of("(%s more)", count_of(count).text);
    table_add(table, cells, (struct row_name){.marks = words.text, .indent = indent, .style = STYLE_DIM});
    legend->has_folded_rows = true;
}

void print_legend(const struct legend *legend) {
    uint32_t explained = 0;
    for (size_t i = 0; i < COUNT_OF(flag_marks); i++)
        explained |= legend->node_flags & flag_marks[i].flag;
    if (!explained && !legend->has_series && !legend->has_shared_series && !legend->has_steps &&
        !legend->has_folded_rows)
        return;
    printf("\n%s", style(STYLE_DIM));
    if (legend->has_series)
        print_paragraph("A name with # stands for a series; --view series shows its trend and outliers.");
    if (legend->has_shared_series)
        print_paragraph("shared: threads divided the members, so their sum is scaled to fit the parent's.");
    if (legend->has_steps)
        print_paragraph("step by step: the slowest rank of each step is set against the mean of that step.");
    for (size_t i = 0; i < COUNT_OF(flag_marks); i++)
        if (explained & flag_marks[i].flag)
            print_paragraph("%s: %s", flag_marks[i].mark, flag_marks[i].meaning);
    if (legend->has_folded_rows)
        print_paragraph("Some rows are folded; --match finds one, and --min-percent 0 shows all.");
    fputs(style(STYLE_PLAIN), stdout);
}

void print_nothing_found(const struct view_options *options, const char *otherwise) {
    putchar('\n');
    if (options->match)
        print_paragraph("Nothing in this view matches '%s'.", options->match);
    else
        print_paragraph("%s", otherwise);
}
