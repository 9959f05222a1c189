/* Findings on a run whose MPI calls and OpenMP constructs were timed. */
#include "report/findings/kinds.h"

#include "analysis/parallel/efficiency.h"
#include "analysis/parallel/late_ranks.h"
#include "base/clock.h"
#include "report/text/losses.h"

enum { LEAST_PERCENT = 5, LEAST_NS = NS_PER_SECOND / 50 };

/* One way of losing time, over all its lines. */
enum topic { MPI_WAITING, MPI_TRANSFER, THREADS_WAITING, FORK_JOIN, SERIAL_CODE, TOPICS };

struct telling {
    struct evidence *evidence;
    double run_ns; /* as efficiencies have it */
    const struct loss_row *worst;
    double worst_ns;
    double all_ns;
};

static double part_of(const struct loss_row *row, enum topic topic) {
    switch (row->kind) {
    case LOSS_MPI:
        return topic == MPI_WAITING    ? row->waiting_ns
               : topic == MPI_TRANSFER ? row->lost_ns - row->waiting_ns
                                       : 0;
    case LOSS_FORK_JOIN:
        return topic == FORK_JOIN ? row->lost_ns : 0;
    case LOSS_SERIAL:
        return topic == SERIAL_CODE ? row->lost_ns : 0;
    default:
        return topic == THREADS_WAITING ? row->lost_ns : 0;
    }
}

static struct label share_of(const struct telling *telling, double ns) {
    return label_of("%.0f%%", fmax(fmin(percent_of(ns, telling->run_ns), 100), 1));
}

/* "31% of the run in X", or "31% of the run, most of all (12%) in X" if other lines have much of it. */
static void put_share_and_place(struct output *words, const struct telling *telling) {
    static const double nearly_all = 0.85, whole_run = 0.95;
    const struct loss_row *worst = telling->worst;
    const bool is_alone = telling->worst_ns >= nearly_all * telling->all_ns;
    put_format(words, "%s of the run",
               share_of(telling, is_alone ? telling->worst_ns : telling->all_ns).text);
    if (telling->run_ns < whole_run * telling->evidence->run_ns)
        put_string(words, " (less MPI's start and end)");
    if (!is_alone)
        put_format(words, ", most of all (%s)", share_of(telling, telling->worst_ns).text);
    if (worst->kind == LOSS_SERIAL) {
        put_format(words, worst->node == RUN_ROOT ? " outside parallel regions" : " while one thread runs %s",
                   mention(&telling->evidence->outline, worst->node).text);
        return;
    }
    put_format(
        words, " %s %s",
        worst->kind == LOSS_MPI         ? "in"
        : worst->kind == LOSS_FORK_JOIN ? "for"
                                        : "at",
        loss_name(&telling->evidence->outline, worst, worst->kind == LOSS_AT_END ? "the end of " : "").text);
    if (worst->place.text[0])
        put_format(words, " (%s)", worst->place.text);
}

static void put_culprit(struct output *words, const struct outline *outline, const struct loss_row *loss) {
    const struct culprit *culprit = &loss->culprit;
    const bool is_named = culprit->rank != NONE || culprit->thread != NONE;
    const bool is_several = culprit->anonymity == CULPRIT_SEVERAL;
    if (is_named)
        put_format(words, ", mostly for %s", culprit_name(culprit).text);
    else if (is_several)
        put_format(words, ", for %s", culprit_name(culprit).text);
    else if (culprit->anonymity == CULPRIT_CHANGES)
        put_format(words, ", for a %s that changes from one time to the next",
                   culprit->is_thread ? "thread" : "rank");
    if (culprit->node == NONE)
        return;
    const char *const ending = is_several ? " up to" : "s";
    put_format(words, is_named || is_several ? ", which " : " and ");
    if (!culprit_has_region(outline, culprit))
        put_format(words, "work%s %s longer than the mean", ending, duration(culprit->extra_ns).text);
    else
        put_format(words, "spend%s %s more than the mean in %s", ending, duration(culprit->extra_ns).text,
                   mention(outline, culprit->node).text);
}

static void put_sentence(struct output *words, const struct telling *telling, enum topic topic) {
    static const char *const openings[] = {[MPI_WAITING] = "Ranks wait ",
                                           [MPI_TRANSFER] = "MPI's own work takes ",
                                           [THREADS_WAITING] = "Threads wait ",
                                           [FORK_JOIN] = "Starting and ending teams takes ",
                                           [SERIAL_CODE] = "Threads are idle "};
    const struct loss_row *worst = telling->worst;
    const bool is_undivided = topic == MPI_TRANSFER && !run_has_call_times(telling->evidence->run);
    put_string(words, is_undivided ? "MPI's own work, or waiting in turn, takes " : openings[topic]);
    put_share_and_place(words, telling);
    if (topic == MPI_WAITING || topic == THREADS_WAITING)
        put_culprit(words, &telling->evidence->outline, worst);
    if (topic == MPI_TRANSFER || topic == FORK_JOIN)
        put_format(words, ", with %s", plural((uint64_t)fmin(worst->calls, 1e18), "call").text);
    if (topic == MPI_TRANSFER && worst->bytes_sent > 0)
        put_format(words, " of %s", byte_size((uint64_t)fmin(worst->bytes_sent / worst->calls, 1e18)).text);
}

static void tell(struct telling *telling, enum topic topic, const struct efficiency *whole) {
    static const char *const kinds[] = {"mpi_waiting", "mpi_transfer", "thread_waiting", "fork_join",
                                        "serial"};
    static const double even = 0.9;
    struct evidence *evidence = telling->evidence;
    const struct loss_row *worst = telling->worst;
    struct finding finding = about_time(evidence, kinds[topic], "parallel", worst->node, telling->all_ns);
    finding.place = worst->place;
    char text[sizeof finding.text];
    struct output words = output_to_string(text, sizeof text);
    put_sentence(&words, telling, topic);
    if (topic == MPI_WAITING && worst->culprit.node == NONE && worst->culprit.rank == NONE &&
        whole->load_balance >= even && ranks_wait_for_each_other(evidence->run, worst))
        put_string(&words, "; their work is even in total, so they take turns at waiting");
    offer(evidence, finding, "%s", output_string(&words));
    if (topic == MPI_WAITING)
        evidence->waited_for = worst->culprit.node;
}

void find_parallel_losses(struct evidence *evidence) {
    const struct run *run = evidence->run;
    SCOPED_VEC efficiency_rows rows = {0};
    efficiency_list(&rows, run, &evidence->outline);
    if (rows.count == 0)
        return;
    struct losses losses = {0};
    losses_build(&losses, run, &evidence->outline);
    for (enum topic topic = MPI_WAITING; topic < TOPICS; topic++) {
        struct telling telling = {evidence, efficiency_run_ns(run)};
        for (size_t i = 0; i < losses.rows.count; i++) {
            const double ns = part_of(&losses.rows.items[i], topic);
            telling.all_ns += ns;
            telling.worst = ns > telling.worst_ns ? &losses.rows.items[i] : telling.worst;
            telling.worst_ns = fmax(ns, telling.worst_ns);
        }
        if (telling.worst && telling.all_ns >= LEAST_NS &&
            percent_of(telling.all_ns, telling.run_ns) >= LEAST_PERCENT)
            tell(&telling, topic, &rows.items[0].efficiency);
    }
    losses_free(&losses);
}
