#include "profile/reading.h"

#include "base/output.h"

#include <stdlib.h>

struct lines lines_of(struct text file, struct read_error *error) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (file.length >= 3 && memcmp(file.start, byte_order_mark, 3) == 0)
        file = (struct text){file.start + 3, file.length - 3};
    *error = (struct read_error){0};
    return (struct lines){file, {file.start, 0}, error};
}

static bool is_space(char character) {
    return character == ' ' || character == '\t' || character == '\r';
}

bool lines_next(struct lines *lines) {
    while (lines->rest.length > 0) {
        const char *start = lines->rest.start, *const file_end = start + lines->rest.length;
        const char *end = memchr(start, '\n', lines->rest.length);
        lines->rest = end ? (struct text){end + 1, (size_t)(file_end - end - 1)} : (struct text){file_end, 0};
        lines->error->line++;
        for (end = end ? end : file_end; end > start && is_space(end[-1]);)
            end--;
        while (start < end && is_space(*start))
            start++;
        lines->line = (struct text){start, (size_t)(end - start)};
        if (end > start)
            return true;
    }
    return false;
}

bool read_failed(struct read_error *error, const char *format, ...) {
    struct output cause = output_to_string(error->cause, sizeof error->cause);
    va_list arguments;
    va_start(arguments, format);
    put_format_list(&cause, format, arguments);
    va_end(arguments);
    output_string(&cause);
    return false;
}

bool read_real(struct text word, double *value) {
    char digits[64];
    if (word.length == 0 || word.length >= sizeof digits)
        return false;
    struct text rest = word;
    if (take_short_decimal(&rest, value) && rest.length == 0)
        return true;
    memcpy(digits, word.start, word.length);
    digits[word.length] = '\0';
    char *end;
    *value = strtod(digits, &end);
    return end == digits + word.length;
}
