/* Findings from the samples of memory. Their cost is their part of the process's peak. */
#include "report/findings/kinds.h"

#include "analysis/memory/growth.h"
#include "analysis/memory/lists.h"
#include "analysis/memory/rise.h"
#include "report/text/heap_words.h"

static uint64_t peak_of(const struct run *run) {
    return across_ranks_range(true_peak_resident(&run->memory)).most;
}

struct finding about_bytes(const struct run *run, const char *kind, const char *view, double bytes,
                           uint32_t node) {
    const uint64_t peak = peak_of(run);
    return (struct finding){kind,
                            .view = view,
                            .value = round(bytes),
                            .unit = "bytes",
                            .cost = peak == UNAVAILABLE ? 0 : percent_of(bytes, (double)peak) / 100,
                            .node = node};
}

/* Like "solver.f90:12" or "'Solve'"; empty if nothing is known. Fills the finding's place if there is a line.
 */
static struct place_label where_sampled(const struct evidence *evidence, const struct memory_source *source,
                                        struct finding *finding) {
    struct places places = {.run = evidence->run};
    places_ask(&places, source->site);
    places_resolve(&places);
    struct place_label words = {""};
    if (places_find(&places, source->site)->file)
        words = finding->place = places_label(&places, source->site, false);
    else if (source->label != NONE)
        words = mention_name(evidence->run, source->label);
    else if (source->node != RUN_ROOT)
        words = mention(&evidence->outline, evidence->outline.node_of.items[source->node]);
    places_free(&places);
    return words;
}

static bool find_growing_region(struct evidence *evidence) {
    const struct run *run = evidence->run;
    struct growth growth = {0};
    SCOPED_VEC candidate_vec suspects = {0};
    growth_build(&growth, run, &USUAL_VIEW_OPTIONS);
    growth_list_suspects(&growth, &suspects);
    const bool has_one =
        choose_rows(&suspects, &USUAL_VIEW_OPTIONS, 1) > 0 && suspects.items[0].weight >= 16 * KIB;
    if (has_one) {
        const uint32_t node = suspects.items[0].item;
        const struct region_growth *region = &growth.regions.items[node];
        const double each = net_growth(region) / (double)region->record.measured,
                     all = suspects.items[0].weight;
        struct finding finding = about_bytes(run, "memory_growth", "memory", all, region->first_source);
        finding.cost = fmax(finding.cost, COST_OF_GROWTH);
        finding.place = code_place(outline_code(&growth.outline, node));
        offer(evidence, finding, "The heap grows by %s in each call of %s, %s %s",
              byte_size(whole_bytes(each)).text, mention(&growth.outline, node).text,
              byte_size(whole_bytes(all)).text, run->ranks > 1 ? "on all ranks together" : "in all");
    }
    growth_free(&growth);
    return has_one;
}

void find_memory_growth(struct evidence *evidence) {
    const struct run *run = evidence->run;
    if (evidence->has_told_growth || (run->memory.growth.count > 0 && find_growing_region(evidence)))
        return;
    const struct memory_rise rise = memory_find_rise(run);
    if (!rise.first)
        return;
    const struct memory_source *source = &rise.last->source;
    struct finding finding = about_bytes(run, "memory_growth", "memory", (double)rise.bytes, source->node);
    finding.cost = fmax(finding.cost, COST_OF_GROWTH);
    const struct place_label where = where_sampled(evidence, source, &finding);
    const bool has_place = source->cause != SAMPLE_PERIODIC && where.text[0];
    offer(evidence, finding, "%s grows by %s %s%s, %s in all",
          rise.is_of_heap ? "The heap" : "Resident memory", byte_size(whole_bytes(rise.bytes_each)).text,
          has_place ? "each time the run passes " : "from sample to sample", has_place ? where.text : "",
          byte_size(rise.bytes).text);
}

/* A peak is news if the samples missed it, or if there are none and it is large. A tracked heap says more. */
void find_memory_peak(struct evidence *evidence) {
    enum { LEAST_MISSED = 32 * MIB, LEAST_UNSAMPLED = 256 * MIB };
    static const double least_factor = 1.5;
    const struct run *run = evidence->run;
    const uint64_t peak = peak_of(run);
    const struct memory_peaks seen = memory_peaks(run);
    uint64_t most_seen = 0;
    for (size_t i = 0; i < run->memory.points.count; i++)
        most_seen = larger_figure(most_seen, run->memory.points.items[i].all.resident.most);
    if (evidence->heap->coverage == COVERS_WHOLE_HEAP || peak == UNAVAILABLE ||
        peak < (most_seen > 0 ? most_seen + LEAST_MISSED : LEAST_UNSAMPLED) ||
        (double)peak < least_factor * (double)most_seen)
        return;
    struct finding finding = about_bytes(run, "memory_peak", "memory", (double)peak, NONE);
    finding.cost = COST_OF_A_PEAK;
    const struct label rank = on_rank(run, true_peak_resident(&run->memory)->largest_rank);
    if (most_seen == 0 || !seen.peak_resident) {
        finding.view = NULL;
        finding.command = "phase run --heap shows where";
        offer(evidence, finding, "Memory peaks at %s%s", byte_size(peak).text, rank.text);
        return;
    }
    const bool is_before = seen.peak_resident->figures.peak_resident >= peak - peak / 10;
    const struct memory_source *source =
        &(is_before ? seen.peak_resident : &VEC_LAST(run->memory.timeline))->source;
    finding.node = source->node;
    const struct place_label where = where_sampled(evidence, source, &finding);
    offer(evidence, finding, "Memory peaks at %s%s %s %s, though no sample saw more than %s",
          byte_size(peak).text, rank.text, is_before ? "before" : "after",
          where.text[0] ? where.text : "a sample", byte_size(most_seen).text);
}
