#include "report/views/memory/diff.h"

#include "report/text/changes.h"
#include "report/text/marks.h"

#include <stdio.h>

enum { USUAL_ROWS = 10, REGRESSIONS_NAMED = 10 };

static struct change change_of(const struct comparison *rows, size_t row) {
    return change_in(rows, row, MEASURE_TOTAL);
}

static double share_of_peak(const struct peak_changes *changes, const struct change *change) {
    const struct change peak = change_of(&changes->whole, HEAP_PEAK);
    return percent_of(fmax(change->mean[BEFORE], change->mean[AFTER]),
                      fmax(peak.mean[BEFORE], peak.mean[AFTER]));
}

static struct label size_or_dash(double bytes) {
    return bytes > 0 ? byte_size(whole_bytes(bytes)) : label_of("-");
}

static struct label signed_size(double bytes) {
    return fabs(bytes) < 0.5
               ? label_of("0")
               : label_of("%c%s", bytes > 0 ? '+' : '-', byte_size(whole_bytes(fabs(bytes))).text);
}

static void print_table(const struct peak_changes *changes, const struct comparison *rows,
                        const char *heading, const struct view_options *options, struct legend *legend) {
    static const struct column columns[] = {{"Before"}, {"After"}, {"Change"}, {"%"}, {"Spread"}};
    struct table table = TABLE(columns, heading);
    SCOPED_VEC candidate_vec list = {0};
    for (uint32_t i = 0; i < rows->regions.count; i++) {
        const struct change change = change_of(rows, i);
        if (change.amount != 0 || options->match || wants_every_row(options))
            VEC_PUSH(list, {i, i, rows->regions.items[i].name, fabs(change.amount),
                            share_of_peak(changes, &change)});
    }
    const size_t shown = choose_rows(&list, options, USUAL_ROWS);
    for (size_t i = 0; i < shown; i++) {
        const struct change change = change_of(rows, list.items[i].item);
        const bool is_noise = change_is_noise(&change);
        const struct label cells[] = {size_or_dash(change.mean[BEFORE]), size_or_dash(change.mean[AFTER]),
                                      signed_size(change.amount), signed_percent(&change),
                                      rows->runs.count > SIDES ? byte_size(whole_bytes(change.range))
                                                               : (struct label){""}};
        table_add(&table, cells,
                  (struct row_name){name_text(list.items[i].name), .marks = is_noise ? " (noise)" : "",
                                    .style = is_noise ? STYLE_DIM : STYLE_PLAIN});
    }
    if (shown < list.count)
        add_folded_row(&table, NULL, list.count - shown, 0, legend);
    table_finish(&table);
}

static void print_verdict(const struct peak_changes *changes) {
    const struct change peak = change_of(&changes->whole, HEAP_PEAK),
                        lost = change_of(&changes->whole, HEAP_LOST),
                        allocations = change_of(&changes->whole, HEAP_ALLOCATIONS);
    print_heading("Peak of the heap%s: %s -> %s (%s, %s)",
                  peak.amount == 0         ? " unchanged"
                  : change_is_noise(&peak) ? " within noise"
                  : peak.amount > 0        ? " higher"
                                           : " lower",
                  byte_size(whole_bytes(peak.mean[BEFORE])).text,
                  byte_size(whole_bytes(peak.mean[AFTER])).text, signed_size(peak.amount).text,
                  signed_percent(&peak).text);
    printf("Allocations: %s -> %s.", count_of(whole_bytes(allocations.mean[BEFORE])).text,
           count_of(whole_bytes(allocations.mean[AFTER])).text);
    if (!changes->has_unscanned)
        printf(" Lost: %s -> %s.", byte_size(whole_bytes(lost.mean[BEFORE])).text,
               byte_size(whole_bytes(lost.mean[AFTER])).text);
    putchar('\n');
    for (size_t i = 0; i < changes->whole.runs.count; i++) {
        if (changes->whole.runs.items[i].ranks > 1) {
            print_paragraph("Peaks are those of the highest rank; the other figures are summed over ranks.");
            break;
        }
    }
}

void print_peak_changes(const struct peak_changes *changes, const struct view_options *options) {
    if (changes->whole.runs.count == 0)
        return;
    if (!can_compare_peaks(changes)) {
        putchar('\n');
        print_paragraph("Only some of these runs were made with --heap, so their heaps cannot be compared.");
        return;
    }
    struct legend legend = {0};
    print_verdict(changes);
    print_table(changes, &changes->variables, "Variable, live at the peak", options, &legend);
    print_table(changes, &changes->phases, "Peak in region", options, &legend);
    print_legend(&legend);
}

bool has_peaks_to_judge(const struct peak_changes *changes, const struct view_options *options) {
    return can_compare_peaks(changes) &&
           (!options->match || changes->variables.regions.count + changes->phases.regions.count > 0);
}

struct judge {
    const struct peak_changes *changes;
    double limit_percent;
    double least_share;
    VEC(struct change) rises;
    candidate_vec list;
};

/* What libraries keep differs by a few bytes from run to run, as with the name of a file. */
static void judge_rows(struct judge *judge, const struct comparison *rows, size_t count, bool counts_new) {
    enum { LEAST_RISE = KIB };
    for (size_t i = 0; i < count; i++) {
        const struct change change = change_of(rows, i);
        const bool is_above = change.mean[BEFORE] > 0
                                  ? percent_of(change.amount, change.mean[BEFORE]) > judge->limit_percent
                                  : counts_new;
        if (!is_above || change.amount < LEAST_RISE || change_is_noise(&change) ||
            share_of_peak(judge->changes, &change) < judge->least_share)
            continue;
        const uint32_t item = (uint32_t)judge->rises.count;
        VEC_PUSH(judge->rises, change);
        VEC_PUSH(judge->list, {item, item, rows->regions.items[i].name, change.amount});
    }
}

size_t print_peak_regressions(const struct peak_changes *changes, const struct view_options *options,
                              double limit_percent) {
    struct judge judge = {changes, limit_percent,
                          options->min_percent >= 0 ? options->min_percent
                          : options->match          ? 0
                                                    : 1};
    if (options->match)
        judge_rows(&judge, &changes->variables, changes->variables.regions.count, true);
    else
        judge_rows(&judge, &changes->whole, HEAP_PEAK + 1, true);
    judge_rows(&judge, &changes->phases, changes->phases.regions.count, false);
    const size_t count = judge.list.count,
                 shown = choose_rows(&judge.list, &USUAL_VIEW_OPTIONS, REGRESSIONS_NAMED);
    if (count > 0)
        print_heading("Failed: %s of the heap higher by more than %g%%", plural(count, "peak").text,
                      limit_percent);
    else
        print_heading("Passed: no %speak of the heap is higher by more than %g%%",
                      options->match ? "matching " : "", limit_percent);
    for (size_t i = 0; i < shown; i++) {
        const struct change *rise = &judge.rises.items[judge.list.items[i].item];
        const int used = printf("%10s %9s  ", signed_size(rise->amount).text, signed_percent(rise).text);
        print_text(name_text(judge.list.items[i].name), terminal_columns() - (size_t)used);
        putchar('\n');
    }
    if (shown < count)
        printf("%22s(%s more)\n", "", count_of(count - shown).text);
    VEC_FREE(judge.rises);
    VEC_FREE(judge.list);
    return count;
}
