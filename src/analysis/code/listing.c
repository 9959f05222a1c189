#include "analysis/code/listing.h"

#include "analysis/code/source_match.h"

#include <stdlib.h>

static struct line_figures *figures_of(struct listing *listing, uint32_t line) {
    const uint32_t at = map_number(&listing->line_index, line, listing->lines.count);
    if (at == listing->lines.count)
        VEC_PUSH(listing->lines, {.line = line});
    return &listing->lines.items[at];
}

static bool is_among(const path_vec *paths, const char *path) {
    for (size_t i = 0; i < paths->count; i++)
        if (paths->items[i] == path)
            return true;
    return false;
}

static bool add_counts(struct listing *listing, const struct run *run) {
    const struct run_code *code = &run->code;
    SCOPED_VEC path_vec paths = {0};
    for (size_t i = 0; i < code->sources.count; i++)
        VEC_PUSH(paths, run_text(run, code->sources.items[i].path).start);
    const bool is_clear = keep_matching_paths(&paths, listing->given, &listing->source);
    for (size_t i = 0; i < code->sources.count; i++) {
        if (is_among(&paths, run_text(run, code->sources.items[i].path).start)) {
            listing->counted = &code->sources.items[i];
            listing->recorded = paths.items[0];
        }
    }
    for (size_t i = 0; i < code->lines.count; i++) {
        if (is_among(&paths, run_text(run, code->lines.items[i].path).start)) {
            struct line_figures *figures = figures_of(listing, code->lines.items[i].line);
            figures->is_counted = true;
            figures->count += code->lines.items[i].count;
            listing->largest_count = MAX(listing->largest_count, figures->count);
        }
    }
    return is_clear;
}

static bool add_samples(struct listing *listing) {
    SCOPED_VEC sampled_rows rows = {0};
    sampled_rank(&listing->sampled, BY_LINE, &rows);
    SCOPED_VEC path_vec paths = {0};
    SCOPED_MAP struct map seen = {0};
    for (size_t i = 0; i < rows.count; i++)
        if (rows.items[i].file &&
            map_number(&seen, (uintptr_t)rows.items[i].file, paths.count) == paths.count)
            VEC_PUSH(paths, rows.items[i].file);
    const bool is_clear = keep_matching_paths(&paths, listing->given, &listing->source);
    for (size_t i = 0; i < rows.count; i++) {
        if (is_among(&paths, rows.items[i].file)) {
            struct line_figures *figures = figures_of(listing, rows.items[i].line);
            struct sampled_row *sum = &figures->sampled;
            if (rows.items[i].activity)
                VEC_PUSH(figures->activities, rows.items[i]);
            sum->count += rows.items[i].count;
            sum->cpu_ns += rows.items[i].cpu_ns;
            listing->module = rows.items[i].module;
            listing->recorded = rows.items[i].file;
        }
    }
    return is_clear;
}

static int in_line_order(const void *a, const void *b) {
    return ORDER(((const struct line_figures *)a)->line, ((const struct line_figures *)b)->line);
}

bool listing_build(struct listing *listing, const struct run *run, const char *path) {
    *listing = (struct listing){.given = path};
    source_text_read(&listing->source, path);
    sampled_load(&listing->sampled, run);
    if (!add_counts(listing, run) || !add_samples(listing))
        return false;
    if (listing->source.error && listing->recorded)
        source_text_find(&listing->source, listing->recorded);
    if (listing->module)
        source_text_recall(&listing->source, run, listing->module, listing->recorded);
    for (uint32_t line = 1; line <= listing->source.lines.count; line++)
        figures_of(listing, line);
    if (listing->lines.count > 0)
        qsort(listing->lines.items, listing->lines.count, sizeof *listing->lines.items, in_line_order);
    return true;
}

void listing_free(struct listing *listing) {
    for (size_t i = 0; i < listing->lines.count; i++)
        VEC_FREE(listing->lines.items[i].activities);
    VEC_FREE(listing->lines);
    map_free(&listing->line_index);
    sampled_free(&listing->sampled);
    source_text_free(&listing->source);
}
