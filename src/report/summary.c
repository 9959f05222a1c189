#include "report/summary.h"

#include "report/terminal.h"
#include "report/units.h"

#include <signal.h>
#include <stdio.h>

static const char *signal_name(uint32_t signal) {
#define NAMED(signal) [signal] = #signal
    static const char *const names[] = {NAMED(SIGSEGV), NAMED(SIGBUS),  NAMED(SIGFPE), NAMED(SIGILL),
                                        NAMED(SIGABRT), NAMED(SIGTERM), NAMED(SIGINT), NAMED(SIGQUIT),
                                        NAMED(SIGXCPU), NAMED(SIGHUP),  NAMED(SIGPIPE)};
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

void print_run_header(const struct run *run) {
    const struct text command = run_metadata(run, "Command Line");
    printf("%s", style(STYLE_BOLD));
    print_text(command.length > 0 ? command : text_of("Profile"), terminal_columns() / 2);
    printf("%s: %s on %s, %s%s\n", style(STYLE_PLAIN),
           duration((double)run->nodes.items[RUN_ROOT].elapsed_ns / run->ranks).text,
           plural(run->ranks, "rank").text, plural(run->threads, "thread").text,
           run->ranks > 1 && run->threads > 1 ? " at most each" : "");
    if (run->abnormal_ranks > 0) {
        fputs(style(STYLE_WARNING), stdout);
        print_wrapped(text_of(ending_of(run).text), 0);
        fputs(style(STYLE_PLAIN), stdout);
    }
}

void print_notes(const struct run *run) {
    if (run->notes.count > 0)
        print_heading("Notes");
    for (size_t i = 0; i < run->notes.count; i++) {
        const int indent = printf("%11s  ", count_of(run->notes.items[i].count).text);
        print_wrapped(run_text(run, run->notes.items[i].text), (size_t)indent);
    }
}
