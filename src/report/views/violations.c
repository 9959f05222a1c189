#include "report/views/violations.h"

#include "profile/run/places.h"
#include "report/text/terminal.h"
#include "report/text/units.h"

#include <stdio.h>

enum { SHOWN_BRIEFLY = 3, WORDS_SIZE = 4096 };

static struct violation_words words_of(const struct run *run, const struct violation *violation) {
    return violation_words_in(violation, TREE_SHAPE(*run), run_labels(run));
}

void print_violations_briefly(const struct run *run) {
    if (run->violations.count == 0)
        return;
    print_heading("Nesting violations");
    for (size_t i = 0; i < MIN(run->violations.count, SHOWN_BRIEFLY); i++) {
        const struct violation *violation = &run->violations.items[i].violation;
        const struct violation_words words = words_of(run, violation);
        char buffer[WORDS_SIZE];
        struct output text = output_to_string(buffer, sizeof buffer);
        violation_describe(&text, violation, &words);
        const int indent = printf("%10sx  ", count_of(violation->count).text);
        print_wrapped(text_of(output_string(&text)), (size_t)indent);
    }
    if (run->violations.count > SHOWN_BRIEFLY)
        printf("And %s more. ", count_of(run->violations.count - SHOWN_BRIEFLY).text);
    puts("Run 'phase check' for source lines.");
}

static void print_place(const struct places *places, const char *before, struct place place,
                        const char *after) {
    fputs(before, stdout);
    print_text(text_of(places_label(places, place, true).text), SIZE_MAX);
    fputs(after, stdout);
}

/* The first line has a compiler's shape, so that editors can jump to it. */
static void print_in_full(const struct places *places, const struct run_violation *merged) {
    const struct violation *violation = &merged->violation;
    const bool was_never_stopped = violation->kind == VIOLATION_NEVER_STOPPED;
    const struct violation_words words = words_of(places->run, violation);
    char buffer[WORDS_SIZE];
    struct output text = output_to_string(buffer, sizeof buffer);
    violation_describe(&text, violation, &words);
    print_place(places, "", was_never_stopped ? violation->start : violation->stop, ": ");
    puts(output_string(&text));
    if (violation->start.module != NONE)
        print_place(places, "    start: ", violation->start, "\n");
    if (violation->stop.module != NONE)
        print_place(places,
                    was_never_stopped                           ? "    again: "
                    : violation->kind < VIOLATION_NEVER_STOPPED ? "    stop:  "
                                                                : "    call:  ",
                    violation->stop, "\n");
    text.length = 0;
    violation_put_stack(&text, &words);
    printf("    open:  %s\n    count: %lu", output_string(&text), violation->count);
    if (merged->ranks > 1)
        printf(" on %s, first on rank %u", plural(merged->ranks, "rank").text, merged->first_rank);
    else if (places->run->ranks > 1)
        printf(" on rank %u", merged->first_rank);
    puts("\n");
}

void print_violations_in_full(const struct run *run) {
    struct places places = {.run = run};
    for (size_t i = 0; i < run->violations.count; i++) {
        places_ask(&places, run->violations.items[i].violation.start);
        places_ask(&places, run->violations.items[i].violation.stop);
    }
    places_resolve(&places);
    for (size_t i = 0; i < run->violations.count; i++)
        print_in_full(&places, &run->violations.items[i]);
    print_hints(places.hints.items, places.hints.count);
    places_free(&places);
    if (run->violations.count > 0)
        printf("%s.\n", plural(run->violations.count, "nesting violation").text);
    else
        puts("No nesting violations.");
}
