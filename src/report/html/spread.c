/* The page's heat maps of ranks and of threads. */
#include "report/html/page.h"

#include "analysis/balance.h"
#include "report/text/marks.h"

enum { MOST_ROWS = 60 };

/* A heat map that has many rows opens one only for a region with this share of its rank's time. */
enum { LARGE_PART = 200 };

static void see_time(void *context, uint32_t rank, uint32_t thread, uint32_t name, uint64_t ns) {
    struct page_heat *heat = context;
    const bool is_large = ns >= heat->rank_ns / LARGE_PART;
    heat_map_add(&heat->over_ranks, (struct worker){rank}, name, ns, is_large);
    heat_map_add(&heat->over_threads, (struct worker){rank, thread}, name, ns, is_large);
}

void page_add_to_spreads(struct page *page, const struct run *run, const struct merged_rank *rank) {
    if (run->ranks == 1)
        page->spreads = (struct spreads){{.of_work = true,
                                          .depth = page->options->depth,
                                          .see = see_time,
                                          .context = &page->heat_of_names},
                                         {.see = see_time, .context = &page->heat_of_series}};
    page->heat_of_names.rank_ns = page->heat_of_series.rank_ns = rank->profile->nodes.items[0].total_ns;
    spreads_add_rank(&page->spreads, run, rank);
}

static void free_heat(struct page_heat *heat) {
    heat_map_free(&heat->over_ranks);
    heat_map_free(&heat->over_threads);
}

void page_free_spreads(struct page *page) {
    spreads_free(&page->spreads);
    free_heat(&page->heat_of_names);
    free_heat(&page->heat_of_series);
}

static const struct heat_map *map_of(const struct page_heat *heat, bool is_over_threads) {
    return is_over_threads ? &heat->over_threads : &heat->over_ranks;
}

static void put_worker(struct json *json, const char *key, struct worker worker) {
    json_object(json, key);
    json_unsigned(json, "rank", worker.rank);
    json_unsigned(json, "thread", worker.thread);
    json_end_object(json);
}

/* There are none for a small region among thousands. */
static void put_cells(struct page *page, const struct balance_row *row, bool is_over_threads) {
    const struct heat_map *map =
        map_of(row->is_sum ? &page->heat_of_series : &page->heat_of_names, is_over_threads);
    const uint32_t name = row->name->id;
    const struct heat_row *heat =
        heat_map_row(map, row->is_sum ? page->run->regions.by_name.items[name].first_alike : name);
    json_array(&page->json, "cells");
    for (size_t i = 0; heat && i < map->column_count; i++)
        json_figure(&page->json, NULL, heat->cells[i]);
    json_end_array(&page->json);
}

static void put_marks(struct json *json, const struct balance_row *row) {
    struct marks marks = {""};
    if (row->members > 0)
        add_mark(&marks, "%s of %s", row->is_sum ? "sum" : "worst", count_of(row->members).text);
    if (row->is_by_step)
        add_mark(&marks, "step by step");
    if (row->is_waiting)
        add_mark(&marks, row->may_wait ? "waiting" : "MPI");
    mark_flags(&marks, row->is_estimated ? NODE_ESTIMATED : 0, &(struct legend){0});
    json_text(json, "marks", text_trim(text_of(marks.text), " "));
    json_bool(json, "isByStep", row->is_by_step);
}

static void put_row(struct page *page, const struct balance_row *row, uint32_t region, bool is_over_threads) {
    const struct spread_row *spread = &row->spread;
    struct json *json = &page->json;
    json_object(json, NULL);
    json_text(json, "name", name_text(row->name));
    json_text(json, "place", text_of(code_place(row->code).text));
    page_region(page, "region", region);
    put_marks(json, row);
    json_real(json, "min", spread->ns.min);
    json_real(json, "mean", statistics_mean(&spread->ns));
    json_real(json, "max", spread->ns.max);
    json_real(json, "lost", row->lost_ns);
    json_unsigned(json, "ranOn", row->ran_on);
    if (!row->takes_turns)
        put_worker(json, "slowest", (struct worker){spread->slowest_rank, spread->slowest_thread});
    put_cells(page, row, is_over_threads);
    json_end_object(json);
}

static void put_columns(struct json *json, const struct heat_map *heat) {
    json_unsigned(json, "workers", heat->workers);
    json_unsigned(json, "workersPerColumn", (uint64_t)1 << heat->shift);
    json_array(json, "columns");
    for (size_t i = 0; i < heat->column_count; i++) {
        json_object(json, NULL);
        put_worker(json, "first", heat->columns[i].first);
        put_worker(json, "last", heat->columns[i].last);
        json_end_object(json);
    }
    json_end_array(json);
}

/* By the run's name: the outline's, which for a member of a long series is that of the series. */
static void list_outline_names(const struct page *page, index_vec *names) {
    const struct run *run = page->run;
    const uint32_t *node_of = page->outline.node_of.items;
    for (uint32_t name = 0; name < run->names.count; name++)
        VEC_PUSH(*names, name);
    for (size_t i = RUN_ROOT + 1; i < run->nodes.count; i++)
        if (page->outline.nodes.items[node_of[i]].members > 0 &&
            node_of[i] != node_of[run->nodes.items[i].parent])
            names->items[run->nodes.items[i].name] = page->outline.run.nodes.items[node_of[i]].name;
}

/* The page sorts for itself, so the rows come in their usual order. */
static void put_sheet(struct page *page, bool is_over_threads) {
    struct view_options options = *page->options;
    options.sort = SORT_USUAL;
    struct balance balance = {0};
    balance_build(&balance, page->run, &page->spreads, &options, is_over_threads, MOST_ROWS);
    if (balance.rows.count > 0) {
        SCOPED_VEC index_vec regions = {0};
        list_outline_names(page, &regions);
        json_object(&page->json, NULL);
        json_string(&page->json, "unit", is_over_threads ? "thread" : "rank");
        json_unsigned(&page->json, "population",
                      is_over_threads ? page->spreads.names.threads : page->run->ranks);
        json_unsigned(&page->json, "rowCount", balance.listed);
        put_columns(&page->json, map_of(&page->heat_of_names, is_over_threads));
        json_array(&page->json, "rows");
        for (size_t i = 0; i < MIN(balance.rows.count, MOST_ROWS); i++)
            put_row(page, &balance.rows.items[i], regions.items[balance.rows.items[i].name->id],
                    is_over_threads);
        json_end_array(&page->json);
        json_end_object(&page->json);
    }
    balance_free(&balance);
}

void page_put_spreads(struct page *page) {
    json_array(&page->json, "spreads");
    if (page->run->ranks > 1)
        put_sheet(page, false);
    if (page->run->threads > 1)
        put_sheet(page, true);
    json_end_array(&page->json);
}
