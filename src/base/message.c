#include "base/message.h"

#include "base/output.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

enum { MESSAGE_SIZE = 1500 };

void message(const char *format, ...) {
    const int saved_errno = errno;
    char words[MESSAGE_SIZE];
    struct output raw = output_to_string(words, sizeof words);
    va_list arguments;
    va_start(arguments, format);
    put_format_list(&raw, format, arguments);
    va_end(arguments);

    /* One write, so that the lines of several ranks do not mix. */
    char buffer[MESSAGE_SIZE + 500];
    struct output line = output_to_descriptor(STDERR_FILENO, buffer, sizeof buffer);
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    put_string(&line, "phase: ");
    put_printable(&line, (struct text){words, raw.length});
    put_string(&line, raw.error ? "...\n" : "\n");
    output_flush(&line);
    pthread_setcancelstate(cancel_state, NULL);
    errno = saved_errno;
}

const char *error_text(int error) {
#if __GLIBC_PREREQ(2, 32)
    const char *text = strerrordesc_np(error);
    return text ? text : "unknown error";
#else
    return strerror(error);
#endif
}
