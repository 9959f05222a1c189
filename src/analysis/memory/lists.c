#include "analysis/memory/lists.h"

void memory_ask_places(struct places *places) {
    const struct run_memory *memory = &places->run->memory;
    for (size_t i = 0; i < memory->timeline.count; i++)
        if (memory->timeline.items[i].source.label == NONE)
            places_ask(places, memory->timeline.items[i].source.site);
    for (size_t i = 0; i < memory->points.count; i++)
        if (memory->points.items[i].all.source.label == NONE)
            places_ask(places, memory->points.items[i].all.source.site);
}

struct long_label memory_label(const struct run *tree, const struct places *places,
                               const struct memory_source *source) {
    static const char *const causes[] = {
        [SAMPLE_AT_ENTRY] = "entry", [SAMPLE_AT_EXIT] = "exit", [SAMPLE_PERIODIC] = "periodic"};
    struct long_label label;
    struct output text = output_to_string(label.text, sizeof label.text);
    const struct text given = run_text(places->run, source->label),
                      shown = text_start(given, sizeof label.text - sizeof "...");
    if (source->label != NONE)
        put_format(&text, "%.*s%s", (int)shown.length, shown.start, shown.length < given.length ? "..." : "");
    else
        put_format(&text, "%s (%s)", path_label(tree, source->node).text,
                   source->cause < SAMPLE_CAUSES && causes[source->cause]
                       ? causes[source->cause]
                       : places_label(places, source->site, false).text);
    output_string(&text);
    return label;
}

struct memory_peaks memory_peaks(const struct run *run) {
    struct memory_peaks peaks = {0};
    struct memory_figures most = {UNAVAILABLE, UNAVAILABLE, UNAVAILABLE};
    for (size_t i = 0; i < run->memory.timeline.count; i++) {
        const struct memory_sample *sample = &run->memory.timeline.items[i];
        const struct memory_figures *now = &sample->figures;
        if (figure_exceeds(now->heap, most.heap))
            peaks.heap = sample;
        if (figure_exceeds(now->resident, most.resident))
            peaks.resident = sample;
        if (figure_exceeds(now->peak_resident, most.peak_resident))
            peaks.peak_resident = sample;
        most = (struct memory_figures){larger_figure(most.heap, now->heap),
                                       larger_figure(most.resident, now->resident),
                                       larger_figure(most.peak_resident, now->peak_resident)};
    }
    return peaks;
}
