/* File operations that are safe in a signal handler. Those that give an int give 0 or an errno. */
#pragma once

#include "base/output.h"

#include <sys/mman.h>

/* The kernel had this call long before glibc did. */
#if !__GLIBC_PREREQ(2, 27)
#include <linux/memfd.h>
#include <sys/syscall.h>
#include <unistd.h>

static inline int memfd_create(const char *name, unsigned flags) {
    return (int)syscall(SYS_memfd_create, name, flags);
}
#endif

/* Reads as much as fits and ends it with a NUL. Gives the length; 0 if the file is unreadable or empty. */
size_t file_read_start(const char *path, char *buffer, size_t capacity);

/* Calls `visit` with each line, less its LF, until that gives false. Lines over 8 KiB are passed over. */
int file_each_line(const char *path, bool (*visit)(struct text line, void *context), void *context);
/* The same with the caller's buffer, which spares the stack and limits the length of a line. */
int file_each_line_with(const char *path, char *buffer, size_t size,
                        bool (*visit)(struct text line, void *context), void *context);

bool is_regular_file(const char *path);
/* Since 1970; 0 if there is no such file. */
uint64_t file_modified_ns(const char *path);
/* False if either does not exist. */
bool is_same_file(const char *a, const char *b);

/* Like mkdir -p, and then checks that files can be made there. */
int make_directories(const char *path);

/* Gives 0 or an errno of its own; errors of the output are noticed without its help. */
typedef int file_writer(struct output *output, const void *context);

/* Writes a hidden temporary file beside `path` and renames it, so that `path` is either whole or as it was.
 */
int file_replace(const char *path, file_writer *writer, const void *context);
/* Adds to the end of `path`, and cuts it back if that fails. */
int file_append(const char *path, file_writer *writer, const void *context);
