#include "cli/common/export_file.h"

#include "base/message.h"
#include "cli/common/command.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BUFFER_SIZE = 64 << 10 };

struct replacement {
    file_writer *writer;
    const void *context;
    sigset_t usual_mask;
};

static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP};
static char temporary[PATH_MAX];

/* After the rename there is nothing of that name. */
static void remove_temporary(void) {
    unlink(temporary);
}

static void on_interrupt(int number) {
    remove_temporary();
    raise(number);
}

/* Interrupts are held back until the temporary file's name is known. */
static int write_temporary(struct output *output, const void *context) {
    const struct replacement *replacement = context;
    char link[32];
    snprintf(link, sizeof link, "/proc/self/fd/%d", output->descriptor);
    static bool is_registered;
    const ssize_t length = readlink(link, temporary, sizeof temporary - 1);
    temporary[MAX(length, 0)] = '\0';
    is_registered = is_registered || atexit(remove_temporary) == 0;
    sigprocmask(SIG_SETMASK, &replacement->usual_mask, NULL);
    return replacement->writer(output, replacement->context);
}

static int replace(const char *path, file_writer *writer, const void *context) {
    struct replacement replacement = {writer, context};
    struct sigaction action = {.sa_handler = on_interrupt, .sa_flags = (int)SA_RESETHAND}, before;
    sigset_t held;
    sigemptyset(&held);
    for (size_t i = 0; i < COUNT_OF(interrupts); i++) {
        sigaddset(&held, interrupts[i]);
        if (sigaction(interrupts[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(interrupts[i], &action, NULL);
    }
    sigprocmask(SIG_BLOCK, &held, &replacement.usual_mask);
    const int error = file_replace(path, write_temporary, &replacement);
    sigprocmask(SIG_SETMASK, &replacement.usual_mask, NULL);
    return error;
}

static int write_to_descriptor(int descriptor, file_writer *writer, const void *context) {
    static char buffer[BUFFER_SIZE];
    struct output output = output_to_descriptor(descriptor, buffer, sizeof buffer);
    const int error = writer(&output, context);
    return error != 0 ? error : output_flush(&output);
}

int write_export_file(const char *path, file_writer *writer, const void *context) {
    if (!path)
        return write_to_descriptor(STDOUT_FILENO, writer, context);
    /* A rename would put a plain file in the place of a device, a named pipe or a symbolic link. */
    struct stat status;
    char target[PATH_MAX];
    if (stat(path, &status) != 0 || S_ISREG(status.st_mode))
        return replace(realpath(path, target) ? target : path, writer, context);
    const int descriptor = open(path, O_WRONLY | O_CLOEXEC);
    if (descriptor < 0)
        return errno;
    const int error = write_to_descriptor(descriptor, writer, context);
    close(descriptor);
    return error;
}

void end_if_pipe_closed(int error) {
    if (error != EPIPE)
        return;
    raise(SIGPIPE);
    exit(STATUS_BAD_INPUT);
}

bool export_succeeded(const char *path, int error) {
    end_if_pipe_closed(error);
    if (error > 0)
        message("cannot write %s: %s", path ? path : "the output", error_text(error));
    return error == 0;
}
