#include "report/views/samples.h"

#include "base/clock.h"
#include "report/text/terminal.h"
#include "report/text/units.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    ROUTINES_SHOWN = 30,
    SHOWN_BRIEFLY = 5,
    NAMED_BEHIND = 3,
    HINTS_SHOWN = 6,
    LEAST_PERCENT_OFF_CPU = 10,
    TAB_COLUMNS = 8
};
enum { FIGURE_COLUMNS = SHARE_COLUMNS + 20, LEAST_NAME_COLUMNS = 7 };

bool tell_if_not_sampled(const struct run *run) {
    if (run->code.samplings.count > 0)
        return false;
    puts(run->process_flags & PROCESS_RAN_UNDER_TAU
             ? "\nThis run was not sampled. Under TAU, use 'tau_exec -ebs', or set TAU_SAMPLING=1."
             : "\nThis run was not sampled. Use 'phase run --sample PROGRAM', or set PHASE_SAMPLE=1.");
    return true;
}

void print_sampling_summary(const struct sampled *sampled) {
    const struct run *run = sampled->run;
    char sentence[400];
    if (sampled->count == 0 && run->process_flags & PROCESS_RAN_UNDER_TAU) {
        snprintf(sentence, sizeof sentence, "No samples: TAU's sampling was on, but these files have none.");
    } else if (sampled->count == 0) {
        snprintf(sentence, sizeof sentence,
                 "No samples: the program used only %s of CPU time, or blocked the sampling signal.",
                 duration((double)sampled->unsampled_ns).text);
    } else {
        const uint64_t period_ns = run->code.samplings.count > 0 ? run->code.samplings.items[0].period_ns : 0;
        const double delivered = (double)sampled->count * NS_PER_SECOND / (double)MAX(sampled->cpu_ns, 1);
        snprintf(sentence, sizeof sentence, "%s from %s stand for %s of %s%s: %.0f Hz delivered%s.",
                 plural(sampled->count, "sample").text, plural(sampled->threads, "thread").text,
                 duration((double)sampled->cpu_ns).text, run_sampled_time(run),
                 run->ranks > 1 ? ", summed over ranks" : "", delivered,
                 period_ns > 0 ? label_of(", %.0f Hz asked for", NS_PER_SECOND / (double)period_ns).text
                               : "");
    }
    putchar('\n');
    print_wrapped(text_of(sentence), 0);
    const double off_ns = sampled_off_cpu_ns(sampled, NULL, 0);
    if (percent_of(off_ns, (double)sampled->run->thread_ns) >= LEAST_PERCENT_OFF_CPU)
        print_paragraph(
            "Another %s was spent off CPU (asleep, blocked or waiting for a processor), and is in no share.",
            duration(off_ns).text);
}

static double share_of(const struct sampled *sampled, uint128 cpu_ns) {
    return percent_of((double)cpu_ns, (double)sampled->cpu_ns);
}

void print_sampled_share(struct sampled *sampled, const struct sampled_row *row) {
    sampled->has_marks |= row->count < ENOUGH_SAMPLES;
    printf("%5.1f%%%c", share_of(sampled, row->cpu_ns), row->count < ENOUGH_SAMPLES ? '~' : ' ');
}

void print_source_line(struct text line, size_t columns) {
    for (size_t used = 0; line.length > 0 && used < columns;) {
        const bool has_tab = memchr(line.start, '\t', line.length) != NULL;
        used += print_text(text_split(&line, "\t"), columns - used);
        if (has_tab && used < columns)
            used += (size_t)printf("%*s", (int)MIN(TAB_COLUMNS - used % TAB_COLUMNS, columns - used), "");
    }
}

static void print_cell(const char *text, size_t columns) {
    const size_t used = print_text(text_of(text), columns);
    printf("%*s", (int)(columns - MIN(used, columns)) + 2, "");
}

struct line_columns {
    size_t position;
    size_t routine;
    size_t source;
};

/* "file:line" is never cut, since people search for it and editors open it. */
static struct line_columns fit_columns(const struct sampled_row *rows, size_t count) {
    struct line_columns columns = {LEAST_NAME_COLUMNS, LEAST_NAME_COLUMNS, 0};
    for (size_t i = 0; i < count; i++) {
        columns.position = MAX(columns.position, strlen(sampled_position(&rows[i]).text));
        columns.routine = MAX(columns.routine, text_of(rows[i].label).length);
    }
    if (!isatty(STDOUT_FILENO) && !getenv("COLUMNS")) { /* one whole line for each row, for grep */
        columns.routine = MIN(columns.routine, terminal_columns());
        columns.source = SIZE_MAX;
        return columns;
    }
    const size_t room =
        terminal_columns() - MIN(FIGURE_COLUMNS + columns.position + 4, terminal_columns() - 30);
    const bool has_own_line = columns.routine + 40 > room;
    columns.routine = MIN(columns.routine, room);
    columns.source = has_own_line ? 0 : room - columns.routine;
    return columns;
}

