/* The timeline as an area plot from zero. A column shows the largest of its samples, so no peak is lost. */
#include "report/views/memory/report.h"

#include <math.h>
#include <stdio.h>

enum { ROWS = 6, STEPS = 8, AXIS_COLUMNS = 10, WIDEST = 120, WIDEST_SAMPLE = 8 };

struct plot {
    uint64_t heights[WIDEST];
    size_t width;
    uint64_t top;
    struct label first; /* the two ends of the axis */
    struct label last;
};

/* While they fit, samples stand side by side, so that those close in time can be told apart. */
static void fill_by_sample(struct plot *plot, const struct heap_moment *samples, size_t count) {
    const size_t each = MIN(plot->width / count, WIDEST_SAMPLE);
    plot->width = each * count;
    for (size_t column = 0; column < plot->width; column++)
        plot->heights[column] = samples[column / each].bytes;
    plot->first = label_of("#1");
    plot->last = label_of("#%zu", count);
}

/* A column without samples repeats the one before it. */
static void fill_by_time(struct plot *plot, const struct heap_moment *samples, size_t count) {
    const double start = (double)samples[0].time_ns, end = (double)samples[count - 1].time_ns;
    size_t next = 0;
    for (size_t column = 0; column < plot->width; column++) {
        const bool is_last = column + 1 == plot->width;
        const double until = start + (end - start) * (double)(column + 1) / (double)plot->width;
        const size_t first = next;
        for (; next < count && (next == 0 || is_last || (double)samples[next].time_ns <= until); next++)
            plot->heights[column] = MAX(plot->heights[column], samples[next].bytes);
        if (next == first)
            plot->heights[column] = samples[next - 1].bytes;
    }
    plot->first = duration(start);
    plot->last = duration(end);
}

static void print_row(const struct plot *plot, int64_t row) {
    static const char *const blocks[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    static const char *const letters[] = {" ", ".", ".", ".", ":", ":", ":", ":", "#"};
    const bool has_unicode = terminal_has_unicode();
    printf("%*s %s", AXIS_COLUMNS,
           row == ROWS - 1 ? byte_size(plot->top).text
           : row == 0      ? "0"
                           : "",
           has_unicode ? "│" : "|");
    int blanks = 0;
    for (size_t column = 0; column < plot->width; column++) {
        const double share = (double)plot->heights[column] / (double)MAX(plot->top, 1);
        const int64_t steps = MAX(lround(share * ROWS * STEPS), plot->heights[column] > 0) - row * STEPS;
        if (steps > 0)
            printf("%*s%s", blanks, "", (has_unicode ? blocks : letters)[MIN(steps, STEPS)]);
        blanks = steps > 0 ? 0 : blanks + 1;
    }
    putchar('\n');
}

static void print_plot(const char *title, struct label rank, const struct heap_moment *samples, size_t count,
                       bool has_all_samples) {
    struct plot plot = {.width = MIN(terminal_columns() - AXIS_COLUMNS - 2, WIDEST)};
    const bool is_by_sample = count <= plot.width && has_all_samples;
    (is_by_sample ? fill_by_sample : fill_by_time)(&plot, samples, count);
    for (size_t column = 0; column < plot.width; column++)
        plot.top = MAX(plot.top, plot.heights[column]);
    print_heading("%s%s, %s", title, rank.text, is_by_sample ? "by sample" : "over time");
    for (int64_t row = ROWS; row-- > 0;)
        print_row(&plot, row);
    printf("%*s  %s %*s\n", AXIS_COLUMNS, "", plot.first.text,
           (int)(plot.width - MIN(plot.width, strlen(plot.first.text) + 1)), plot.last.text);
}

static void print_samples_plot(const struct run *run, bool is_heap) {
    const struct run_memory *memory = &run->memory;
    SCOPED_VEC VEC(struct heap_moment) samples = {0};
    for (size_t i = 0; i < memory->timeline.count; i++) {
        const struct memory_sample *sample = &memory->timeline.items[i];
        const uint64_t figure = is_heap ? sample->figures.heap : sample->figures.resident;
        VEC_PUSH(samples, {sample->time_ns, figure == UNAVAILABLE ? 0 : figure});
    }
    print_plot(is_heap ? "Live heap" : "Resident size", on_rank(run, memory->timeline_rank), samples.items,
               samples.count, VEC_LAST(memory->timeline).number == samples.count);
}

void print_heap_plot(const struct run *run) {
    if (run->heap.moments.count >= 2)
        print_plot("Tracked heap", on_rank(run, run->heap.blocks.peak.largest_rank), run->heap.moments.items,
                   run->heap.moments.count, false);
}

void print_memory_plots(const struct run *run) {
    const struct memory_peaks peaks = memory_peaks(run);
    if (run->memory.timeline.count < 2)
        return;
    if (peaks.heap)
        print_samples_plot(run, true);
    if (peaks.resident)
        print_samples_plot(run, false);
}
