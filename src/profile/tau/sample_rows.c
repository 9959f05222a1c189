#include "profile/tau/sample_rows.h"

#include "profile/tau/marks.h"
#include "profile/tau/text.h"

#define ARROW " => "

/* Each row repeats its whole path. Stacks are cut until a file's rows fit into MOST_BYTES, and a row always
 * fits into TAU_TEXT_LIMIT. */
enum { MOST_BYTES = 4 << 20, MOST_FRAMES = 64, TIMERS_LIMIT = 22000, CONTEXT_LIMIT = 2000 };
enum { MOST_ADDED_THREADS = 4096, TEXT_SIZE = TIMERS_LIMIT + 1 };

enum row_kind { ROW_OF_TIMERS, ROW_CONTEXT, ROW_UNWIND, ROW_SAMPLE };

/* A sample is in the file of its own thread, even if its node is that of the thread it works for. */
static bool find_threads(struct tau_samples *samples, const struct profile *profile) {
    const uint32_t count = (uint32_t)profile->threads.count, last = VEC_LAST(profile->threads).number;
    SCOPED_MAP struct map index_of = {0};
    for (uint32_t i = 0; i < count; i++)
        map_put(&index_of, profile->threads.items[i].number, i + 1);
    for (size_t i = 0; i < profile->code.samples.count; i++) {
        const struct sample *sample = &profile->code.samples.items[i];
        const bool is_added = sample->thread > last && sample->thread - last <= MOST_ADDED_THREADS;
        const uint64_t known =
            is_added ? count + (sample->thread - last) : map_get(&index_of, sample->thread);
        if (is_added)
            samples->added_threads = MAX(samples->added_threads, (uint32_t)(sample->thread - last));
        if (!VEC_PUSH(samples->thread_of,
                      known ? (uint32_t)known - 1 : profile_thread_of(profile, sample->node)))
            return false;
    }
    return true;
}

void tau_samples_prepare(struct tau_samples *samples, const struct profile *profile, tau_locator *locate,
                         void *context) {
    if (profile->code.samples.count == 0 || profile->code.samplings.count == 0)
        return;
    const uint64_t failures = pages_failures();
    samples->text = pages_map(TEXT_SIZE);
    if (find_threads(samples, profile))
        sampled_frames_locate(&samples->frames, profile, locate, context);
    if (pages_failures() != failures)
        tau_samples_free(samples);
}

static void drop_rows(struct tau_samples *samples) {
    samples->rows.count = samples->row_count = samples->bytes = 0;
    map_free(&samples->row_index);
    names_free(&samples->names);
}

void tau_samples_free(struct tau_samples *samples) {
    drop_rows(samples);
    VEC_FREE(samples->rows);
    VEC_FREE(samples->thread_of);
    sampled_frames_free(&samples->frames);
    pages_unmap(samples->text, TEXT_SIZE);
    *samples = (struct tau_samples){0};
}

/* Gives the row, or NONE when memory has run out. A recursion counts once in a flat row. */
static uint32_t count_in_row(struct tau_samples *samples, uint32_t sample, struct tau_sample_row row) {
    const uint32_t index =
        map_number(&samples->row_index, map_key(row.parent, row.name->id * (ROW_SAMPLE + 1) + row.kind),
                   samples->rows.count);
    if (index == samples->rows.count) {
        row.length = row.name->length +
                     (row.parent == NONE ? 0 : samples->rows.items[row.parent].length + strlen(ARROW));
        if (!VEC_PUSH(samples->rows, row))
            return NONE;
        samples->row_count += row.kind != ROW_OF_TIMERS;
        samples->bytes += row.length;
    }
    if (index >= samples->rows.count)
        return NONE;
    struct tau_sample_row *known = &samples->rows.items[index];
    const struct sample *own = &samples->frames.profile->code.samples.items[sample];
    known->count += known->last_sample == sample + 1 ? 0 : own->count;
    known->cpu_ns += known->last_sample == sample + 1 ? 0 : own->cpu_ns;
    known->last_sample = sample + 1;
    return index;
}

/* Counts the sample in the flat row of a name, and in the row that has it after `parent`. Gives the second.
 */
static uint32_t extend_path(struct tau_samples *samples, uint32_t sample, uint32_t parent, enum row_kind kind,
                            const struct output *text) {
    const struct name *name = names_intern(&samples->names, (struct text){text->buffer, text->length});
    const uint32_t flat =
        name ? count_in_row(samples, sample, (struct tau_sample_row){NONE, name, kind}) : NONE;
    return flat == NONE || parent == NONE
               ? flat
               : count_in_row(samples, sample, (struct tau_sample_row){parent, name, kind});
}