/* Source text that finds no room beside the routine goes below it. */
static void print_line(struct sampled *sampled, const struct sampled_row *row, struct line_columns columns) {
    const struct text source =
        row->file ? text_trim(source_text_line(sampled_source(sampled, row), row->line), " \t") : text_of("");
    const char *routine = row->label ? row->label : "?";
    print_cell(sampled_position(row).text, columns.position);
    if (source.length > 0 && columns.source > 0) {
        print_cell(routine, columns.routine);
        print_source_line(source, columns.source);
        return;
    }
    print_text(text_of(routine), columns.routine);
    if (source.length == 0)
        return;
    printf("\n%*s%s", FIGURE_COLUMNS + 2, "", style(STYLE_DIM));
    print_source_line(source, terminal_columns() - FIGURE_COLUMNS - 2);
    printf("%s", style(STYLE_PLAIN));
}

static void print_figures(struct sampled *sampled, const struct sampled_row *row) {
    print_sampled_share(sampled, row);
    printf("%9s %8s  ", duration((double)row->cpu_ns).text, count_of(row->count).text);
}

void keep_matching_rows(sampled_rows *rows, const struct view_options *options) {
    size_t kept = 0;
    for (size_t i = 0; i < rows->count; i++) {
        const struct sampled_row *row = &rows->items[i];
        if (name_matches(options, sampled_name(row).text) || name_matches(options, sampled_label(row).text) ||
            (row->file && (name_matches(options, basename(row->file)) ||
                           name_matches(options, sampled_position(row).text))))
            rows->items[kept++] = *row;
    }
    rows->count = kept;
}

static int by_name(const void *a, const void *b) {
    const struct sampled_row *ours = a, *theirs = b;
    return strverscmp((ours->file ? sampled_position : sampled_label)(ours).text,
                      (theirs->file ? sampled_position : sampled_label)(theirs).text);
}

void print_sampled_table(struct sampled *sampled, enum sampled_by by, sampled_rows *rows,
                         const struct view_options *options, size_t usual_count) {
    size_t shown = options->min_percent >= 0 ? rows->count : MIN(rows->count, usual_count);
    while (shown > 0 && share_of(sampled, rows->items[shown - 1].cpu_ns) < options->min_percent)
        shown--;
    if (options->sort == SORT_NAME && shown > 0)
        qsort(rows->items, shown, sizeof *rows->items, by_name);
    const struct line_columns columns = fit_columns(rows->items, shown);
    printf("%6s %9s %8s  ", "Share", run_sampled_time_title(sampled->run), "Samples");
    if (by == BY_LINE)
        printf("%-*s  %-*s%s\n", (int)columns.position, "Line", columns.source ? (int)columns.routine : 0,
               "Routine", columns.source ? "  Source" : "");
    else
        puts(by == BY_ROUTINE ? "Routine" : "Program or library");
    struct sampled_row rest = {0};
    for (size_t i = 0; i < rows->count; i++) {
        const struct sampled_row *row = &rows->items[i];
        if (i >= shown) {
            rest.count += row->count;
            rest.cpu_ns += row->cpu_ns;
            continue;
        }
        print_figures(sampled, row);
        if (by == BY_LINE)
            print_line(sampled, row, columns);
        else
            print_text(text_of(sampled_label(row).text), terminal_columns() - FIGURE_COLUMNS);
        putchar('\n');
    }
    if (shown < rows->count) {
        print_figures(sampled, &rest);
        printf("(%s more)\n", count_of(rows->count - shown).text);
    }
}

/* The end of each thread always falls after its last sample, so a little is normal. */
static void print_unsampled(const struct sampled *sampled) {
    enum { LEAST_PERCENT = 2, LEAST_SAMPLES = 5 };
    if (sampled->count == 0 || share_of(sampled, sampled->unsampled_ns) < LEAST_PERCENT ||
        sampled->unsampled_ns / LEAST_SAMPLES < sampled->cpu_ns / sampled->count)
        return;
    char sentence[300];
    snprintf(sentence, sizeof sentence,
             "Another %s of CPU time was not sampled (over all threads) and is not in the shares: threads "
             "that block signals or "
             "live for a few milliseconds only, and any samples that the notes list as dropped.",
             duration((double)sampled->unsampled_ns).text);
    print_wrapped(text_of(sentence), 0);
}

void print_sampled_legend(const struct sampled *sampled) {
    if (sampled->has_marks)
        printf("~ marks a rough share, from fewer than %d samples. A longer run gives more.\n",
               ENOUGH_SAMPLES);
    print_unsampled(sampled);
    for (size_t i = 0; i < MIN(sampled->hints.count, HINTS_SHOWN); i++) {
        print_text(text_of(sampled->hints.items[i]), SIZE_MAX);
        putchar('\n');
    }
    if (sampled->hints.count > HINTS_SHOWN)
        printf("And %s like these.\n", plural(sampled->hints.count - HINTS_SHOWN, "more hint").text);
}

