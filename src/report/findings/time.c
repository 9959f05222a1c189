/* Findings on where the time goes, and on what makes the times doubtful. */
#include "report/findings/kinds.h"

#include "analysis/flat.h"
#include "analysis/tiny_routines.h"

#include <stdio.h>

/* The self time of a user's phase with others in it is what those leave out. That of a routine is its own
 * code. */
static bool is_unaccounted(const struct outline *outline, uint32_t node) {
    const struct run_node *region = &outline->run.nodes.items[node];
    return node == RUN_ROOT || (region->first_child != NONE && !outline_code(outline, node));
}

static double self_ns_of(const struct evidence *evidence, const struct amounts *time) {
    return (double)time->busiest_self / evidence->run->ranks;
}

static void list_busiest(const struct evidence *evidence, const struct flat *flat, candidate_vec *rows) {
    const struct outline *outline = &evidence->outline;
    for (uint32_t i = RUN_ROOT + 1; i < flat->rows.count; i++) {
        const struct flat_row *row = &flat->rows.items[i];
        if (!map_get(&evidence->told_names, row->name) && !is_unaccounted(outline, row->node) &&
            !region_is_waiting(&outline->run.regions, row->name))
            VEC_PUSH(*rows, {i, i, .weight = self_ns_of(evidence, &row->time)});
    }
}

/* Timers tell more than samples only if routines have them, and no region leaves most of the run unexplained.
 */
static bool do_timers_explain(const struct evidence *evidence) {
    const struct run *tree = &evidence->outline.run;
    for (uint32_t node = RUN_ROOT; node < tree->nodes.count; node++)
        if (is_unaccounted(&evidence->outline, node) &&
            2 * self_ns_of(evidence, &tree->nodes.items[node].time) > evidence->run_ns)
            return false;
    return evidence->run->regions.code.count > evidence->run->regions.construct_count;
}

void find_time(struct evidence *evidence) {
    enum { NAMED = 2, RUNNER_UP_PERCENT = 10 };
    const struct outline *outline = &evidence->outline;
    if (!do_timers_explain(evidence) && find_sampled_time(evidence))
        return;
    struct flat flat = {0};
    SCOPED_VEC candidate_vec rows = {0};
    flat_build(&flat, &outline->run);
    list_busiest(evidence, &flat, &rows);
    const size_t count = choose_rows(&rows, &USUAL_VIEW_OPTIONS, NAMED);
    const bool is_mostly_outside =
        2 * self_ns_of(evidence, &flat.rows.items[RUN_ROOT].time) > evidence->run_ns;
    if (count > 0 &&
        percent_of(rows.items[0].weight, evidence->run_ns) >= (is_mostly_outside ? RUNNER_UP_PERCENT : 1)) {
        const struct flat_row *first = &flat.rows.items[rows.items[0].item];
        char next[sizeof(struct place_label) + 64] = "";
        if (count > 1 && percent_of(rows.items[1].weight, evidence->run_ns) >= RUNNER_UP_PERCENT)
            snprintf(next, sizeof next, "; then %s, %s",
                     mention(outline, flat.rows.items[rows.items[1].item].node).text,
                     share_of_run(evidence, rows.items[1].weight).text);
        const double ns = rows.items[0].weight;
        const bool is_close = count > 1 && rows.items[1].weight >= 0.75 * ns;
        const bool fits_one_line = strlen(next) + strlen(mention(outline, first->node).text) <= 36;
        offer(evidence, about_time(evidence, "time", "flat", first->node, ns),
              "%s takes %s%s, %s of the run%s", mention(outline, first->node).text,
              first->flags & NODE_ESTIMATED ? "about " : "", duration(ns).text,
              share_of_run(evidence, ns).text, is_close || fits_one_line ? next : "");
    }
    flat_free(&flat);
}

