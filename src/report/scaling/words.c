#include "report/scaling/words.h"

#include "report/text/summary.h"

#include <stdio.h>

enum { SENTENCE_BYTES = 2048, NAME_BYTES = 200 };

static void say(struct scaling_words *words, sentence_vec *list, const char *format, ...) PRINTF_LIKE(3, 4);

static void say(struct scaling_words *words, sentence_vec *list, const char *format, ...) {
    char sentence[SENTENCE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sentence, sizeof sentence, format, arguments);
    va_end(arguments);
    VEC_PUSH(*list, name_new(&words->storage, sentence, strlen(sentence), 0)->text);
}

/* The most ranks and the most threads of any point. */
static struct run_size widest_size(const struct scaling *scaling) {
    struct run_size widest = {1, 1};
    for (size_t i = 0; i < scaling->points.count; i++) {
        widest.ranks = MAX(widest.ranks, scaling->points.items[i].size.ranks);
        widest.threads = MAX(widest.threads, scaling->points.items[i].size.threads);
    }
    return widest;
}

struct label size_in_words(const struct scaling *scaling, uint32_t point) {
    const struct run_size widest = widest_size(scaling), size = scaling->points.items[point].size;
    const struct label ranks = plural(size.ranks, "rank"), threads = plural(size.threads, "thread");
    return widest.threads == 1 ? ranks
           : widest.ranks == 1 ? threads
                               : label_of("%s x %s", ranks.text, threads.text);
}

struct label size_in_short(const struct scaling *scaling, uint32_t point) {
    const struct run_size widest = widest_size(scaling), size = scaling->points.items[point].size;
    return widest.ranks > 1 && widest.threads > 1 ? label_of("%ux%u", size.ranks, size.threads)
                                                  : label_of("%u", MAX(size.ranks, size.threads));
}

const char *size_title(const struct scaling *scaling) {
    const struct run_size widest = widest_size(scaling);
    return widest.threads == 1 ? "Ranks" : widest.ranks == 1 ? "Threads" : "Ranks x threads";
}

struct marks scaled_region_marks(const struct scaling *scaling, uint32_t region, struct legend *legend) {
    const struct compared_region *compared = &scaling->comparison.regions.items[region];
    struct marks marks = {""};
    if (!ran_at(scaling, BASE_POINT, region))
        add_mark(&marks, "new");
    if (!ran_at(scaling, last_point(scaling), region))
        add_mark(&marks, "vanished");
    mark_flags(&marks, compared->is_estimated ? NODE_ESTIMATED : 0, legend);
    legend->has_series |= compared->is_series;
    return marks;
}

struct basis_text scaling_basis(const struct scaling *scaling) {
    const struct run_size widest = widest_size(scaling);
    struct basis_text basis;
    snprintf(basis.text, sizeof basis.text,
             "%s: the ideal is the time on %s%s. Loss is the time beyond it. Times are %s.%s",
             scaling->is_weak ? "Weak scaling" : "Strong scaling", size_in_words(scaling, BASE_POINT).text,
             scaling->is_weak ? ", and speed-up is that of the work done in a second"
                              : ", divided by the growth in size",
             widest.threads == 1 ? "the mean over ranks"
             : widest.ranks == 1 ? "those of the busiest thread"
                                 : "the mean over ranks of the busiest thread",
             scaling->runs.count > scaling->points.count
                 ? " Runs of one size are averaged, and Spread is their range."
                 : "");
    return basis;
}

struct quoted_name {
    char text[NAME_BYTES + sizeof "'...'"];
};

static struct quoted_name quoted(const struct scaling *scaling, uint32_t region) {
    const struct text whole = name_text(region_name(scaling, region)), start = text_start(whole, NAME_BYTES);
    struct quoted_name name;
    snprintf(name.text, sizeof name.text, "'%.*s%s'", (int)start.length, start.start,
             start.length < whole.length ? "..." : "");
    return name;
}

static void judge_run(struct scaling_words *words, const struct scaling *scaling) {
    const double clearly_above_ideal = 1.05;
    const uint32_t last = last_point(scaling);
    const struct scaled_time whole = whole_run_at(scaling, last);
    const struct label size = size_in_words(scaling, last), base = size_in_words(scaling, BASE_POINT);
    if (isnan(whole.efficiency)) {
        say(words, &words->verdict, "The run on %s took no time, so there is no speed-up to give.",
            whole.ns > 0 ? base.text : size.text);
        return;
    }
    say(words, &words->verdict,
        "On %s the run takes %s, against %s on %s: a %sspeed-up of %.2f where %g is ideal, and an efficiency "
        "of %.0f%%.%s",
        size.text, duration(whole.ns).text, duration(whole_run_at(scaling, BASE_POINT).ns).text, base.text,
        scaling->is_weak ? "scaled " : "", whole.speed_up, round(100 * ideal_speed_up(scaling, last)) / 100,
        100 * whole.efficiency,
        whole.efficiency > clearly_above_ideal ? " That is better than ideal, as when the data come to fit "
                                                 "in the caches, or the runs do different "
                                                 "work."
                                               : "");
}