static void print_section(struct sampled *sampled, const char *heading, enum sampled_by by,
                          const struct view_options *options, size_t usual_count) {
    SCOPED_VEC sampled_rows rows = {0};
    sampled_rank(sampled, by, &rows);
    keep_matching_rows(&rows, options);
    if (rows.count > 1 || (rows.count == 1 && (by != BY_LIBRARY || rows.items[0].is_in_library))) {
        print_heading("%s", heading);
        print_sampled_table(sampled, by, &rows, options, usual_count);
    }
}

void print_sampled_routines(const struct run *run, const struct view_options *options) {
    if (run->code.samplings.count == 0)
        return;
    struct sampled sampled;
    sampled_load(&sampled, run);
    print_section(&sampled, "Sampled time by routine", BY_ROUTINE, options, ROUTINES_SHOWN);
    print_section(&sampled, "Sampled time by library", BY_LIBRARY, options, ROUTINES_SHOWN);
    print_sampling_summary(&sampled);
    print_sampled_legend(&sampled);
    sampled_free(&sampled);
}

void print_sampled_briefly(struct sampled *sampled, const struct view_options *options) {
    if (sampled->run->code.samplings.count == 0)
        return;
    print_section(sampled, "Hot routines (all of them: --view flat)", BY_ROUTINE, options, SHOWN_BRIEFLY);
    print_section(sampled, "Hot lines (all of them, and by phase: --view lines)", BY_LINE, options,
                  SHOWN_BRIEFLY);
    print_sampling_summary(sampled);
    print_sampled_legend(sampled);
}

/* A routine's timer needs no word that its time is that routine's. */
static bool is_own_routine(const struct run *run, uint32_t node, const struct sampled_row *row) {
    const struct code_parts *code = region_code(&run->regions, run->nodes.items[node].name);
    return row->routine && code && text_is_any_case(code->title, row->routine);
}

/* Drops the module and outer routines if that makes it fit. */
static const char *shortened(const char *label, size_t columns) {
    for (const char *part; strlen(label) > columns && (part = strstr(label, "::"));)
        label = part + strlen("::");
    return label;
}

/* In its place by time. Threads without regions add CPU time, and so the row is scaled to keep its share of
 * the nodes' own time. Gives the time of all rows. */
static uint128 add_off_cpu_row(const struct sampled *sampled, const uint32_t *nodes, size_t node_count,
                               sampled_rows *rows) {
    static const char words[] = "off CPU";
    uint128 cpu_ns = 0;
    for (size_t i = 0; i < rows->count; i++)
        cpu_ns += rows->items[i].cpu_ns;
    const double off_ns = sampled_off_cpu_ns(sampled, nodes, node_count);
    double on_ns = -off_ns;
    for (size_t i = 0; i < node_count; i++)
        on_ns += (double)sampled->run->nodes.items[nodes[i]].time.self;
    const struct sampled_row off = {words, words, words, .count = ENOUGH_SAMPLES,
                                    .cpu_ns = (uint128)(off_ns * fmax((double)cpu_ns / fmax(on_ns, 1), 1))};
    size_t at = rows->count;
    if (off.cpu_ns > 0) {
        for (VEC_PUSH(*rows, off); at > 0 && rows->items[at - 1].cpu_ns < off.cpu_ns; at--)
            rows->items[at] = rows->items[at - 1];
        rows->items[at] = off;
    }
    return cpu_ns + off.cpu_ns;
}

void print_sampled_behind(const struct sampled *sampled, const uint32_t *nodes, size_t node_count,
                          size_t columns) {
    enum { LEAST_PERCENT = 5, FIGURE = sizeof ", " + sizeof "~100%" - 1, LEAST_CUT_COLUMNS = 16 };
    SCOPED_VEC sampled_rows rows = {0};
    sampled_rank_nodes(sampled, BY_ROUTINE, nodes, node_count, &rows);
    const uint128 cpu_ns = add_off_cpu_row(sampled, nodes, node_count, &rows);
    for (size_t i = 0, named = 0; i < rows.count && named < NAMED_BEHIND && columns > FIGURE; i++) {
        if (is_own_routine(sampled->run, nodes[0], &rows.items[i]))
            continue;
        const struct place_label label = sampled_label(&rows.items[i]);
        const double share = percent_of((double)rows.items[i].cpu_ns, (double)cpu_ns);
        columns -= FIGURE;
        const char *words = shortened(label.text, columns);
        if ((i > 0 && share < LEAST_PERCENT) ||
            (strlen(words) > columns && (named > 0 || columns < LEAST_CUT_COLUMNS)))
            break;
        fputs(named++ == 0 ? ": " : ", ", stdout);
        columns -= print_text(text_of(words), columns);
        printf(" %s%.0f%%", rows.items[i].count < ENOUGH_SAMPLES ? "~" : "", share);
    }
}
