/* What the fuzzers of the two readers share: an input is several files with form feeds between them, and what
 * a reader accepts must merge and print in every view and export. */
#pragma once

#include "base/pages.h"
#include "profile/source/store.h"
#include "report/export.h"
#include "report/text/summary.h"
#include "report/view.h"

#include <ctype.h>
#include <stdlib.h>

enum { MOST_FILES = 3 };

struct input {
    size_t count;
    struct text files[MOST_FILES]; /* each on the heap by itself, so that a read past its end is caught */
};

static struct input split_input(const uint8_t *data, size_t size) {
    struct input input = {0};
    for (struct text rest = {(const char *)data, size}; rest.length > 0 && input.count < MOST_FILES;) {
        const struct text file = text_split(&rest, "\f");
        if (file.length > 0)
            input.files[input.count++] =
                (struct text){memcpy(malloc(file.length), file.start, file.length), file.length};
    }
    return input;
}

static void free_input(const struct input *input) {
    for (size_t i = 0; i < input->count; i++)
        free((char *)input->files[i].start);
}

static void print_in_view(const struct view *view, const struct profile *ranks, size_t count) {
    struct run run = {0};
    struct view_options options = USUAL_VIEW_OPTIONS;
    for (size_t i = 0; i < count; i++) {
        const struct merged_rank rank = run_merge(&run, &ranks[i]);
        if (view->visit)
            view->visit(&run, &rank, &options);
    }
    run_finish(&run);
    print_run_header(&run);
    view->print(&run, &options);
    print_notes(&run);
    run_free(&run);
}

static int write_nowhere(const char *path, file_writer *writer, const void *context) {
    char buffer[4096];
    struct output output = output_to_string(buffer, sizeof buffer);
    return writer(&output, context);
}

static void export_in_format(const struct export_format *format, const struct profile *ranks, size_t count) {
    char buffer[4096];
    struct output output = output_to_string(buffer, sizeof buffer);
    const struct export_job job = {&output, &USUAL_VIEW_OPTIONS, "", calloc(1, format->state_size + 1),
                                   ".",     write_nowhere};
    struct run run = {.store = pages_map(sizeof *run.store)}; /* as loading a native run gives it */
    for (size_t i = 0; i < count; i++) {
        const struct merged_rank rank = run_merge(&run, &ranks[i]);
        if (format->visit)
            format->visit(&job, &run, &rank);
    }
    run_finish(&run);
    format->finish(&job, &run);
    run_free(&run);
    free(job.state);
}

/* One view or export for each input lets several times as many inputs through. */
static void print_in_some_view(const struct profile *ranks, size_t count, size_t choice) {
    const size_t views = (size_t)(__stop_libphase_view - __start_libphase_view);
    choice %= views + (size_t)(__stop_libphase_export_format - __start_libphase_export_format);
    if (count > 0 && choice < views)
        print_in_view(__start_libphase_view[choice], ranks, count);
    else if (count > 0)
        export_in_format(__start_libphase_export_format[choice - views], ranks, count);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);

/* Most changes of bytes only break the syntax, so every other change swaps a whole number for an awkward one.
 */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    static const char *const numbers[] = {"0",
                                          "1",
                                          "2",
                                          "3",
                                          "7",
                                          "64",
                                          "-",
                                          "-1",
                                          "1e308",
                                          "1e-320",
                                          "4294967295",
                                          "999999999999999",
                                          "9223372036854775808",
                                          "18446744073709551615"};
    size_t start = size > 0 ? seed / 2 % size : 0;
    while (start < size && !(start > 0 && data[start - 1] == ' ' && isdigit(data[start])))
        start++;
    size_t end = start;
    while (end < size && !isspace(data[end]))
        end++;
    const struct text number = text_of(numbers[(seed >> 16) % COUNT_OF(numbers)]);
    if (seed % 2 || start == end || size + number.length > max_size)
        return LLVMFuzzerMutate(data, size, max_size);
    memmove(data + start + number.length, data + end, size - end);
    memcpy(data + start, number.start, number.length);
    return size - (end - start) + number.length;
}
