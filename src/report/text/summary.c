#include "report/text/summary.h"

#include "report/text/terminal.h"
#include "report/text/units.h"

#include <signal.h>
#include <stdio.h>

static const char *signal_name(uint32_t signal) {
#define NAMED(signal) [signal] = #signal
    static const char *const names[] = {
        NAMED(SIGSEGV), NAMED(SIGBUS),  NAMED(SIGFPE),    NAMED(SIGILL),   NAMED(SIGABRT), NAMED(SIGTERM),
        NAMED(SIGINT),  NAMED(SIGQUIT), NAMED(SIGXCPU),   NAMED(SIGHUP),   NAMED(SIGPIPE), NAMED(SIGUSR1),
        NAMED(SIGUSR2), NAMED(SIGALRM), NAMED(SIGVTALRM), NAMED(SIGPROF),  NAMED(SIGXFSZ), NAMED(SIGTRAP),
        NAMED(SIGSYS),  NAMED(SIGIO),   NAMED(SIGPWR),    NAMED(SIGSTKFLT)};
    return signal < COUNT_OF(names) && names[signal] ? names[signal] : "a signal";
}

struct sentence ending_of(const struct run *run) {
    const struct process *process = &run->abnormal;
    struct sentence sentence = {""};
    struct output words = output_to_string(sentence.text, sizeof sentence.text);
    if (run->abnormal_ranks == 0)
        return sentence;
    if (run->abnormal_ranks > 1)
        put_format(&words, "Rank %u (and %u more that did not exit): ", process->rank,
                   run->abnormal_ranks - 1);
    else if (run->ranks > 1)
        put_format(&words, "Rank %u: ", process->rank);
    if (process->ending == ENDING_SIGNAL)
        put_format(&words, "Ended by %s (signal %u).", signal_name(process->signal), process->signal);
    else if (process->ending == ENDING_STRICT)
        put_string(&words, "Ended by PHASE_STRICT at the first violation.");
    else
        put_string(&words, "Saved while running: still going, or killed since.");
    put_string(&words, " Open regions count up to then.");
    output_string(&words);
    return sentence;
}

void print_run_line(const struct run *run, struct text title, size_t title_columns) {
    uint32_t threads = run->threads; /* a sampled thread may have timed no region */
    for (size_t i = 0; i < run->code.samplings.count && run->chosen_threads.count == 0; i++)
        threads = MAX(threads, run->code.samplings.items[i].threads);
    const bool is_hybrid = run->ranks > 1 && threads > 1;
    printf("%s", style(STYLE_BOLD));
    print_text(title, title_columns);
    printf("%s: %s on %s, %s%s%s\n", style(STYLE_PLAIN),
           duration((double)run->nodes.items[RUN_ROOT].time.busiest_total / run->ranks).text,
           plural(run->ranks, "rank").text, is_hybrid ? "up to " : "", plural(threads, "thread").text,
           is_hybrid ? " each" : "");
    if (run->abnormal_ranks > 0) {
        fputs(style(STYLE_WARNING), stdout);
        print_wrapped(text_of(ending_of(run).text), 0);
        fputs(style(STYLE_PLAIN), stdout);
    }
}

void print_run_header(const struct run *run) {
    enum { FIGURE_COLUMNS = 52 };
    const struct text command = run_metadata(run, "Command Line");
    print_run_line(run, command.length > 0 ? command : text_of("Profile"),
                   terminal_columns() - FIGURE_COLUMNS);
}

void print_selection(const char *noun, const struct selection *selection) {
    char list[MAX_SELECTED_RANGES * sizeof "2147483647-2147483647, "];
    struct output text = output_to_string(list, sizeof list);
    for (uint32_t i = 0; i < selection->count; i++) {
        const struct selected_range range = selection->ranges[i];
        put_format(&text, i > 0 ? ", %u" : "%u", range.first);
        if (range.last > range.first)
            put_format(&text, range.last == INT32_MAX ? " and up" : "-%u", range.last);
    }
    if (selection->count > 0)
        print_paragraph("Only %s%s %s.", noun, strpbrk(output_string(&text), " -") ? "s" : "",
                        output_string(&text));
}

void print_basis(const struct run *run, enum basis basis) {
    static const char *const phrases[][2] = {
        [BASIS_BUSIEST_THREAD] = {"those of the busiest thread", "the mean over ranks of the busiest thread"},
        [BASIS_ALL_THREADS] = {"summed over threads", "summed over threads, then averaged over ranks"},
    };
    if (run->ranks > 1 || run->threads > 1)
        print_paragraph("Times are %s; calls are summed.",
                        run->threads > 1 ? phrases[basis][run->ranks > 1] : "the mean over ranks");
}

struct label rank_mean(const struct run *run, uint128 ns) {
    return duration((double)ns / run->ranks);
}

void print_notes(const struct run *run) {
    if (run->notes.count > 0)
        print_heading("Notes");
    print_note_lines(run);
}

void print_note_lines(const struct run *run) {
    for (size_t i = 0; i < run->notes.count; i++) {
        const int indent = printf("%11s  ", count_of(run->notes.items[i].count).text);
        print_wrapped(run_text(run, run->notes.items[i].text), (size_t)indent);
    }
}
