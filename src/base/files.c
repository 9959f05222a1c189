#include "base/files.h"

#include "base/clock.h"
#include "base/pages.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { WRITE_BUFFER_SIZE = 64 << 10, LINE_BUFFER_SIZE = 8 << 10 };

static size_t read_fully(int descriptor, char *buffer, size_t capacity) {
    size_t length = 0;
    while (length < capacity) {
        const ssize_t got = read(descriptor, buffer + length, capacity - length);
        if (got == 0 || (got < 0 && errno != EINTR))
            break;
        length += got > 0 ? (size_t)got : 0;
    }
    return length;
}

size_t file_read_start(const char *path, char *buffer, size_t capacity) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    size_t length = 0;
    if (descriptor >= 0) {
        length = read_fully(descriptor, buffer, capacity - 1);
        close(descriptor);
    }
    buffer[length] = '\0';
    return length;
}

int file_each_line(const char *path, bool (*visit)(struct text line, void *context), void *context) {
    char buffer[LINE_BUFFER_SIZE];
    return file_each_line_with(path, buffer, sizeof buffer, visit, context);
}

int file_each_line_with(const char *path, char *buffer, size_t size,
                        bool (*visit)(struct text line, void *context), void *context) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return errno;
    size_t length = 0;
    bool is_overlong = false;
    for (;;) {
        length += read_fully(descriptor, buffer + length, size - length);
        const char *end = memchr(buffer, '\n', length);
        const size_t line = end ? (size_t)(end - buffer) : length;
        const bool is_cut = line == size;
        if (length == 0 || (!is_cut && !is_overlong && !visit((struct text){buffer, line}, context)))
            break;
        is_overlong = is_cut;
        const size_t taken = line + (end != NULL);
        length -= taken;
        memmove(buffer, buffer + taken, length);
    }
    close(descriptor);
    return 0;
}

/* Gives a descriptor, or -1 and errno. `name` has room for PATH_MAX bytes. */
static int create_temporary(struct text directory, char *name) {
    struct output text = output_to_string(name, PATH_MAX);
    /* Ranks on two hosts can have one pid, hence the time. */
    put_format(&text, "%.*s/.phase-%d-%lx.tmp", (int)directory.length, directory.start, getpid(),
               (uint64_t)clock_ns(CLOCK_REALTIME));
    errno = text.error;
    return text.error ? -1 : open(output_string(&text), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
}

bool is_regular_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

uint64_t file_modified_ns(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return 0;
    return (uint64_t)status.st_mtim.tv_sec * 1000000000 + (uint64_t)status.st_mtim.tv_nsec;
}

bool is_same_file(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

int make_directories(const char *path) {
    char partial[PATH_MAX];
    const size_t length = strlen(path);
    if (length >= sizeof partial)
        return ENAMETOOLONG;
    int error = 0;
    for (size_t end = 1; end <= length; end++) {
        partial[end - 1] = path[end - 1];
        partial[end] = '\0';
        if ((path[end] == '/' || end == length) && mkdir(partial, 0777) != 0 && errno != EEXIST && error == 0)
            error = errno;
    }
    if (access(path, F_OK) != 0)
        return error ? error : errno;
    /* Permissions do not tell: not for root, and not on every network file system. */
    const int probe = create_temporary(text_of(path), partial);
    if (probe < 0)
        return errno == EMFILE || errno == ENFILE ? 0 : errno;
    close(probe);
    unlink(partial);
    return 0;
}

static int write_to(int descriptor, file_writer *writer, const void *context) {
    char *buffer = pages_map(WRITE_BUFFER_SIZE);
    if (!buffer)
        return ENOMEM;
    struct output output = output_to_descriptor(descriptor, buffer, WRITE_BUFFER_SIZE);
    int error = writer(&output, context);
    if (error == 0)
        error = output_flush(&output);
    pages_unmap(buffer, WRITE_BUFFER_SIZE);
    return error;
}

int file_replace(const char *path, file_writer *writer, const void *context) {
    const char *slash = strrchr(path, '/');
    char temporary[PATH_MAX];
    const int descriptor =
        create_temporary(slash ? (struct text){path, (size_t)(slash - path)} : text_of("."), temporary);
    if (descriptor < 0)
        return errno;
    int error = write_to(descriptor, writer, context);
    if (close(descriptor) != 0 && error == 0)
        error = errno;
    if (error == 0 && rename(temporary, path) != 0)
        error = errno;
    if (error != 0)
        unlink(temporary);
    return error;
}

int file_append(const char *path, file_writer *writer, const void *context) {
    const int descriptor = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (descriptor < 0)
        return errno;
    const off_t old_size = lseek(descriptor, 0, SEEK_END);
    int error = write_to(descriptor, writer, context);
    if (error != 0 && ftruncate(descriptor, old_size) != 0)
        error = errno;
    close(descriptor);
    return error;
}