void find_unaccounted(struct evidence *evidence) {
    enum { LEAST_PERCENT = 30, LEAST_PERCENT_IN_ALL = 50 };
    const struct run *tree = &evidence->outline.run;
    uint32_t most = RUN_ROOT;
    double all_ns = 0;
    for (uint32_t node = RUN_ROOT; node < tree->nodes.count; node++) {
        if (!is_unaccounted(&evidence->outline, node))
            continue;
        all_ns += self_ns_of(evidence, &tree->nodes.items[node].time);
        most = tree->nodes.items[node].time.busiest_self > tree->nodes.items[most].time.busiest_self ? node
                                                                                                     : most;
    }
    const double most_ns = self_ns_of(evidence, &tree->nodes.items[most].time);
    const bool is_in_one = percent_of(most_ns - evidence->waiting_ns, evidence->run_ns) >= LEAST_PERCENT;
    const double ns = is_in_one ? most_ns : all_ns, unexplained_ns = ns - evidence->waiting_ns;
    if (evidence->sampled->count > 0 || tree->nodes.count == 1 || unexplained_ns < NOTICEABLE_NS ||
        (!is_in_one && percent_of(unexplained_ns, evidence->run_ns) < LEAST_PERCENT_IN_ALL))
        return;
    struct finding finding = about_time(evidence, "unaccounted", NULL, most, ns);
    finding.command = "phase run --sample";
    const struct label time = duration(ns), share = share_of_run(evidence, ns);
    const struct place_label region = mention(&evidence->outline, most);
    if (!is_in_one)
        offer(evidence, finding, "%s, %s of the run, is unaccounted for in several phases, most of all in %s",
              time.text, share.text, region.text);
    else if (most == RUN_ROOT)
        offer(evidence, finding, "%s, %s of the run, lies outside every region", time.text, share.text);
    else
        offer(evidence, finding, "%s spends %s, %s of the run, outside the regions in it", region.text,
              time.text, share.text);
}

void find_overhead(struct evidence *evidence) {
    enum { LEAST_PERCENT = 10, LEAST_NS = NOTICEABLE_NS / 4 };
    const struct run *run = evidence->run, *tree = &evidence->outline.run;
    const double ns = (double)run->overhead_ns / run->ranks;
    const double percent = fmin(percent_of((double)run->overhead_ns, (double)run->thread_ns), 99);
    if (percent < LEAST_PERCENT || ns < LEAST_NS)
        return;
    uint32_t busiest = RUN_ROOT;
    for (uint32_t node = RUN_ROOT + 1; node < tree->nodes.count; node++)
        busiest = tree->nodes.items[node].calls > tree->nodes.items[busiest].calls ? node : busiest;
    struct finding finding = about_time(evidence, "overhead", "flat --sort calls", busiest, ns);
    finding.cost = percent / 100;
    offer(evidence, finding, "Measuring cost about %s, %.0f%% of the time; %s has %s", duration(ns).text,
          percent, mention(&evidence->outline, busiest).text,
          plural(tree->nodes.items[busiest].calls, "call").text);
}

/* A mistake casts doubt on the time of the region that it happened in, and is always worth a line. */
void find_nesting_mistake(struct evidence *evidence) {
    static const double least_cost = 0.1;
    const struct run *run = evidence->run;
    if (run->violations.count == 0)
        return;
    const struct violation *violation = &run->violations.items[0].violation;
    const struct violation_words words = violation_words_in(violation, TREE_SHAPE(*run), run_labels(run));
    char description[400];
    struct output text = output_to_string(description, sizeof description);
    violation_describe(&text, violation, &words);
    struct text what = text_of(output_string(&text));
    const char *repair = memrchr(what.start, ';', what.length);
    what = repair ? text_between(what.start, repair) : what;
    struct places places = {.run = run};
    const struct place place =
        violation->kind == VIOLATION_NEVER_STOPPED ? violation->start : violation->stop;
    places_ask(&places, place);
    places_resolve(&places);
    const double share = violation->node == RUN_ROOT
                             ? 0
                             : percent_of_run(run, run->nodes.items[violation->node].time.busiest_total);
    struct finding finding = {"nesting",
                              .value = (double)run->violations.count,
                              .unit = "count",
                              .cost = fmax(share / 100, least_cost),
                              .node = violation->node,
                              .command = "phase check"};
    if (places_find(&places, place)->file)
        finding.place = places_label(&places, place, false);
    offer(evidence, finding, "%s%s%s, %.*s", plural(run->violations.count, "nesting mistake").text,
          !finding.place.text[0]      ? ""
          : run->violations.count > 1 ? ", the first at "
                                      : " at ",
          finding.place.text, (int)what.length, what.start);
    places_free(&places);
}
