#include "base/whole_file.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { BYTES_PER_READ = 1 << 16 };

static int read_to_end(struct whole_file *file, int descriptor, size_t limit) {
    for (;;) {
        const size_t used = file->bytes.count;
        if (!VEC_RESIZE(file->bytes, used + BYTES_PER_READ))
            return ENOMEM;
        const ssize_t got = read(descriptor, file->bytes.items + used, BYTES_PER_READ);
        VEC_RESIZE(file->bytes, used + (got > 0 ? (size_t)got : 0));
        if (got == 0)
            return 0;
        if (got < 0 && errno != EINTR)
            return errno;
        if (file->bytes.count > limit)
            return EFBIG;
    }
}

int whole_file_read(struct whole_file *file, const char *path, size_t limit) {
    file->bytes.count = 0;
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return errno;
    const int error = read_to_end(file, descriptor, limit);
    close(descriptor);
    return error;
}

int whole_file_write(struct whole_file *file, file_writer *writer, const void *context) {
    for (size_t size = BYTES_PER_READ;;) {
        if (!VEC_RESIZE(file->bytes, size + 1))
            return ENOMEM;
        struct output output = output_to_string(file->bytes.items, size + 1);
        const int error = writer(&output, context);
        if (error != 0 || output.lacking == 0) {
            VEC_RESIZE(file->bytes, output.length);
            return error;
        }
        size += output.lacking;
    }
}