static void judge_regions(struct scaling_words *words, const struct scaling *scaling) {
    const uint32_t last = last_point(scaling), loser = greatest_loser(scaling),
                   uneven = most_uneven_region(scaling);
    if (loser == NONE) {
        say(words, &words->verdict, "No region loses as much as 1%% of the run.");
    } else {
        const double loss_ns = scaled_time_at(scaling, last, loser, MEASURE_SELF).loss_ns;
        say(words, &words->verdict, "%s loses the most: %s, or %.0f%% of that run.",
            loser == WHOLE_PROGRAM ? "The time outside all regions" : quoted(scaling, loser).text,
            duration(loss_ns).text, percent_of(loss_ns, whole_run_at(scaling, last).ns));
    }
    if (uneven != NONE)
        say(words, &words->verdict,
            "%s is uneven, so others may be waiting for it: %s on its slowest rank, against a mean of %s.",
            quoted(scaling, uneven).text, duration(uneven_times(scaling, uneven).slowest_ns).text,
            duration(uneven_times(scaling, uneven).mean_ns).text);
}

static void doubt_run(struct scaling_words *words, const struct scaling *scaling, size_t index) {
    const double clearly_longer = 1.1;
    const struct scaled_run *run = &scaling->runs.items[index];
    const double mean_ns = measured_in_run(scaling, index, WHOLE_PROGRAM, MEASURE_TOTAL);
    if (run->in_profile.ranks < run->size.ranks)
        say(words, &words->warnings,
            "%s has the profiles of only %u of its %u ranks; its times are their mean.", run->folder,
            run->in_profile.ranks, run->size.ranks);
    if (run->slowest_rank_ns > clearly_longer * mean_ns)
        say(words, &words->warnings, "%s: the slowest rank ran for %s, but the figures use the mean, %s.",
            run->folder, duration(run->slowest_rank_ns).text, duration(mean_ns).text);
    if (run->is_size_stated)
        return;
    if (needs_more_threads(run->busy_cores, run->size.threads))
        say(words, &words->warnings,
            "%s counts as %s a rank, but kept %.1f cores a rank busy. State its size as %s=%uxTHREADS.",
            run->folder, plural(run->size.threads, "thread").text, run->busy_cores, run->folder,
            run->size.ranks);
    else if (run->in_profile.threads > 1 && run->in_profile.threads < run->size.threads)
        say(words, &words->warnings,
            "%s counts as %u threads a rank, though only %u timed a region. If that is wrong, state its size "
            "as %s=%ux%u.",
            run->folder, run->size.threads, run->in_profile.threads, run->folder, run->size.ranks,
            run->in_profile.threads);
}

static void doubt_point(struct scaling_words *words, const struct scaling *scaling, uint32_t index) {
    const double far_apart = 1.25;
    const struct scaling_point *point = &scaling->points.items[index];
    if (point->most_ns > far_apart * point->least_ns)
        say(words, &words->warnings,
            "The %u runs on %s took from %s to %s, and are averaged. If their sizes differ, state them as "
            "DIR=RANKSxTHREADS.",
            point->runs, size_in_words(scaling, index).text, duration(point->least_ns).text,
            duration(point->most_ns).text);
}

/* One series is enough to tell that the work differs. */
static void doubt_steps(struct scaling_words *words, const struct scaling *scaling) {
    const double least_part_of_run = 0.05;
    for (uint32_t i = 0; i < scaling->comparison.regions.count; i++) {
        for (uint32_t point = last_point(scaling); point > BASE_POINT; point--) {
            if (!scaling->comparison.regions.items[i].is_series ||
                !has_other_calls_than_base(scaling, point, i) ||
                measured_at(scaling, point, i, MEASURE_TOTAL) <
                    least_part_of_run * whole_run_at(scaling, point).ns)
                continue;
            say(words, &words->warnings,
                "%s has %.0f steps a rank on %s and %.0f on %s, so the runs may not have done the same work.",
                quoted(scaling, i).text, calls_a_rank(scaling, BASE_POINT, i),
                size_in_words(scaling, BASE_POINT).text, calls_a_rank(scaling, point, i),
                size_in_words(scaling, point).text);
            return;
        }
    }
}

static void doubt_mpi_calls(struct scaling_words *words, const struct scaling *scaling) {
    const char *with = NULL, *without = NULL;
    for (size_t i = scaling->runs.count; i-- > 0;)
        *(scaling->comparison.runs.items[i].has_mpi ? &with : &without) = scaling->runs.items[i].folder;
    if (with && without)
        say(words, &words->warnings,
            "MPI calls were timed in %s but not in %s. If that used MPI too, run it with 'phase run "
            "--parallel'.",
            with, without);
}

void words_add_run(struct scaling_words *words, const char *folder, const struct run *run) {
    if (run->abnormal_ranks > 0)
        say(words, &words->warnings, "%s did not finish. %s", folder, ending_of(run).text);
    for (size_t i = 0; i < run->notes.count; i++)
        say(words, &words->notes, "%s: %s %s", folder, count_of(run->notes.items[i].count).text,
            run_text(run, run->notes.items[i].text).start);
}

void words_finish(struct scaling_words *words, const struct scaling *scaling) {
    judge_run(words, scaling);
    judge_regions(words, scaling);
    for (size_t i = 0; i < scaling->runs.count; i++)
        doubt_run(words, scaling, i);
    for (uint32_t i = 0; i < scaling->points.count; i++)
        doubt_point(words, scaling, i);
    doubt_steps(words, scaling);
    doubt_mpi_calls(words, scaling);
    if (scaling->has_dissolved_constructs)
        say(words, &words->notes,
            "The work of OpenMP constructs that the run on %s lacks counts as self time of the regions "
            "around "
            "them.",
            size_in_words(scaling, BASE_POINT).text);
}

void words_free(struct scaling_words *words) {
    VEC_FREE(words->verdict);
    VEC_FREE(words->warnings);
    VEC_FREE(words->notes);
    arena_free(&words->storage);
}
