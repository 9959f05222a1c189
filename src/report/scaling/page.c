/* The scaling as a page: report/html/page/scaling.html, with the figures in it. */
#include "report/scaling/layouts.h"

#include "report/html/page_text.h"
#include "report/text/json.h"

enum { MOST_REGIONS = 500, MOST_SENTENCES = 200 };

static void put_sentences(struct json *json, const char *key, const sentence_vec *sentences) {
    json_array(json, key);
    for (size_t i = 0; i < MIN(sentences->count, MOST_SENTENCES); i++)
        json_string(json, NULL, sentences->items[i]);
    if (sentences->count > MOST_SENTENCES)
        json_string(json, NULL, label_of("And %zu more.", sentences->count - MOST_SENTENCES).text);
    json_end_array(json);
}

static void put_times(struct json *json, const char *key, const struct scaling *scaling, uint32_t region,
                      uint32_t measure) {
    json_array(json, key);
    for (uint32_t point = 0; point < scaling->points.count; point++) {
        const struct scaled_time time = scaled_time_at(scaling, point, region, measure);
        json_object(json, NULL);
        json_real(json, "time", ran_at(scaling, point, region) ? round(time.ns) : (double)NAN);
        json_real(json, "ideal", round(time.ideal_ns));
        json_real(json, "loss", round(time.loss_ns));
        json_real(json, "speedUp", time.speed_up);
        json_real(json, "efficiency", time.efficiency);
        json_end_object(json);
    }
    json_end_array(json);
}

static void put_size(struct json *json, const struct scaling *scaling, uint32_t index) {
    const struct scaling_point *point = &scaling->points.items[index];
    json_object(json, NULL);
    json_string(json, "name", size_in_words(scaling, index).text);
    json_string(json, "shortName", size_in_short(scaling, index).text);
    json_real(json, "idealSpeedUp", ideal_speed_up(scaling, index));
    json_real(json, "spread", point->runs > 1 ? point->most_ns - point->least_ns : (double)NAN);
    json_array(json, "folders");
    for (size_t i = 0; i < scaling->runs.count; i++)
        if (scaling->runs.items[i].point == index)
            json_text(json, NULL, text_of(scaling->runs.items[i].folder));
    json_end_array(json);
    json_end_object(json);
}

static void put_region(struct json *json, const struct scaling *scaling, uint32_t region) {
    struct legend legend = {0};
    const struct marks marks = scaled_region_marks(scaling, region, &legend);
    const double slowest_ns = uneven_times(scaling, region).slowest_ns;
    json_object(json, NULL);
    json_text(json, "name", name_text(region_name(scaling, region)));
    json_text(json, "marks", text_trim(text_of(marks.text), " "));
    json_real(json, "slowest", slowest_ns > 0 ? slowest_ns : (double)NAN);
    put_times(json, "self", scaling, region, MEASURE_SELF);
    put_times(json, "total", scaling, region, MEASURE_TOTAL);
    json_end_object(json);
}

static void put_regions(struct json *json, const struct scaling_report *report) {
    SCOPED_VEC candidate_vec rows = {0};
    const size_t shown = choose_scaled_regions(report->scaling, report->options, MOST_REGIONS, &rows);
    json_string(json, "measure", leading_measure(report->options) == MEASURE_SELF ? "self" : "total");
    const enum sort_key sort = report->options->sort;
    json_bool(json, "isByLoss", sort == SORT_USUAL || sort == SORT_SELF || sort == SORT_TOTAL);
    json_string(json, "measuresMeaning", MEASURES_MEANING);
    json_string(json, "match", report->options->match);
    json_unsigned(json, "regionsLeftOut", rows.count - shown);
    json_array(json, "regions");
    for (size_t i = 0; i < shown; i++)
        put_region(json, report->scaling, rows.items[i].item);
    json_end_array(json);
}

void put_scaling_page(struct output *output, const struct scaling_report *report) {
    const struct scaling *scaling = report->scaling;
    struct json json = {output, .is_for_page = true};
    put_string(output, (const char *)scaling_before_data);
    json_object(&json, NULL);
    json_bool(&json, "isWeak", scaling->is_weak);
    json_string(&json, "basis", scaling_basis(scaling).text);
    put_sentences(&json, "verdict", &report->words->verdict);
    put_sentences(&json, "warnings", &report->words->warnings);
    put_sentences(&json, "notes", &report->words->notes);
    json_string(&json, "sizeTitle", size_title(scaling));
    json_array(&json, "sizes");
    for (uint32_t point = 0; point < scaling->points.count; point++)
        put_size(&json, scaling, point);
    json_end_array(&json);
    put_times(&json, "run", scaling, WHOLE_PROGRAM, MEASURE_TOTAL);
    put_regions(&json, report);
    json_end_object(&json);
    put_string(output, (const char *)scaling_after_data);
}
