/* What the fuzzers of the two readers share: an input is several files with form feeds between them, and what
 * a reader accepts must merge and print in every view. */
#ifndef FUZZ_EVERY_VIEW_H
#define FUZZ_EVERY_VIEW_H

#include "report/summary.h"
#include "report/view.h"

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

static void print_in_every_view(const struct profile *ranks, size_t count) {
    FOR_EACH_REGISTERED (view, view)
        if (count > 0)
            print_in_view(*view, ranks, count);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
