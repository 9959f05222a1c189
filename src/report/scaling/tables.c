/* The scaling in the terminal: the verdict, a table of sizes, and a table of regions. */
#include "report/scaling/layouts.h"

#include <stdio.h>

enum { USUAL_ROWS = 15 };

static struct label loss_label(double ns) {
    return fabs(ns) < 0.5 ? label_of("0") : duration(ns);
}

static struct label speed_up_label(double speed_up) {
    return isnan(speed_up) ? label_of("-") : label_of("%.*f", speed_up < 99.995 ? 2 : 0, speed_up);
}

static struct label efficiency_label(double efficiency) {
    return isnan(efficiency) ? label_of("-")
           : efficiency < 10 ? percentage(100 * efficiency)
                             : label_of(">999%%");
}

static void print_sentences(const sentence_vec *sentences, enum style look) {
    for (size_t i = 0; i < sentences->count; i++) {
        fputs(style(look), stdout);
        print_wrapped(text_of(sentences->items[i]), 0);
        fputs(style(STYLE_PLAIN), stdout);
    }
}

static struct text folders_at(const struct scaling *scaling, uint32_t point, struct arena *storage) {
    char buffer[1024];
    struct output list = output_to_string(buffer, sizeof buffer);
    for (size_t i = 0; i < scaling->runs.count; i++)
        if (scaling->runs.items[i].point == point)
            put_format(&list, "%s%s", list.length > 0 ? " " : "", scaling->runs.items[i].folder);
    const struct text text = text_of(output_string(&list));
    return name_text(name_new(storage, text.start, text.length, 0));
}

static void print_sizes(const struct scaling *scaling) {
    static const struct column columns[] = {{"Ranks"},    {"Threads"}, {"Time"},       {"Spread"},
                                            {"Speed-up"}, {"Ideal"},   {"Efficiency"}, {"Loss"}};
    struct table table = TABLE(columns, "Run");
    struct arena storage = {0};
    for (uint32_t i = 0; i < scaling->points.count; i++) {
        const struct scaling_point *point = &scaling->points.items[i];
        const struct scaled_time whole = whole_run_at(scaling, i);
        const struct label cells[] = {
            count_of(point->size.ranks),
            count_of(point->size.threads),
            duration(whole.ns),
            point->runs > 1 ? duration(point->most_ns - point->least_ns) : (struct label){""},
            speed_up_label(whole.speed_up),
            speed_up_label(ideal_speed_up(scaling, i)),
            efficiency_label(whole.efficiency),
            loss_label(whole.loss_ns),
        };
        table_add(&table, cells, (struct row_name){folders_at(scaling, i, &storage)});
    }
    table_finish(&table);
    arena_free(&storage);
}

enum {
    LOSS,
    SHARE,
    BASE_TIME,
    LAST_TIME,
    SPEED_UP,
    EFFICIENCY,
    SLOWEST,
    OTHER_LOSS,
    OTHER_EFFICIENCY,
    CALLS,
    COLUMN_COUNT
};

struct printer {
    const struct scaling *scaling;
    uint32_t measure; /* of the main columns */
    struct table table;
    struct legend legend;
};

static struct label time_label(const struct printer *printer, uint32_t point, uint32_t region) {
    return ran_at(printer->scaling, point, region)
               ? duration(measured_at(printer->scaling, point, region, printer->measure))
               : label_of("-");
}

static void fill_loss(struct label *cells, const struct scaling *scaling, double loss_ns) {
    const double percent = percent_of(loss_ns, whole_run_at(scaling, last_point(scaling)).ns);
    cells[LOSS] = loss_label(loss_ns);
    cells[SHARE] = percentage(fabs(percent) < 0.05 ? 0 : percent);
}

