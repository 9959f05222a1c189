#include "profile/files/progress.h"

#include "base/output.h"

#include <errno.h>
#include <signal.h>
#include <sys/time.h>
#include <unistd.h>

enum { TICKS_PER_SECOND = 4 };

static struct {
    const char *verb;
    size_t done;
    size_t files;
    uint32_t ticks;
    bool is_running;
    bool is_shown;
} progress;

/* Leaves the cursor at the start of the line. */
static void write_line(bool has_words) {
    char buffer[100];
    struct output line = output_to_descriptor(STDERR_FILENO, buffer, sizeof buffer);
    if (has_words)
        put_format(&line, "phase: %s file %zu of %zu (%u s)", LOAD(progress.verb), LOAD(progress.done) + 1,
                   LOAD(progress.files), 1 + progress.ticks++ / TICKS_PER_SECOND);
    put_string(&line, "\033[K\r");
    STORE(progress.is_shown, has_words);
    output_flush(&line);
}

static void draw(int signal) {
    const int saved_errno = errno;
    if (LOAD(progress.files) > 0)
        write_line(true);
    errno = saved_errno;
}

void progress_begin(void) {
    progress.ticks = 0;
    progress.files = 0;
    progress.is_running = isatty(STDERR_FILENO);
    if (!progress.is_running)
        return;
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = draw, .sa_flags = SA_RESTART}, NULL);
    const struct itimerval timer = {.it_value.tv_sec = 1, .it_interval.tv_usec = 1000000 / TICKS_PER_SECOND};
    setitimer(ITIMER_REAL, &timer, NULL);
}

void progress_set(const char *verb, size_t done, size_t files) {
    STORE(progress.verb, verb);
    STORE(progress.done, done);
    PUBLISH(progress.files, files);
}

void progress_erase(void) {
    if (LOAD(progress.is_shown))
        write_line(false);
}

void progress_end(void) {
    if (progress.is_running)
        setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    progress.is_running = false;
    progress_erase();
}
