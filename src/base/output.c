#include "base/output.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

struct output output_to_descriptor(int descriptor, char *buffer, size_t capacity) {
    return (struct output){.buffer = buffer, .capacity = capacity, .descriptor = descriptor};
}

struct output output_to_string(char *buffer, size_t capacity) {
    return output_to_descriptor(-1, buffer, capacity - 1);
}

const char *output_string(struct output *output) {
    output->buffer[output->length] = '\0';
    return output->buffer;
}

static int write_all(int descriptor, const char *bytes, size_t length) {
    while (length > 0) {
        const ssize_t written = write(descriptor, bytes, length);
        if (written < 0 && errno != EINTR)
            return errno;
        if (written > 0) {
            bytes += written;
            length -= (size_t)written;
        }
    }
    return 0;
}

/* The kernel sends these two signals to the writing thread, which can hold them back and then drop them. */
static int write_without_signals(int descriptor, const char *bytes, size_t length) {
    sigset_t held, before;
    sigemptyset(&held);
    sigaddset(&held, SIGPIPE);
    sigaddset(&held, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &held, &before);
    const int error = write_all(descriptor, bytes, length);
    if (error == EPIPE || error == EFBIG)
        sigtimedwait(&held, NULL, &(struct timespec){0});
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return error;
}

int output_flush(struct output *output) {
    if (output->error == 0 && output->length > 0)
        output->error = write_without_signals(output->descriptor, output->buffer, output->length);
    output->length = 0;
    return output->error;
}

void put_bytes_past_buffer(struct output *output, const char *bytes, size_t length) {
    for (;;) {
        const size_t part = MIN(length, output->capacity - output->length);
        memcpy(output->buffer + output->length, bytes, part);
        output->length += part;
        if (part == length)
            return;
        if (output->descriptor < 0) {
            output->error = ENAMETOOLONG;
            output->lacking += length - part;
            return;
        }
        output_flush(output);
        bytes += part;
        length -= part;
    }
}

static NEVER_INLINE void put_digits(struct output *output, uint64_t number, uint32_t base, size_t width) {
    char digits[20];
    size_t count = 0;
    do {
        digits[sizeof digits - ++count] = "0123456789abcdef"[number % base];
        number /= base;
    } while (number > 0);
    for (; width > count; width--)
        put_char(output, '0');
    for (; count > 0; count--)
        put_char(output, digits[sizeof digits - count]);
}

static size_t decimal_length(uint64_t number) {
    size_t length = 1;
    for (; number >= 10000; number /= 10000)
        length += 4;
    return length + (number >= 10) + (number >= 100) + (number >= 1000);
}

/* Large files are mostly numbers, so the digits go straight to their place when there is room. */
void put_unsigned(struct output *output, uint64_t number) {
    const size_t length = decimal_length(number);
    if (UNLIKELY(length > output->capacity - output->length)) {
        put_digits(output, number, 10, 0);
        return;
    }
    output->length += length;
    char *digit = output->buffer + output->length;
    for (; number >= 10; number /= 10)
        *--digit = (char)('0' + number % 10);
    digit[-1] = (char)('0' + number);
}

static void put_signed_digits(struct output *output, int64_t number, size_t width) {
    if (number < 0)
        put_char(output, '-');
    put_digits(output, number < 0 ? 0 - (uint64_t)number : (uint64_t)number, 10, width);
}

void put_printable(struct output *output, struct text text) {
    while (text.length > 0) {
        size_t length = utf8_printable_length(text);
        if (length > 0) {
            put_bytes(output, text.start, length);
        } else {
            put_string(output, "\\x");
            put_digits(output, (uint8_t)text.start[0], 16, 2);
            length = 1;
        }
        text.start += length;
        text.length -= length;
    }
}

void put_format_list(struct output *output, const char *format, va_list arguments) {
    for (; *format; format++) {
        if (*format != '%') {
            const char *end = strchrnul(format, '%');
            put_bytes(output, format, (size_t)(end - format));
            format = end - 1;
            continue;
        }
        size_t width = 0;
        for (format++; *format >= '0' && *format <= '9'; format++)
            width = width * 10 + (size_t)(*format - '0');
        size_t limit = SIZE_MAX;
        if (*format == '.') {
            limit = (size_t)va_arg(arguments, int);
            format += 2;
        }
        const bool is_long = *format == 'l' || *format == 'z';
        format += is_long;
        if (*format == 's') {
            const char *string = va_arg(arguments, const char *);
            put_bytes(output, string, limit == SIZE_MAX ? strlen(string) : strnlen(string, limit));
        } else if (*format == 'c') {
            put_char(output, (char)va_arg(arguments, int));
        } else if (*format == 'd') {
            put_signed_digits(output, is_long ? va_arg(arguments, long) : va_arg(arguments, int), width);
        } else if (*format == 'u' || *format == 'x') {
            const uint64_t number = is_long ? va_arg(arguments, unsigned long) : va_arg(arguments, unsigned);
            put_digits(output, number, *format == 'u' ? 10 : 16, width);
        } else {
            put_char(output, *format);
        }
    }
}

void put_format(struct output *output, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    put_format_list(output, format, arguments);
    va_end(arguments);
}
