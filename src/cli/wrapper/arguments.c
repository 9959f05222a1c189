#include "cli/wrapper/arguments.h"

#include "base/arena.h"
#include "base/files.h"
#include "cli/common/child.h"

#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

void add_words(struct arguments *arguments, const char *const *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        VEC_PUSH(arguments->words, words[i]);
}

const char *word_of(const char *format, ...) {
    static struct arena storage;
    va_list arguments, again;
    va_start(arguments, format);
    va_copy(again, arguments);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    char *text = arena_alloc(&storage, size);
    vsnprintf(text, size, format, again);
    va_end(again);
    va_end(arguments);
    return text;
}

/* Leads a stream into a file in memory, and gives a descriptor for where it went before. */
static int divert(int stream) {
    const int before = fcntl(stream, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    const int file = memfd_create("output", 0);
    if (file != stream) {
        dup2(file, stream);
        close(file);
    }
    return before;
}

static void collect(int stream, int before, struct whole_file *file) {
    const size_t known = file->bytes.count, added = (size_t)MAX(lseek(stream, 0, SEEK_END), 0);
    VEC_RESIZE(file->bytes, known + added);
    if (added > 0 && pread(stream, file->bytes.items + known, added, 0) < 0)
        file->bytes.count = known;
    dup2(before, stream);
    close(before);
}

int hold_output(struct held_output *held, int (*step)(void *context), void *context) {
    const int out = divert(STDOUT_FILENO), errors = divert(STDERR_FILENO);
    const int result = step(context);
    collect(STDOUT_FILENO, out, &held->out);
    collect(STDERR_FILENO, errors, &held->errors);
    return result;
}

void show_output(struct held_output *held) {
    const struct text out = whole_file_text(&held->out), errors = whole_file_text(&held->errors);
    fwrite(errors.start, 1, errors.length, stderr);
    fwrite(out.start, 1, out.length, stdout);
    fflush(stdout);
    drop_output(held);
}

void drop_output(struct held_output *held) {
    whole_file_free(&held->out);
    whole_file_free(&held->errors);
}

static int run_words(void *words) {
    return run_child(words, NULL);
}

int run_arguments(struct arguments *arguments, struct held_output *held) {
    VEC_PUSH(arguments->words, NULL);
    const int status =
        held ? hold_output(held, run_words, arguments->words.items) : run_words(arguments->words.items);
    VEC_FREE(arguments->words);
    return status;
}

bool is_final(int status) {
    const int signal = status - STATUS_BY_SIGNAL;
    return status == STATUS_NOT_EXECUTABLE || status == STATUS_NOT_FOUND || signal == SIGINT ||
           signal == SIGTERM || signal == SIGHUP || signal == SIGQUIT;
}
