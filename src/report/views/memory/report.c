#include "report/views/memory/report.h"

#include <stdio.h>

void memory_report_open(struct memory_report *report, const struct heap *heap,
                        const struct view_options *options) {
    const struct run *run = heap->run;
    *report = (struct memory_report){run, heap, options, {.run = run}};
    outline_build(&report->outline, run, usual_outline_rules(options));
    memory_ask_places(&report->places);
    places_resolve(&report->places);
}

void memory_report_close(struct memory_report *report) {
    places_free(&report->places);
    outline_free(&report->outline);
}

struct label size_change(uint64_t before, uint64_t after) {
    if (before == UNAVAILABLE || after == UNAVAILABLE || before == after)
        return (struct label){""};
    return label_of("%c%s", after > before ? '+' : '-',
                    byte_size(MAX(before, after) - MIN(before, after)).text);
}

struct row_name source_name(struct memory_report *report, const struct run *tree,
                            const struct memory_source *source, struct marks *marks) {
    const struct long_label label = memory_label(tree, &report->places, source);
    *marks = (struct marks){""};
    if (source->label != NONE && source->node != RUN_ROOT)
        snprintf(marks->text, sizeof marks->text, " in %.200s", path_label(tree, source->node).text);
    return (struct row_name){text_of(places_keep(&report->places, text_of(label.text))),
                             .marks = marks->text};
}

void print_across_ranks(const struct run *run, const struct named_across *rows, size_t count) {
    static const struct column columns[] = {{"Min"}, {"Mean"}, {"Max"}, {"rank", "Largest"}, {"Ranks"}};
    struct table table = TABLE(columns, "Across ranks");
    for (size_t i = 0; i < count && run->ranks > 1; i++) {
        const struct across_ranks *figure = rows[i].figure;
        const struct memory_range range = across_ranks_range(figure);
        if (figure->bytes.count > 0)
            table_add(&table,
                      (struct label[]){byte_size(range.least), byte_size(range.mean), byte_size(range.most),
                                       label_of("%u", figure->largest_rank), count_of(figure->bytes.count)},
                      (struct row_name){text_of(rows[i].name)});
    }
    table_finish(&table);
}
