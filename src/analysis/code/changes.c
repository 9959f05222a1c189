#include "analysis/code/changes.h"

#include <stdio.h>

static const struct name *keep(struct sampled_changes *changes, struct text text) {
    return name_new(&changes->storage, text.start, text.length, 0);
}

/* The same text may stand twice in a routine, and then counts as one line. */
static uint32_t index_of(struct sampled_changes *changes, enum sampled_by by, const struct sampled_row *row,
                         struct text source) {
    char key[2048];
    struct output words = output_to_string(key, sizeof key);
    put_format(&words, "%s\n", sampled_name(row).text);
    if (by == BY_LINE)
        put_format(&words, "%s\n%s\n%u\n%.*s", basename(row->file), text_of(row->activity).start,
                   source.length > 0 ? 0 : row->line, (int)source.length, source.start);
    return names_intern(&changes->keys[by], (struct text){key, words.length})->id;
}

static void add_rows(struct sampled_changes *changes, enum side side, struct sampled *sampled,
                     enum sampled_by by) {
    SCOPED_VEC sampled_rows rows = {0};
    SCOPED_VEC VEC(double) run_ns = {0};
    sampled_rank(sampled, by, &rows);
    for (const struct sampled_row *row = rows.items; row && row < rows.items + rows.count; row++) {
        if (by == BY_LINE && !row->file)
            continue;
        const struct text source =
            by == BY_LINE ? text_trim(source_text_line(sampled_source(sampled, row), row->line), " \t")
                          : text_of("");
        const uint32_t at = index_of(changes, by, row, source);
        if (at == changes->of[by].count)
            VEC_PUSH(changes->of[by], {0});
        VEC_RESIZE(run_ns, changes->of[by].count);
        struct sampled_change *change = &changes->of[by].items[at];
        if (run_ns.items[at] == 0) {
            change->name =
                keep(changes, text_of((by == BY_LINE ? sampled_position(row) : sampled_label(row)).text));
            change->text = keep(changes, source);
            change->is_in_library = row->activity != NULL;
        }
        const double ns = (double)row->cpu_ns / sampled->run->ranks;
        run_ns.items[at] += ns;
        change->sums[side].ns += ns;
        change->sums[side].variance += ns * ns / (double)MAX(row->count, 1);
    }
    for (size_t i = 0; i < run_ns.count; i++)
        changes->of[by].items[i].squares[side] += run_ns.items[i] * run_ns.items[i];
}

static void add_off_cpu(struct sampled_changes *changes, enum side side, const struct sampled *sampled) {
    const double ranks = sampled->run->ranks, cpu_ns = (double)sampled->cpu_ns / ranks;
    const double ns = sampled_off_cpu_ns(sampled, NULL, 0) / ranks;
    changes->off_cpu.sums[side].ns += ns;
    changes->off_cpu.sums[side].variance += cpu_ns * cpu_ns / (double)sampled->count;
    changes->off_cpu.squares[side] += ns * ns;
}

void sampled_changes_add(struct sampled_changes *changes, enum side side, const struct run *run) {
    struct sampled sampled;
    sampled_load(&sampled, run);
    if (sampled.count > 0) {
        changes->has_wall_time |= (run->process_flags & PROCESS_RAN_UNDER_TAU) != 0;
        changes->runs[side]++;
        changes->runs_with_stacks += run->code.stacks.count > 0;
        add_off_cpu(changes, side, &sampled);
        add_rows(changes, side, &sampled, BY_ROUTINE);
        add_rows(changes, side, &sampled, BY_LINE);
    }
    sampled_free(&sampled);
}

void sampled_changes_free(struct sampled_changes *changes) {
    for (size_t i = 0; i < COUNT_OF(changes->of); i++) {
        VEC_FREE(changes->of[i]);
        names_free(&changes->keys[i]);
    }
    arena_free(&changes->storage);
}

struct change sampled_change_of(const struct sampled_changes *changes, const struct sampled_change *row) {
    struct change change = {0};
    double variance = 0;
    for (size_t side = BEFORE; side < SIDES; side++) {
        const double runs = MAX(changes->runs[side], 1), mean = row->sums[side].ns / runs;
        const double among_runs = runs > 1 ? (row->squares[side] / runs - mean * mean) / (runs - 1) : 0;
        change.mean[side] = mean;
        variance += fmax(row->sums[side].variance / (runs * runs), among_runs);
    }
    change.amount = change.mean[AFTER] - change.mean[BEFORE];
    change.range = 2 * sqrt(variance);
    return change;
}
