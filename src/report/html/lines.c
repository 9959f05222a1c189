/* The page's sampled routines, and its hot lines with the source around them. */
#include "report/html/page.h"

#include "analysis/sums.h"

#include <stdlib.h>

enum { MOST_ROUTINES = 200, MOST_HOT_LINES = 40, CONTEXT_LINES = 3 };

/* Lines with less of the sampled time are shown only around others. */
static const double hot_percent = 1;

struct listing {
    struct page *page;
    struct sampled *sampled;
    sampled_rows lines; /* the hottest first */
    size_t hot_count;
    struct sums ns_of_line; /* these two by file and line */
    struct sums samples_of_line;
};

static uint64_t line_key(const char *file, uint32_t line) {
    return hash_pair((uintptr_t)file, line);
}

static void put_figures(struct json *json, uint128 cpu_ns, uint128 samples) {
    json_unsigned(json, "time", cpu_ns);
    json_unsigned(json, "count", samples);
    json_bool(json, "isRough", samples < ENOUGH_SAMPLES);
}

static void put_routines(struct listing *listing) {
    struct page *page = listing->page;
    SCOPED_VEC sampled_rows rows = {0};
    sampled_rank(listing->sampled, BY_ROUTINE, &rows);
    json_array(&page->json, "routines");
    for (size_t i = 0; i < MIN(rows.count, MOST_ROUTINES); i++) {
        json_object(&page->json, NULL);
        json_text(&page->json, "name", text_of(sampled_label(&rows.items[i]).text));
        put_figures(&page->json, rows.items[i].cpu_ns, rows.items[i].count);
        json_end_object(&page->json);
    }
    json_end_array(&page->json);
}

static int lowest_first(const void *a, const void *b) {
    const uint32_t ours = *(const uint32_t *)a, theirs = *(const uint32_t *)b;
    return ORDER(ours, theirs);
}

static void put_activities(struct listing *listing, const char *file, uint32_t line) {
    struct json *json = &listing->page->json;
    json_array(json, "activities");
    for (size_t i = 0; i < listing->hot_count; i++) {
        const struct sampled_row *row = &listing->lines.items[i];
        if (row->file != file || row->line != line || !row->activity)
            continue;
        json_object(json, NULL);
        json_text(json, "words", text_of(row->activity));
        put_figures(json, row->cpu_ns, row->count);
        json_end_object(json);
    }
    json_end_array(json);
}

static void put_line(struct listing *listing, const char *file, const struct source_text *source,
                     uint32_t line) {
    struct json *json = &listing->page->json;
    json_object(json, NULL);
    json_unsigned(json, "number", line);
    put_figures(json, sums_at(&listing->ns_of_line, line_key(file, line)),
                sums_at(&listing->samples_of_line, line_key(file, line)));
    put_activities(listing, file, line);
    /* Tabs would be spelled out like any control character. */
    char buffer[1024];
    struct output text = output_to_string(buffer, sizeof buffer);
    const struct text raw = source_text_line(source, line);
    for (size_t i = 0; i < raw.length && text.error == 0; i++)
        put_bytes(&text, raw.start[i] == '\t' ? "        " : &raw.start[i],
                  raw.start[i] == '\t' ? 8 - text.length % 8 : 1);
    json_text(json, "text", (struct text){buffer, text.length});
    json_end_object(json);
}

static void put_source(struct listing *listing, const struct sampled_row *hottest) {
    const struct source_text *source = sampled_source(listing->sampled, hottest);
    uint32_t hot[MOST_HOT_LINES];
    size_t count = 0;
    uint128 file_ns = 0;
    for (size_t i = 0; i < listing->lines.count; i++) {
        const struct sampled_row *row = &listing->lines.items[i];
        file_ns += row->file == hottest->file ? row->cpu_ns : 0;
        if (row->file == hottest->file && i < listing->hot_count)
            hot[count++] = row->line;
    }
    qsort(hot, count, sizeof *hot, lowest_first);
    struct json *json = &listing->page->json;
    json_object(json, NULL);
    json_text(json, "path", text_of(hottest->file));
    json_unsigned(json, "time", file_ns);
    json_array(json, "lines");
    for (uint64_t i = 0, next = 1; i < count; i++) {
        const uint32_t around = hot[i] <= source->lines.count ? CONTEXT_LINES : 0;
        const uint64_t last = MAX(MIN((uint64_t)hot[i] + around, source->lines.count), hot[i]);
        for (next = MAX(next, hot[i] - MIN(hot[i], around)); next <= last; next++)
            put_line(listing, hottest->file, source, (uint32_t)next);
    }
    json_end_array(json);
    json_end_object(json);
}

static void put_sources(struct listing *listing) {
    SCOPED_MAP struct map is_written = {0};
    sampled_rank(listing->sampled, BY_LINE, &listing->lines);
    const struct sampled_row *lines = listing->lines.items;
    for (size_t i = 0; i < listing->lines.count; i++) {
        sums_add(&listing->ns_of_line, line_key(lines[i].file, lines[i].line), lines[i].cpu_ns);
        sums_add(&listing->samples_of_line, line_key(lines[i].file, lines[i].line), lines[i].count);
        const bool is_hot =
            percent_of((double)lines[i].cpu_ns, (double)listing->sampled->cpu_ns) >= hot_percent;
        listing->hot_count += i < MOST_HOT_LINES && (is_hot || i < MOST_HOT_LINES / 4);
    }
    json_array(&listing->page->json, "sources");
    for (size_t i = 0; i < listing->hot_count; i++) {
        if (lines[i].file && !map_get(&is_written, (uintptr_t)lines[i].file)) {
            map_put(&is_written, (uintptr_t)lines[i].file, 1);
            put_source(listing, &lines[i]);
        }
    }
    json_end_array(&listing->page->json);
}

static void put_hottest_line(struct listing *listing) {
    struct json *json = &listing->page->json;
    for (size_t i = 0; i < listing->hot_count; i++) {
        const struct sampled_row *row = &listing->lines.items[i];
        if (!row->file)
            continue;
        json_object(json, "hottest");
        json_text(json, "name", text_of(sampled_label(row).text));
        json_text(
            json, "place",
            text_of(
                code_place(&(struct code_parts){.file = text_of(row->file), .first_line = row->line}).text));
        put_figures(json, row->cpu_ns, row->count);
        json_end_object(json);
        return;
    }
}

void page_put_lines(struct page *page) {
    struct sampled *sampled = &page->sampled;
    if (sampled->count == 0)
        return;
    struct listing listing = {page, sampled};
    json_object(&page->json, "sampled");
    put_figures(&page->json, sampled->cpu_ns, sampled->count);
    json_unsigned(&page->json, "threads", sampled->threads);
    json_string(&page->json, "timeWords", run_sampled_time(page->run));
    json_string(&page->json, "timeTitle", run_sampled_time_title(page->run));
    json_unsigned(&page->json, "enough", ENOUGH_SAMPLES);
    put_routines(&listing);
    put_sources(&listing);
    put_hottest_line(&listing);
    page_hints(page, "hints", sampled->hints.items, sampled->hints.count);
    json_end_object(&page->json);
    VEC_FREE(listing.lines);
    sums_free(&listing.ns_of_line);
    sums_free(&listing.samples_of_line);
}
