/* The page's efficiencies, losses and bars by rank, which are those of the parallel view. */
#include "report/html/page.h"

#include "analysis/parallel/efficiency.h"
#include "report/text/losses.h"

enum { MOST_REGIONS = 100, MOST_LOSSES = 200, MOST_THREADS = 256 };

static void put_shares(struct json *json, const struct shares *shares) {
    json_real(json, "computing", shares->computing);
    json_real(json, "waiting", shares->mpi_waiting);
    json_real(json, "transfer", shares->mpi_transfer);
    json_real(json, "idle", shares->idle_threads);
}

static void put_efficiencies(struct page *page, const struct outline *outline) {
    struct json *json = &page->json;
    struct view_options options = *page->options;
    options.sort = SORT_USUAL;
    SCOPED_VEC efficiency_rows rows = {0};
    efficiency_list(&rows, page->run, outline);
    efficiency_choose(&rows, outline, &options, MOST_REGIONS);
    json_array(json, "regions");
    for (size_t i = 0; i < MIN(rows.count, MOST_REGIONS + 1); i++) {
        const struct efficiency_row *row = &rows.items[i];
        json_object(json, NULL);
        page_name(page, outline, row->node);
        json_real(json, "time", row->elapsed_ns);
        put_shares(json, &row->shares);
        json_object(json, "factors");
        json_efficiency(json, &row->efficiency);
        json_end_object(json);
        json_end_object(json);
    }
    json_end_array(json);
}

static void put_losses(struct page *page, const struct outline *outline) {
    struct json *json = &page->json;
    struct losses losses = {0};
    losses_build(&losses, page->run, outline);
    json_array(json, "losses");
    for (size_t i = 0; i < MIN(losses.rows.count, MOST_LOSSES) && losses.rows.items[i].lost_ns > 0; i++) {
        const struct loss_row *row = &losses.rows.items[i];
        json_object(json, NULL);
        json_text(json, "name", text_of(loss_title(outline, row).text));
        json_text(json, "place", text_of(row->place.text));
        json_real(json, "lost", row->lost_ns);
        json_real(json, "waiting", row->kind == LOSS_MPI ? row->waiting_ns : NAN);
        json_real(json, "calls", row->calls);
        json_real(json, "bytes", row->bytes_sent);
        json_text(json, "culprit", text_of(culprit_words(outline, &row->culprit).text));
        json_end_object(json);
    }
    json_end_array(json);
    page_hints(page, "hints", losses.places.hints.items, losses.places.hints.count);
    losses_free(&losses);
}

static void put_bands(struct page *page) {
    struct json *json = &page->json;
    SCOPED_VEC band_rows rows = {0};
    efficiency_of_bands(&rows, page->run);
    json_array(json, "bands");
    for (size_t i = 0; i < rows.count; i++) {
        json_object(json, NULL);
        json_string(json, "name", band_name(rows.items[i].band).text);
        json_real(json, "time", rows.items[i].elapsed_ns);
        put_shares(json, &rows.items[i].shares);
        json_end_object(json);
    }
    json_end_array(json);
}

static void put_threads(struct page *page) {
    const struct run_parallel *parallel = &page->run->parallel;
    struct json *json = &page->json;
    json_array(json, "threads");
    for (size_t i = 0; i < MIN(parallel->teams.threads.count, MOST_THREADS); i++) {
        const struct run_thread *thread = &parallel->teams.threads.items[i];
        if (thread->ranks == 0)
            continue;
        json_object(json, NULL);
        json_unsigned(json, "number", i);
        json_real(json, "work", thread->work_ns / thread->ranks);
        json_real(json, "mpi", thread->mpi_ns / thread->ranks);
        json_real(json, "barriers", thread->barrier_ns / thread->ranks);
        json_real(json, "locks", thread->lock_ns / thread->ranks);
        json_real(json, "end", thread->end_ns / thread->ranks);
        json_end_object(json);
    }
    json_end_array(json);
}

void page_put_parallel(struct page *page) {
    const struct run *run = page->run;
    if (run->parallel.ranks == 0)
        return;
    struct outline outline = {0};
    efficiency_outline(&outline, run, page->options);
    json_object(&page->json, "parallel");
    json_bool(&page->json, "hasMpi", run_has_mpi(run));
    json_bool(&page->json, "hasCallTimes", run_has_call_times(run));
    json_bool(&page->json, "hasOpenmp", run_has_openmp(run));
    json_real(&page->json, "time", efficiency_run_ns(run));
    put_efficiencies(page, &outline);
    put_losses(page, &outline);
    put_bands(page);
    put_threads(page);
    json_end_object(&page->json);
    outline_free(&outline);
}