static uint32_t add_context(struct tau_samples *samples, struct tau_rows *rows, uint32_t sample) {
    const uint32_t node = rows->profile->code.samples.items[sample].node;
    const bool has_path =
        rows->layout.paths != TAU_PATHS_NONE && rows->profile->nodes.items[node].parent != NONE;
    struct output text = output_to_string(samples->text, TEXT_SIZE);
    if (!tau_put_path(&text, rows, &(struct tau_row){node, has_path}, TIMERS_LIMIT))
        return NONE;
    const uint32_t timers = extend_path(samples, sample, NONE, ROW_OF_TIMERS, &text);
    text.length = 0;
    put_string(&text, TAU_CONTEXT_MARK);
    return timers != NONE && tau_put_path(&text, rows, &(struct tau_row){node}, CONTEXT_LIMIT)
               ? extend_path(samples, sample, timers, ROW_CONTEXT, &text)
               : NONE;
}

/* False if its row would be too long. */
static bool add_sample(struct tau_samples *samples, struct tau_rows *rows, uint32_t sample, size_t depth) {
    struct sampled_frames *frames = &samples->frames;
    uint32_t row = add_context(samples, rows, sample);
    sampled_frames_trace(frames, &rows->profile->code.samples.items[sample], depth);
    for (size_t i = frames->stack.count; row != NONE && i-- > 0;) {
        struct output text = output_to_string(samples->text, TEXT_SIZE);
        put_string(&text, i > 0 ? TAU_UNWIND_MARK : TAU_SAMPLE_MARK);
        tau_put_frame(&text, frames, &frames->stack.items[i]);
        row = extend_path(samples, sample, row, i > 0 ? ROW_UNWIND : ROW_SAMPLE, &text);
    }
    return row == NONE || samples->rows.items[row].length <= TAU_TEXT_LIMIT;
}

static bool add_samples(struct tau_samples *samples, struct tau_rows *rows, uint32_t thread, size_t depth) {
    drop_rows(samples);
    for (uint32_t i = 0; i < samples->thread_of.count; i++) {
        if (samples->thread_of.items[i] != thread)
            continue;
        const bool fits = add_sample(samples, rows, i, depth) && samples->bytes <= MOST_BYTES;
        if (!fits && depth > 1)
            return false;
    }
    return true;
}

uint64_t tau_samples_collect(struct tau_samples *samples, struct tau_rows *rows, uint32_t thread) {
    const uint64_t failures = pages_failures();
    for (size_t depth = MOST_FRAMES; !add_samples(samples, rows, thread, depth);)
        depth /= 2;
    if (pages_failures() != failures)
        drop_rows(samples);
    uint64_t cpu_ns = 0;
    for (size_t i = 0; i < samples->rows.count; i++)
        cpu_ns += samples->rows.items[i].kind == ROW_OF_TIMERS ? samples->rows.items[i].cpu_ns : 0;
    return cpu_ns;
}

static void put_row_name(struct output *output, const struct tau_samples *samples, uint32_t row) {
    uint32_t path[MOST_FRAMES + 3]; /* with the timers, the context and the unknown calls */
    size_t count = 0;
    for (; row != NONE; row = samples->rows.items[row].parent)
        path[count++] = row;
    while (count-- > 0) {
        const struct name *name = samples->rows.items[path[count]].name;
        put_bytes(output, name->text, name->length);
        put_string(output, count > 0 ? ARROW : "");
    }
}

void tau_put_sample_rows(struct output *output, struct tau_rows *rows, const struct tau_samples *samples) {
    static const char *const groups[] = {
        [ROW_CONTEXT] = "TAU_SAMPLE_CONTEXT", [ROW_UNWIND] = "TAU_UNWIND", [ROW_SAMPLE] = "TAU_SAMPLE"};
    for (uint32_t i = 0; i < samples->rows.count; i++) {
        const struct tau_sample_row *row = &samples->rows.items[i];
        if (row->kind == ROW_OF_TIMERS)
            continue;
        put_char(output, '"');
        put_row_name(output, samples, i);
        put_string(output, "\" ");
        tau_put_row_figures(output, rows,
                            &(struct tau_row){.calls = row->count,
                                              .self = row->kind == ROW_SAMPLE ? row->cpu_ns : 0,
                                              .total = row->cpu_ns});
        put_format(output, " 0 GROUP=\"%s%s\" \n", groups[row->kind],
                   row->parent != NONE ? "|TAU_CALLPATH" : "");
    }
}
