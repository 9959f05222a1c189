/* The HTML report: the page from page/, with the run's data in it. */
#include "report/html/page.h"

#include "analysis/events.h"
#include "base/clock.h"
#include "report/export.h"
#include "report/html/page_text.h"
#include "report/text/summary.h"

enum { MOST_EVENTS = 500, MOST_METADATA = 200, MOST_HINTS = 10 };

static void see_rank(const struct export_job *job, const struct run *run, const struct merged_rank *rank) {
    struct page *page = job->state;
    page->options = job->options;
    if (run->ranks == 1)
        page->started_ns = rank->profile->process.started_ns;
    page_add_to_spreads(page, run, rank);
}

void page_hints(struct page *page, const char *key, const char *const *hints, size_t count) {
    json_array(&page->json, key);
    for (size_t i = 0; i < MIN(count, MOST_HINTS); i++)
        json_string(&page->json, NULL, hints[i]);
    json_end_array(&page->json);
}

/* A sampled thread may have timed no region. */
static uint32_t threads_seen(const struct run *run) {
    uint32_t threads = run->threads;
    for (size_t i = 0; i < run->code.samplings.count && run->chosen_threads.count == 0; i++)
        threads = MAX(threads, run->code.samplings.items[i].threads);
    return threads;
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
    json_unsigned(json, "threadsSeen", threads_seen(run));
    json_bool(json, "hasCallers", !(run->process_flags & PROCESS_NO_CALLERS));
    json_bool(json, "overlaps", run->process_flags & PROCESS_OVERLAPS);
    page_time(page, "threadTime", run->thread_ns);
    page_time(page, "cpuTime", run->cpu_ns);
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
    if (page->run->announced.ranks > 0)
        drop_events_of_blocks(&list);
    const size_t shown = choose_rows(&list, &USUAL_VIEW_OPTIONS, MOST_EVENTS);
    json_unsigned(&page->json, "eventCount", list.count);
    json_array(&page->json, "events");
    for (size_t i = 0; i < shown; i++)
        put_event(&page->json, name_text(list.items[i].name), &sums.events.items[list.items[i].item].values);
    json_end_array(&page->json);
    events_free(&sums);
}

static void free_page(struct page *page) {
    page_free_spreads(page);
    stacked_free(&page->stacked);
    sampled_free(&page->sampled);
    heap_free(&page->heap);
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
    sampled_load(&page->sampled, run);
    heap_build(&page->heap, run);
    page_make_findings(page);
    page->run = run = stacked_build(&page->stacked, &page->sampled, STACKED_AS_MEASURED);
    build_pruned_outline(&page->outline, &page->pruned, run, job->options, false);
    flat_build(&page->flat, &page->outline.run);
    VEC_RESIZE(page->region_of, page->flat.rows.count);
    put_string(job->output, (const char *)page_before_data);
    json_object(&page->json, NULL);
    put_facts(page, job->filters);
    page_put_tree(page);
    page_put_findings(page);
    page_put_parallel(page);
    page_put_series(page);
    page_put_spreads(page);
    page_put_memory(page);
    page_put_heap(page);
    page_put_growth(page);
    page_put_lines(page);
    page_put_violations(page);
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
