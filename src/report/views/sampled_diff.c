#include "report/views/sampled_diff.h"

#include "report/text/changes.h"

#include <stdio.h>

enum { USUAL_ROWS = 10 };

struct printer {
    const struct sampled_changes *samples;
    const struct view_options *options;
    double run_ns;
    struct legend *legend;
    enum sampled_by by;
};

static bool has_both_sides(const struct sampled_changes *samples) {
    return samples->runs[BEFORE] > 0 && samples->runs[AFTER] > 0;
}

/* Without stacks, a library's time has no line and another name. */
static bool is_comparable(const struct sampled_changes *samples) {
    return has_both_sides(samples) &&
           (samples->runs_with_stacks == 0 ||
            samples->runs_with_stacks == samples->runs[BEFORE] + samples->runs[AFTER]);
}

/* A line comes first, and so wins against the library's routine that has the same time. */
bool print_sampled_cause(const struct sampled_changes *samples, double whole_change_ns) {
    static const double least_part = 0.25;
    const struct sampled_change *cause = NULL;
    double cause_ns = 0;
    for (enum sampled_by by = BY_LINE; by <= BY_ROUTINE && is_comparable(samples); by++) {
        for (size_t i = 0; i < samples->of[by].count; i++) {
            const struct sampled_change *row = &samples->of[by].items[i];
            const struct change time = sampled_change_of(samples, row);
            if ((by == BY_ROUTINE || row->is_in_library) && !change_is_noise(&time) &&
                time.amount * whole_change_ns > cause_ns * whole_change_ns) {
                cause = row;
                cause_ns = time.amount;
            }
        }
    }
    const struct change off_cpu = sampled_change_of(samples, &samples->off_cpu);
    if (has_both_sides(samples) && !samples->has_wall_time && !change_is_noise(&off_cpu) &&
        off_cpu.amount / whole_change_ns >= least_part && fabs(off_cpu.amount) > fabs(cause_ns)) {
        printf("The largest part is %s off CPU: asleep, blocked or waiting for a processor\n",
               signed_duration(off_cpu.amount).text);
        return true;
    }
    if (!cause || cause_ns / whole_change_ns < least_part)
        return false;
    const int used = printf("The largest part is %s of %s time %s ", signed_duration(cause_ns).text,
                            samples->has_wall_time ? "sampled" : "CPU", cause->is_in_library ? "at" : "in");
    print_text(name_text(cause->name), terminal_columns() - (size_t)used);
    putchar('\n');
    return true;
}

/* The tail is the row's index plus 1. */
static void print_source(void *context, uint32_t tail, size_t columns) {
    enum { GAP = 2, LEAST_COLUMNS = 12 };
    const struct printer *printer = context;
    if (columns < GAP + LEAST_COLUMNS)
        return;
    printf("%*s%s", GAP, "", style(STYLE_DIM));
    print_text(name_text(printer->samples->of[BY_LINE].items[tail - 1].text), columns - GAP);
    printf("%s", style(STYLE_PLAIN));
}

static void add_row(struct table *table, const struct printer *printer, uint32_t index) {
    const struct sampled_change *row = &printer->samples->of[printer->by].items[index];
    const struct change time = sampled_change_of(printer->samples, row);
    const struct label cells[] = {time.mean[BEFORE] > 0 ? duration(time.mean[BEFORE]) : label_of("-"),
                                  time.mean[AFTER] > 0 ? duration(time.mean[AFTER]) : label_of("-"),
                                  signed_duration(time.amount), signed_percent(&time), duration(time.range)};
    table_add(table, cells,
              (struct row_name){name_text(row->name), .marks = change_is_noise(&time) ? " (noise)" : "",
                                .style = change_is_noise(&time) ? STYLE_DIM : STYLE_PLAIN,
                                .tail = row->text->length > 0 ? index + 1 : 0, .is_whole = true});
}

/* Changes beyond noise come first. */
static void list_rows(const struct printer *printer, candidate_vec *rows) {
    static const double weight_of_noise = 1e-9;
    for (uint32_t i = 0; i < printer->samples->of[printer->by].count; i++) {
        const struct sampled_change *row = &printer->samples->of[printer->by].items[i];
        const struct change time = sampled_change_of(printer->samples, row);
        if (name_matches(printer->options, row->name->text))
            VEC_PUSH(*rows,
                     {i, i, row->name, fabs(time.amount) * (change_is_noise(&time) ? weight_of_noise : 1),
                      percent_of(fmax(time.mean[BEFORE], time.mean[AFTER]), printer->run_ns)});
    }
}

static void print_table(struct printer printer) {
    static const struct column columns[] = {{"Before"}, {"After"}, {"Change"}, {"%"}, {"Error", NULL, true}};
    struct table table = TABLE(columns, printer.by == BY_LINE ? "Line" : "Routine");
    table.print_tail = print_source;
    table.context = &printer;
    SCOPED_VEC candidate_vec rows = {0};
    list_rows(&printer, &rows);
    const size_t shown = choose_rows(&rows, printer.options, USUAL_ROWS);
    for (size_t i = 0; i < shown; i++)
        add_row(&table, &printer, rows.items[i].item);
    if (shown < rows.count)
        add_folded_row(&table, NULL, rows.count - shown, 0, printer.legend);
    if (rows.count > 0)
        print_heading(printer.samples->has_wall_time ? "Sampled time %s; TAU's is wall time"
                                                     : "Sampled CPU time %s",
                      printer.by == BY_LINE ? "by line" : "in each routine itself");
    table_finish(&table);
}

void print_sampled_changes(const struct sampled_changes *samples, const struct view_options *options,
                           double run_ns, struct legend *legend) {
    if (samples->runs[BEFORE] + samples->runs[AFTER] == 0)
        return;
    if (has_both_sides(samples)) {
        print_table((struct printer){samples, options, run_ns, legend, BY_ROUTINE});
        print_table((struct printer){samples, options, run_ns, legend, BY_LINE});
    }
    putchar('\n');
    print_paragraph(
        "%s", has_both_sides(samples)
                  ? "A change within the error of sampling is noise. Sampled times are summed over threads."
                  : "Only one side was sampled, so routines and lines cannot be compared.");
    if (has_both_sides(samples) && !is_comparable(samples))
        print_paragraph(
            "Some of these runs have no stacks, so their time in libraries stands in other rows.");
}
