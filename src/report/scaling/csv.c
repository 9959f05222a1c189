/* The scaling as CSV: one row for each region and size. */
#include "report/scaling/layouts.h"

#include "report/export.h"
#include "report/text/csv_cell.h"

enum { RATIO_DIGITS = 6, AMOUNT_DIGITS = 15 };

/* Empty if there is no such figure. */
static void put_real_cell(struct output *output, double value, uint32_t digits) {
    put_char(output, ',');
    if (!isnan(value))
        put_real(output, value == 0 ? 0 : value, digits); /* never "-0" */
}

static void put_time_cells(struct output *output, struct scaled_time time) {
    put_real_cell(output, round(time.ns), AMOUNT_DIGITS);
    put_real_cell(output, round(time.loss_ns), AMOUNT_DIGITS);
    put_real_cell(output, time.speed_up, RATIO_DIGITS);
    put_real_cell(output, time.efficiency, RATIO_DIGITS);
}

static void put_row(struct output *output, const struct scaling *scaling, uint32_t region, uint32_t index) {
    const struct scaling_point *point = &scaling->points.items[index];
    put_format(output, "%u,%u,%u", point->size.ranks, point->size.threads, point->runs);
    put_text_cell(output, name_text(region_name(scaling, region)));
    put_real_cell(output, measured_at(scaling, index, region, MEASURE_CALLS), AMOUNT_DIGITS);
    put_time_cells(output, scaled_time_at(scaling, index, region, MEASURE_TOTAL));
    put_time_cells(output, scaled_time_at(scaling, index, region, MEASURE_SELF));
    put_string(output, scaling->comparison.regions.items[region].is_estimated ? ",true\n" : ",false\n");
}

void put_scaling_csv(struct output *output, const struct scaling_report *report) {
    tell_hints(report->words->warnings.items, report->words->warnings.count);
    tell_hints(report->words->notes.items, report->words->notes.count);
    SCOPED_VEC candidate_vec rows = {0};
    const size_t shown = choose_scaled_regions(report->scaling, report->options, SIZE_MAX, &rows);
    if (rows.count == 0 && report->options->match)
        message("no region matches '%s'", report->options->match);
    put_string(output, "ranks,threads,runs,name,calls,total_ns,total_loss_ns,total_speedup,total_efficiency,"
                       "self_ns,self_loss_ns,self_speedup,self_efficiency,estimated\n");
    for (size_t i = 0; i < shown; i++)
        for (uint32_t point = 0; point < report->scaling->points.count; point++)
            put_row(output, report->scaling, rows.items[i].item, point);
}
