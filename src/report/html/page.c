/* The HTML report: the page from page/, with the run's data in it. */
#include "report/html/page.h"

#include "analysis/code/places.h"
#include "analysis/events.h"
#include "base/clock.h"
#include "report/export.h"
#include "report/html/page_text.h"
#include "report/text/summary.h"

enum { MOST_VIOLATIONS = 100, MOST_EVENTS = 500, MOST_METADATA = 200, WORDS_SIZE = 1024 };

/* A heat map that has many rows opens one only for a region with this share of its rank's time. */
enum { LARGE_PART = 200 };

static void see_time(void *context, uint32_t rank, uint32_t thread, uint32_t name, uint64_t ns) {
    struct page *page = context;
    const bool is_large = ns >= page->rank_ns / LARGE_PART;
    heat_map_add(&page->over_ranks, (struct worker){rank}, name, ns, is_large);
    heat_map_add(&page->over_threads, (struct worker){rank, thread}, name, ns, is_large);
}

static void see_rank(const struct export_job *job, const struct run *run, const struct merged_rank *rank) {
    struct page *page = job->state;
    if (run->ranks == 1) {
        page->spread = (struct spread){.depth = job->options->depth, .see = see_time, .context = page};
        page->started_ns = rank->profile->process.started_ns;
    }
    page->rank_ns = rank->profile->nodes.items[0].total_ns;
    spread_add_rank(&page->spread, run, rank);
}

static void put_facts(struct page *page, const char *filters) {
    static const char *const sort_words[] = {[SORT_TOTAL] = "total",
                                             [SORT_SELF] = "self",
                                             [SORT_CALLS] = "calls",
                                             [SORT_NAME] = "name",
                                             [SORT_FIRST] = "first"};
    const struct run *run = page->run;
    struct json *json = &page->json;
    json_text(json, "command", run_metadata(run, "Command Line"));
    json_text(json, "host", run_metadata(run, "Hostname"));
    json_unsigned(json, "startedSeconds", page->started_ns / NS_PER_SECOND);
    json_string(json, "filters", filters);
    json_string(json, "sort", sort_words[page->options->sort]);
    json_string(json, "ending", ending_of(run).text);
    json_unsigned(json, "ranks", run->ranks);
    json_unsigned(json, "threads", run->threads);
    json_bool(json, "hasCallers", !(run->process_flags & PROCESS_NO_CALLERS));
    json_bool(json, "overlaps", run->process_flags & PROCESS_OVERLAPS);
    page_time(page, "threadTime", run->thread_ns);
    page_time(page, "overhead", run->overhead_ns);
    json_notes(json, run);
    json_array(json, "metrics");
    for (size_t i = 0; i < run->metrics.count; i++) {
        json_object(json, NULL);
        json_text(json, "title", run_text(run, run->metrics.items[i].declared.title));
        json_unsigned(json, "unit", run->metrics.items[i].declared.unit);
        json_end_object(json);
    }
    json_end_array(json);
    json_array(json, "metadata");
    for (size_t i = 0; i < MIN(run->metadata.count, MOST_METADATA); i++) {
        json_object(json, NULL);
        json_text(json, "name", run_text(run, run->metadata.items[i].name));
        json_text(json, "value", run_text(run, run->metadata.items[i].value));
        json_end_object(json);
    }
    json_end_array(json);
}

static void put_violation(struct page *page, const struct places *places, const struct violation *violation) {
    const struct violation_words words =
        violation_words_in(violation, TREE_SHAPE(*page->run), page->run->names.items);
    char buffer[WORDS_SIZE];
    struct output text = output_to_string(buffer, sizeof buffer);
    violation_describe(&text, violation, &words);
    const struct place place =
        violation->kind == VIOLATION_NEVER_STOPPED ? violation->start : violation->stop;
    json_object(&page->json, NULL);
    json_string(&page->json, "text", output_string(&text));
    json_text(&page->json, "place", text_of(places_label(places, place, false).text));
    page_path(page, "path", page->outline.node_of.items[violation->node]);
    json_unsigned(&page->json, "count", violation->count);
    json_end_object(&page->json);
}

static void put_violations(struct page *page) {
    const struct run_violation *all = page->run->violations.items;
    const size_t count = MIN(page->run->violations.count, MOST_VIOLATIONS);
    struct places places = {.run = page->run};
    for (size_t i = 0; i < count; i++) {
        places_ask(&places, all[i].violation.start);
        places_ask(&places, all[i].violation.stop);
    }
    places_resolve(&places);
    json_unsigned(&page->json, "violationCount", page->run->violations.count);
    json_array(&page->json, "violations");
    for (size_t i = 0; i < count; i++)
        put_violation(page, &places, &all[i].violation);
    json_end_array(&page->json);
    places_free(&places);
}

static void put_event(struct json *json, struct text name, const struct statistics *values) {
    json_object(json, NULL);
    json_text(json, "name", name);
    json_unsigned(json, "count", values->count);
    json_real(json, "min", values->min);
    json_real(json, "mean", statistics_mean(values));
    json_real(json, "max", values->max);
    json_real(json, "deviation", deviation_of(values));
    json_end_object(json);
}

static void put_events(struct page *page) {
    struct event_sums sums = {0};
    SCOPED_VEC candidate_vec list = {0};
    events_sum(&sums, page->run, &page->outline, &page->pruned);
    events_list(&sums, page->run, &USUAL_VIEW_OPTIONS, &list);
    const size_t shown = choose_rows(&list, &USUAL_VIEW_OPTIONS, MOST_EVENTS);
    json_unsigned(&page->json, "eventCount", list.count);
    json_array(&page->json, "events");
    for (size_t i = 0; i < shown; i++)
        put_event(&page->json, name_text(list.items[i].name), &sums.events.items[list.items[i].item].values);
    json_end_array(&page->json);
    events_free(&sums);
}

static void free_page(struct page *page) {
    spread_free(&page->spread);
    heat_map_free(&page->over_ranks);
    heat_map_free(&page->over_threads);
    outline_free(&page->outline);
    flat_free(&page->flat);
    VEC_FREE(page->pruned);
    VEC_FREE(page->regions);
    VEC_FREE(page->region_of);
}

static void put_page(const struct export_job *job, const struct run *run) {
    struct page *page = job->state;
    page->json = (struct json){job->output, .is_for_page = true};
    page->run = run;
    page->options = job->options;
    build_pruned_outline(&page->outline, &page->pruned, run, job->options, false);
    flat_build(&page->flat, &page->outline.run);
    VEC_RESIZE(page->region_of, page->flat.rows.count);
    put_string(job->output, (const char *)page_before_data);
    json_object(&page->json, NULL);
    put_facts(page, job->filters);
    page_put_tree(page);
    page_put_series(page);
    page_put_spreads(page);
    page_put_memory(page);
    page_put_lines(page);
    put_violations(page);
    put_events(page);
    page_put_regions(page);
    json_end_object(&page->json);
    put_string(job->output, (const char *)page_after_data);
    free_page(page);
}

static const struct export_format html_format = {
    .name = "html",
    .suffix = ".html",
    .summary = "a page with charts and tables, in one file that opens offline",
    .state_size = sizeof(struct page),
    .visit = see_rank,
    .finish = put_page,
};
REGISTER(export_format, html_format);
