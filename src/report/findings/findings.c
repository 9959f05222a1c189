#include "report/findings/kinds.h"

#include <stdio.h>

enum { LONGEST_NAME = 100 };

static void (*const kinds[])(struct evidence *) = {
    find_parallel_losses,  find_rank_imbalance, /* these come first: see `waiting_ns` */
    find_thread_imbalance, find_uneven_steps,     find_time,      find_library_time,
    find_off_cpu_time,     find_unaccounted,      find_overhead,  find_nesting_mistake,
    find_lost_blocks,      find_growing_variable, /* these two before the next: see `has_told_growth` */
    find_memory_growth,    find_memory_peak,      find_heap_peak, find_blocks_left,
    find_hot_allocation,
};

void offer(struct evidence *evidence, struct finding finding, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(finding.text, sizeof finding.text, format, arguments);
    va_end(arguments);
    finding.cost = fmin(finding.cost, 1);
    struct findings *findings = evidence->findings;
    size_t at = findings->count;
    for (; at > 0 && findings->at[at - 1].cost < finding.cost; at--)
        if (at < MOST_FINDINGS)
            findings->at[at] = findings->at[at - 1];
    if (at < MOST_FINDINGS)
        findings->at[at] = finding;
    findings->count = MIN(findings->count + 1, MOST_FINDINGS);
}

static struct place_label mention_of(struct text label, const struct code_parts *code) {
    const struct text shown = text_start(label, LONGEST_NAME);
    const struct place_label place = code_place(code);
    struct place_label words;
    struct output text = output_to_string(words.text, sizeof words.text);
    put_format(&text, code ? "%.*s%s" : "'%.*s%s'", (int)shown.length, shown.start,
               shown.length < label.length ? "..." : "");
    const char *line = strrchr(place.text, ':');
    if (line) /* the label of a loop ends in its line already */
        put_format(&text, " (%.*s)",
                   (int)(text_find(label, line) ? (size_t)(line - place.text) : strlen(place.text)),
                   place.text);
    output_string(&text);
    return words;
}

struct place_label mention(const struct outline *outline, uint32_t node) {
    return mention_of(run_label(&outline->run, outline->run.nodes.items[node].name),
                      outline_code(outline, node));
}

struct place_label mention_name(const struct run *run, uint32_t name) {
    return mention_of(run_label(run, name), region_code(&run->regions, name));
}

struct label share_of_run(const struct evidence *evidence, double ns) {
    const double percent = fmin(percent_of(ns, evidence->run_ns), 100);
    return percent < 1 ? label_of("under 1%%") : label_of("%.0f%%", percent);
}

struct finding about_time(const struct evidence *evidence, const char *kind, const char *view, uint32_t node,
                          double ns) {
    return (struct finding){kind,
                            .view = view,
                            .value = round(ns),
                            .unit = "ns",
                            .cost = percent_of(ns, evidence->run_ns) / 100,
                            .node = evidence->outline.nodes.items[node].source,
                            .place = code_place(outline_code(&evidence->outline, node))};
}

static void make(struct findings *findings, const struct run *run, const struct sampled *sampled,
                 const struct heap *heap, size_t kind_count) {
    struct evidence evidence = {run, sampled, heap, .waited_for = NONE, .findings = findings};
    findings->count = 0;
    outline_build(&evidence.outline, run, (struct outline_rules){LONG_SERIES, UINT32_MAX, true});
    evidence.run_ns = (double)run->nodes.items[RUN_ROOT].time.busiest_total / run->ranks;
    for (size_t i = 0; i < kind_count; i++)
        kinds[i](&evidence);
    map_free(&evidence.told_names);
    outline_free(&evidence.outline);
}

void findings_make(struct findings *findings, const struct run *run, const struct sampled *sampled,
                   const struct heap *heap) {
    make(findings, run, sampled, heap, COUNT_OF(kinds));
}

void findings_make_parallel(struct findings *findings, const struct run *run) {
    make(findings, run, NULL, NULL, 1);
}

struct place_label finding_pointer(const struct finding *finding) {
    struct place_label pointer;
    snprintf(pointer.text, sizeof pointer.text, finding->view ? "--view %s" : "%s",
             finding->view ? finding->view : finding->command);
    return pointer;
}

struct finding_line finding_line(const struct finding *finding) {
    struct finding_line line;
    snprintf(line.text, sizeof line.text, "%s (%.40s).", finding->text, finding_pointer(finding).text);
    return line;
}