static void add_region(struct printer *printer, uint32_t region) {
    const struct scaling *scaling = printer->scaling;
    const uint32_t last = last_point(scaling);
    const bool is_of_self = printer->measure == MEASURE_SELF;
    const struct scaled_time time = scaled_time_at(scaling, last, region, printer->measure),
                             other = scaled_time_at(scaling, last, region,
                                                    is_of_self ? MEASURE_TOTAL : MEASURE_SELF);
    struct label cells[COLUMN_COUNT] = {
        [BASE_TIME] = time_label(printer, BASE_POINT, region),
        [LAST_TIME] = time_label(printer, last, region),
        [SPEED_UP] = speed_up_label(time.speed_up),
        [EFFICIENCY] = efficiency_label(time.efficiency),
        [OTHER_LOSS] = loss_label(other.loss_ns),
        [OTHER_EFFICIENCY] = efficiency_label(other.efficiency),
    };
    fill_loss(cells, scaling, time.loss_ns);
    if (is_of_self && uneven_times(scaling, region).slowest_ns > 0)
        cells[SLOWEST] = duration(uneven_times(scaling, region).slowest_ns);
    if (has_other_calls_than_base(scaling, last, region))
        cells[CALLS] =
            label_of("%s -> %s", count_of((uint64_t)ceil(calls_a_rank(scaling, BASE_POINT, region))).text,
                     count_of((uint64_t)ceil(calls_a_rank(scaling, last, region))).text);
    const struct marks marks = scaled_region_marks(scaling, region, &printer->legend);
    table_add(&printer->table, cells,
              (struct row_name){name_text(region_name(scaling, region)), .marks = marks.text});
}

/* Totals overlap, so only self losses are added up. */
static void add_rest(struct printer *printer, const struct candidate *rest, size_t count) {
    struct label cells[COLUMN_COUNT] = {0};
    double loss_ns = 0;
    for (size_t i = 0; i < count; i++)
        loss_ns += scaled_time_at(printer->scaling, last_point(printer->scaling), rest[i].item, MEASURE_SELF)
                       .loss_ns;
    if (printer->measure == MEASURE_SELF)
        fill_loss(cells, printer->scaling, loss_ns);
    add_folded_row(&printer->table, cells, count, 0, &printer->legend);
}

static void print_regions(const struct scaling *scaling, const struct view_options *options) {
    struct printer printer = {scaling, leading_measure(options)};
    const bool is_of_self = printer.measure == MEASURE_SELF;
    const char *const kind = is_of_self ? "Self" : "Total", *const other = is_of_self ? "Total" : "Self";
    const struct label base = label_of("on %s", size_in_short(scaling, BASE_POINT).text),
                       last = label_of("on %s", size_in_short(scaling, last_point(scaling)).text);
    const struct column columns[COLUMN_COUNT] = {
        [LOSS] = {"loss", kind},
        [SHARE] = {"run", "% of"},
        [BASE_TIME] = {base.text, kind},
        [LAST_TIME] = {last.text, kind},
        [SPEED_UP] = {"speed-up", kind},
        [EFFICIENCY] = {"effic.", kind},
        [SLOWEST] = {"rank", "Slowest", .is_optional = true},
        [OTHER_LOSS] = {"loss", other, .is_optional = true},
        [OTHER_EFFICIENCY] = {"effic.", other, .is_optional = true},
        [CALLS] = {"a rank", "Calls", .is_optional = true},
    };
    printer.table = TABLE(columns, "Region");
    SCOPED_VEC candidate_vec rows = {0};
    const size_t shown = choose_scaled_regions(scaling, options, USUAL_ROWS, &rows);
    for (size_t i = 0; i < shown; i++)
        add_region(&printer, rows.items[i].item);
    if (shown < rows.count)
        add_rest(&printer, rows.items + shown, rows.count - shown);
    print_heading("Regions on %s", size_in_words(scaling, last_point(scaling)).text);
    print_paragraph(MEASURES_MEANING);
    if (rows.count == 0)
        print_nothing_found(options, "");
    table_finish(&printer.table);
    print_legend(&printer.legend);
}

void print_scaling(const struct scaling_report *report) {
    print_sentences(&report->words->verdict, STYLE_BOLD);
    if (report->words->warnings.count > 0)
        putchar('\n');
    print_sentences(&report->words->warnings, STYLE_WARNING);
    putchar('\n');
    print_paragraph("%s", scaling_basis(report->scaling).text);
    print_sizes(report->scaling);
    print_regions(report->scaling, report->options);
    if (report->words->notes.count > 0)
        print_heading("Notes");
    print_sentences(&report->words->notes, STYLE_PLAIN);
}
