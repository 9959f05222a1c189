/* A file's bytes in memory, outside the heap. */
#pragma once

#include "base/files.h"
#include "base/vec.h"

struct whole_file {
    VEC(char) bytes;
};

/* Gives 0 or an errno, which is EFBIG for more than `limit` bytes. Free the file either way. */
int whole_file_read(struct whole_file *file, const char *path, size_t limit);
/* The same for what `writer` writes. It runs a second time if that did not fit, and must write the same. */
int whole_file_write(struct whole_file *file, file_writer *writer, const void *context);

static inline struct text whole_file_text(const struct whole_file *file) {
    return file->bytes.count > 0 ? (struct text){file->bytes.items, file->bytes.count} : text_of("");
}

static inline void whole_file_free(struct whole_file *file) {
    VEC_FREE(file->bytes);
}

static inline struct text without_byte_order_mark(struct text text) {
    const size_t mark = text.length >= 3 && memcmp(text.start, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    return (struct text){text.start + mark, text.length - mark};
}

enum { LARGEST_SHOWN_SOURCE = 256 << 20 };

/* Takes the next line off `rest`, and gives it without its LF or CRLF. */
static inline struct text take_source_line(struct text *rest) {
    struct text line = text_split(rest, "\n");
    line.length -= line.length > 0 && line.start[line.length - 1] == '\r';
    return line;
}
