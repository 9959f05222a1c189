/* Findings on where the samples fell, and on the time that has none. */
#include "report/findings/kinds.h"

#include <stdio.h>

/* Of the user's routines, the one whose lines have the most time, libraries included; and the hottest of
 * those. */
static struct sampled_row hottest_routine(const sampled_rows *lines,
                                          const struct sampled_row **hottest_line) {
    SCOPED_VEC sampled_rows routines = {0};
    SCOPED_VEC index_vec first_line = {0};
    SCOPED_MAP struct map index = {0};
    size_t hottest = 0;
    for (uint32_t i = 0; i < lines->count; i++) {
        const struct sampled_row *line = &lines->items[i];
        const uint32_t at = map_number(&index, frame_identity(line), routines.count);
        if (at == routines.count) {
            VEC_PUSH(routines,
                     {line->routine, line->label, line->module, .is_in_library = line->is_in_library,
                      .needs_no_library = line->needs_no_library});
            VEC_PUSH(first_line, i);
        }
        routines.items[at].count += line->count;
        routines.items[at].cpu_ns += line->cpu_ns;
        hottest = routines.items[at].cpu_ns > routines.items[hottest].cpu_ns ? at : hottest;
    }
    *hottest_line = &lines->items[first_line.items[hottest]];
    return routines.items[hottest];
}

static struct finding about_samples(const struct evidence *evidence, const char *kind,
                                    const struct sampled_row *row, const struct sampled_row *line) {
    const double on_cpu =
        1 -
        percent_of(sampled_off_cpu_ns(evidence->sampled, NULL, 0), (double)evidence->run->thread_ns) / 100;
    struct finding finding = {
        kind,
        .view = "lines",
        .value = (double)row->cpu_ns,
        .unit = "ns",
        .cost = on_cpu * percent_of((double)row->cpu_ns, (double)evidence->sampled->cpu_ns) / 100,
        .node = NONE};
    if (line->file && line->count >= ENOUGH_SAMPLES)
        snprintf(finding.place.text, sizeof finding.place.text, "%s:%u", basename(line->file), line->line);
    return finding;
}

/* libphase's own time is nothing that the user could mend. */
static void drop_measuring(sampled_rows *lines) {
    size_t kept = 0;
    for (size_t i = 0; i < lines->count; i++) {
        const struct sampled_row line = lines->items[i];
        if (!text_find(text_of(line.activity ? line.activity : line.routine), MEASURING_WORDS))
            lines->items[kept++] = line;
    }
    lines->count = kept;
}

bool find_sampled_time(struct evidence *evidence) {
    const struct sampled *sampled = evidence->sampled;
    SCOPED_VEC sampled_rows lines = {0};
    sampled_rank(sampled, BY_LINE, &lines);
    drop_measuring(&lines);
    if (lines.count == 0)
        return false;
    const struct sampled_row *line;
    const struct sampled_row routine = hottest_routine(&lines, &line);
    if (routine.count < ENOUGH_SAMPLES)
        return false;
    const struct finding finding = about_samples(evidence, "time", &routine, line);
    const bool has_line = finding.place.text[0] != '\0';
    offer(evidence, finding, "%s uses %s of %s, %.0f%% of all that was sampled%s%s",
          sampled_label(&routine).text, duration(finding.value).text, run_sampled_time(sampled->run),
          percent_of(finding.value, (double)sampled->cpu_ns), has_line ? "; its hottest line is " : "",
          has_line ? sampled_position(line).text : "");
    evidence->told_line = has_line ? *line : evidence->told_line;
    return true;
}

void find_library_time(struct evidence *evidence) {
    enum { LEAST_PERCENT = 10, MOST_TOLD = 2 };
    const struct sampled *sampled = evidence->sampled;
    const struct sampled_row *told = &evidence->told_line;
    SCOPED_VEC sampled_rows lines = {0};
    sampled_rank(sampled, BY_LINE, &lines);
    drop_measuring(&lines);
    size_t count = 0;
    for (const struct sampled_row *line = lines.items;
         line && line < lines.items + lines.count && count < MOST_TOLD; line++) {
        const double share = percent_of((double)line->cpu_ns, (double)sampled->cpu_ns);
        const bool is_told =
            line->file == told->file && line->line == told->line && line->activity == told->activity;
        const bool is_measured =
            line->activity && ((run_has_mpi(evidence->run) && strstr(line->activity, "MPI_")) ||
                               (run_has_openmp(evidence->run) && strstr(line->activity, "waiting")));
        if (!line->activity || is_told || is_measured || share < LEAST_PERCENT ||
            line->count < ENOUGH_SAMPLES)
            continue;
        const struct finding finding = about_samples(evidence, "library", line, line);
        offer(evidence, finding, "%s spends %s %s, %.0f%% of the sampled %s", finding.place.text,
              duration(finding.value).text, line->activity, share, run_sampled_time(sampled->run));
        count++;
    }
}

/* Timed MPI calls and constructs say why they wait. */
void find_off_cpu_time(struct evidence *evidence) {
    enum { LEAST_PERCENT = 30 };
    const struct outline *outline = &evidence->outline;
    SCOPED_VEC index_vec sources = {0};
    uint32_t most = RUN_ROOT;
    double all_ns = 0, most_ns = 0;
    for (uint32_t node = RUN_ROOT; evidence->sampled->count > 0 && node < outline->nodes.count; node++) {
        const struct run_node *region = &outline->run.nodes.items[node];
        if (region->flags & (NODE_MPI | NODE_OPENMP))
            continue;
        outline_list_sources(outline, node, &sources);
        const double ns = sampled_off_cpu_ns(evidence->sampled, sources.items, sources.count) /
                          evidence->run->ranks / MAX(region->threads, 1);
        all_ns += ns;
        most = ns > most_ns ? node : most;
        most_ns = fmax(ns, most_ns);
    }
    if (all_ns < NOTICEABLE_NS || percent_of(all_ns, evidence->run_ns) < LEAST_PERCENT)
        return;
    offer(evidence, about_time(evidence, "off_cpu", "tree", most, all_ns),
          "%s, %s of the run, is spent off CPU: asleep, blocked or waiting for a processor%s%s",
          duration(all_ns).text, share_of_run(evidence, all_ns).text,
          most == RUN_ROOT ? "" : ", most of all in ", most == RUN_ROOT ? "" : mention(outline, most).text);
}
