/* gfortran is a driver, which runs the compiler proper, f951, once for each source. Under -wrapper it runs
 * each of its steps through a program of our choice. `phase fc` so gets f951's line with every option on it,
 * whichever script or configuration added it, and the driver goes on naming all the files. */
#include "cli/wrapper/build.h"

#include "base/files.h"
#include "base/message.h"
#include "instrument/scan/syntax.h"
#include "phase.h"
#include "select/generated_code.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

/* The words of -wrapper have commas between them, and scripts tend to split them at blanks. Paths in /proc
 * have neither. */
static const char *own_program(void) {
    return word_of("/proc/%d/exe", getpid());
}

static const char *copy_of_select_file(const struct rules *rules) {
    const struct text text = whole_file_text(&rules->selection.file);
    const int file = memfd_create("select", MFD_CLOEXEC);
    dprintf(file, "%.*s", TEXT_ARGUMENTS(text));
    return word_of("/proc/%d/fd/%d", getpid(), file);
}

/* A script may drop the option, or run the compiler in a container, where this process is out of reach. */
static bool hands_over_steps(const struct compiler_line *line) {
    struct arguments arguments = {0};
    for (size_t i = 0, count = command_length(line); i < count; i++)
        ADD_WORDS(&arguments, line->words.items[i].text);
    ADD_WORDS(&arguments, "-wrapper", word_of("%s,--version", own_program()), "-fsyntax-only", "-xf95",
              "/dev/null");
    struct held_output answer = {0};
    run_arguments(&arguments, &answer);
    const bool has_answered = text_find(whole_file_text(&answer.out), "phase " PHASE_VERSION);
    drop_output(&answer);
    return has_answered;
}

bool run_gcc_driver(const struct build *build, int *status) {
    static const char *const detail_options[] = {
        [DETAIL_ONE_LINE] = "", [DETAIL_NONE] = ",--quiet", [DETAIL_ALL] = ",--verbose"};
    if (has_word(&build->line, "-wrapper") || !hands_over_steps(&build->line))
        return false;
    struct arguments arguments = {0};
    add_line(&arguments, &build->line, 0);
    add_library(&arguments, build);
    ADD_WORDS(&arguments, "-wrapper",
              word_of("%s,fc,--" GCC_STEP_OPTION "%s,--select=%s%s%s", own_program(),
                      build->option_for_counters ? word_of("=%s", build->option_for_counters) : "",
                      copy_of_select_file(&build->rules), detail_options[build->detail],
                      tau_options_for_step(&build->tau)));
    *status = run_arguments(&arguments, NULL);
    return true;
}

/* A name that is set to another makes the assembler refer to that one. A file may define any of them itself.
 */
bool wrap_calls_in_assembly(const struct compiler_line *line) {
    const bool is_piped = !line->output || strcmp(line->output, "-") == 0;
    FILE *stream = is_piped ? stdout : fopen(line->output, "ae");
    for (struct text rest = text_of(WRAPPED_FUNCTIONS); stream && rest.length > 0;) {
        const struct text name = text_split(&rest, " ");
        fprintf(stream, "\t.ifndef %.*s\n\t.set %.*s, __wrap_%.*s\n\t.endif\n", TEXT_ARGUMENTS(name),
                TEXT_ARGUMENTS(name), TEXT_ARGUMENTS(name));
    }
    if (stream && (is_piped ? fflush(stream) : fclose(stream)) == 0)
        return true;
    message("cannot write %s: %s", line->output, error_text(errno));
    return false;
}
