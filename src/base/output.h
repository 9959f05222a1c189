/* Buffered, formatted output without stdio, malloc, locale or floating point, so it is safe in a signal
 * handler. A failed write raises neither SIGPIPE nor SIGXFSZ. */
#pragma once

#include "base/compiler.h"
#include "base/text.h"

#include <stdarg.h>

struct output {
    char *buffer;
    size_t capacity;
    size_t length;
    int descriptor; /* -1 for a string */
    int error;      /* the first errno; ENAMETOOLONG when a string was cut */
    size_t lacking; /* the bytes that were cut */
};

struct output output_to_descriptor(int descriptor, char *buffer, size_t capacity);
/* Builds a string in `buffer`, cutting what does not fit. */
struct output output_to_string(char *buffer, size_t capacity);
/* Ends the string with a NUL and gives it. */
const char *output_string(struct output *output);
/* Writes out the buffer. Gives 0 or the first errno. */
int output_flush(struct output *output);

/* The rare part of put_bytes. */
void put_bytes_past_buffer(struct output *output, const char *bytes, size_t length);
void put_unsigned(struct output *output, uint64_t number);
/* Like "%.*G" in the C locale, for 1 to 17 digits. Infinities and NaNs become the largest finite number. */
void put_real(struct output *output, double number, uint32_t digits);
/* Spells control characters and malformed UTF-8 as \xNN. */
void put_printable(struct output *output, struct text text);

static inline void put_bytes(struct output *output, const char *bytes, size_t length) {
    if (UNLIKELY(length > output->capacity - output->length)) {
        put_bytes_past_buffer(output, bytes, length);
        return;
    }
    char *const to = output->buffer + output->length;
    output->length += length;
    memcpy(to, bytes, length);
}

static inline void put_string(struct output *output, const char *string) {
    put_bytes(output, string, strlen(string));
}

static inline void put_char(struct output *output, char character) {
    put_bytes(output, &character, 1);
}

/* Knows %s, %.*s, %c, %% and %d, %u, %x with an optional 0N width and l or z. */
void put_format(struct output *output, const char *format, ...) PRINTF_LIKE(2, 3);
void put_format_list(struct output *output, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
