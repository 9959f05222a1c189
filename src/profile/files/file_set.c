#include "profile/files/file_set.h"

#include "base/message.h"
#include "profile/files/progress.h"
#include "profile/native.h"
#include "profile/tau/read/metadata.h"
#include "profile/tau/read/parse.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NATIVE_HEAD_SIZE = 1 << 10, TAU_HEAD_SIZE = 32 << 10, LARGE_FILE_SIZE = 16 << 20 };

/* Takes the part after the last dot off the end of `name`. */
static struct text take_suffix(struct text *name) {
    const char *dot = memrchr(name->start, '.', name->length);
    if (!dot)
        return text_of("");
    const struct text suffix = text_from(*name, dot + 1);
    *name = text_between(name->start, dot);
    return suffix;
}

/* Only in the one spelling that writers use, since paths are made from the numbers. */
static bool read_index(struct text digits, uint32_t *index) {
    uint64_t number;
    if (!text_to_number(digits, 10, &number) || number > INT32_MAX ||
        (digits.length > 1 && *digits.start == '0'))
        return false;
    *index = (uint32_t)number;
    return true;
}

/* Leaves the prefix in `name`. */
static bool take_numbers(struct text *name, bool is_native, struct listed_file *file) {
    *file = (struct listed_file){0};
    if (is_native
            ? !text_is(take_suffix(name), "prof")
            : !read_index(take_suffix(name), &file->thread) || !read_index(take_suffix(name), &file->context))
        return false;
    const struct text digits = take_suffix(name);
    uint32_t node = 0;
    const bool is_unset = !is_native && text_is(digits, "-1");
    if (!is_unset && !read_index(digits, &node))
        return false;
    file->node = is_unset ? -1 : (int32_t)node;
    return true;
}

static int by_numbers(const void *a, const void *b) {
    const struct listed_file *ours = a, *theirs = b;
    if (ours->node != theirs->node)
        return ours->node < theirs->node ? -1 : 1;
    const uint64_t our_key = (uint64_t)ours->context << 32 | ours->thread;
    const uint64_t their_key = (uint64_t)theirs->context << 32 | theirs->thread;
    return ORDER(our_key, their_key);
}

/* The length of the folder in a path, with its slash. */
static int folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

static DIR *open_folder_of(const char *path) {
    char folder[PATH_MAX + 1];
    snprintf(folder, sizeof folder, "%.*s.", folder_length(path), path);
    return opendir(folder);
}

PRINTF_LIKE(3, 4) static bool list(struct file_set *set, bool is_native, const char *stem_format, ...) {
    struct output stem = output_to_string(set->stem, sizeof set->stem);
    va_list arguments;
    va_start(arguments, stem_format);
    put_format_list(&stem, stem_format, arguments);
    va_end(arguments);
    set->is_native = is_native;
    set->is_single = false;
    set->files.count = 0;
    DIR *folder = stem.error ? NULL : open_folder_of(output_string(&stem));
    if (!folder)
        return false;
    const char *prefix = set->stem + folder_length(set->stem);
    for (const struct dirent *entry; (entry = readdir(folder));) {
        struct text name = text_of(entry->d_name);
        struct listed_file file;
        if (take_numbers(&name, is_native, &file) && text_is(name, prefix))
            VEC_PUSH(set->files, file);
    }
    closedir(folder);
    if (set->files.count > 0)
        qsort(set->files.items, set->files.count, sizeof *set->files.items, by_numbers);
    return set->files.count > 0;
}

bool file_set_find_native(struct file_set *set, const char *folder) {
    return list(set, true, "%s/phase", folder);
}

static int closeness_to_wall_clock(struct text metric) {
    if (!tau_metric_is_time(metric))
        return 0;
    if (text_find(metric, "CPU") || text_find(metric, "VIRTUAL") || text_find(metric, "GPU"))
        return 1;
    return text_is(metric, "TIME") ? 3 : 2;
}

bool file_set_find_tau(struct file_set *set, const char *stem) {
    if (list(set, false, "%s", stem))
        return true;
    DIR *folder = open_folder_of(stem);
    if (!folder)
        return false;
    char best[NAME_MAX + 1] = "";
    int best_closeness = -1;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (!text_begins(text_of(entry->d_name), TAU_METRIC_FOLDER))
            continue;
        const int closeness = closeness_to_wall_clock(text_of(entry->d_name + strlen(TAU_METRIC_FOLDER)));
        if (closeness > best_closeness || (closeness == best_closeness && strcmp(entry->d_name, best) < 0)) {
            best_closeness = closeness;
            snprintf(best, sizeof best, "%s", entry->d_name);
        }
    }
    closedir(folder);
    const int length = folder_length(stem);
    return *best && list(set, false, "%.*s%s/%s", length, stem, best, stem + length);
}

bool find_any_tau_stem(const char *folder, char stem[PATH_MAX]) {
    DIR *listing = opendir(folder);
    if (!listing)
        return false;
    bool has_found = false;
    time_t newest = 0;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        struct text name = text_of(entry->d_name);
        struct listed_file file;
        struct stat status;
        if (!take_numbers(&name, false, &file) || fstatat(dirfd(listing), entry->d_name, &status, 0) != 0 ||
            !S_ISREG(status.st_mode) || (has_found && status.st_mtime <= newest))
            continue;
        snprintf(stem, PATH_MAX, "%s/%.*s", folder, (int)name.length, name.start);
        newest = status.st_mtime;
        has_found = true;
    }
    closedir(listing);
    return has_found;
}

/* Gives 0 or an errno. */
static int read_bytes(struct file_set *set, int descriptor, uint64_t offset, size_t size, struct text *text) {
    VEC_RESIZE(set->bytes, MAX(set->bytes.count, size + 1));
    *text = (struct text){set->bytes.items, 0};
    ssize_t got = 0;
    while (text->length < size && (got = pread(descriptor, set->bytes.items + text->length,
                                               size - text->length, (off_t)(offset + text->length))) > 0)
        text->length += (size_t)got;
    return got < 0 ? errno : 0;
}

static bool read_start(struct file_set *set, const struct listed_file *file, size_t most, struct text *text,
                       struct read_error *error) {
    const struct file_part *part = &file->part;
    if (set->is_single)
        snprintf(set->path, sizeof set->path, "%s", set->stem);
    else if (set->is_native)
        snprintf(set->path, sizeof set->path, "%s.%d.prof", set->stem,
                 part->length > 0 ? set->parted_node : file->node);
    else
        snprintf(set->path, sizeof set->path, "%s.%d.%u.%u", set->stem, file->node, file->context,
                 file->thread);
    error->line = 0;
    if (part->length > 0) {
        const int failure =
            read_bytes(set, fileno(set->parted_file), part->offset, MIN(part->length, most), text);
        return !failure || read_failed(error, "%s", error_text(failure));
    }
    const int descriptor = open(set->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); /* a FIFO must not hang it */
    if (descriptor < 0)
        return read_failed(error, "%s", error_text(errno));
    struct stat status = {0};
    fstat(descriptor, &status);
    const bool is_regular = S_ISREG(status.st_mode);
    const int failure =
        is_regular ? read_bytes(set, descriptor, 0, MIN((size_t)status.st_size, most), text) : 0;
    close(descriptor);
    return (is_regular && !failure) ||
           read_failed(error, "%s", failure ? error_text(failure) : "this is not a file");
}

bool file_set_find_single(struct file_set *set, const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    snprintf(set->stem, sizeof set->stem, "%s", path);
    set->is_single = true;
    struct listed_file file = {0};
    struct text name = text_of(path), head = text_of("");
    struct read_error error;
    read_start(set, &file, NATIVE_HEAD_SIZE, &head, &error);
    struct lines lines = lines_of(head, &error);
    set->is_native =
        (lines_next(&lines) && text_begins(lines.line, NATIVE_MAGIC)) || text_is(take_suffix(&name), "prof");
    name = text_of(path);
    if (!take_numbers(&name, set->is_native, &file))
        file = (struct listed_file){0};
    set->files.count = 0;
    return VEC_PUSH(set->files, file);
}

bool file_set_read(struct file_set *set, struct listed_file *file, struct text *text) {
    struct read_error error;
    return read_start(set, file, SIZE_MAX, text, &error) || file_set_reject(set, file, &error);
}

bool file_set_read_head(struct file_set *set, struct listed_file *file, struct read_error *error) {
    struct text head = text_of("");
    if (!read_start(set, file, set->is_native ? NATIVE_HEAD_SIZE : TAU_HEAD_SIZE, &head, error))
        return false;
    if (set->is_native)
        return native_read_process(head, &file->process, error);
    struct tau_parser parser;
    if (!tau_parse_head(&parser, head, error))
        return false;
    tau_describe_process(parser.metadata, &file->process);
    return true;
}

struct process file_set_first_process(struct file_set *set) {
    struct read_error error;
    struct listed_file file = set->files.items[0];
    return file_set_read_head(set, &file, &error) ? file.process : (struct process){0};
}

/* Our own TAU files start when their native file does. Times in the files decide, since copying a folder
 * changes those of the file system. */
bool file_set_has_later_tau_run(struct file_set *native, const char *folder) {
    char stem[PATH_MAX];
    snprintf(stem, sizeof stem, "%s/profile", folder);
    struct file_set tau = {0};
    const uint64_t written_ns = file_set_first_process(native).written_ns;
    const bool is_later = written_ns > 0 && file_set_find_tau(&tau, stem) &&
                          tau.files.items[0].node <= native->files.items[0].node &&
                          file_set_first_process(&tau).started_ns > written_ns;
    file_set_free(&tau);
    return is_later;
}

bool file_set_reject(struct file_set *set, struct listed_file *file, const struct read_error *error) {
    progress_erase();
    const uint64_t line = file->part.lines_before + MAX(error->line, 1);
    if (file->part.length > 0 && file->node >= 0)
        message("%s:%lu: rank %d: %s", set->path, line, file->node, error->cause);
    else if (file->part.length > 0 || error->line > 0)
        message("%s:%lu: %s", set->path, line, error->cause);
    else
        message("%s: %s", set->path, error->cause);
    file->state = FILE_BAD;
    set->bad_files++;
    return false;
}

void file_set_drop_text(struct file_set *set) {
    if (set->bytes.count >= LARGE_FILE_SIZE)
        VEC_FREE(set->bytes);
}

void file_set_free(struct file_set *set) {
    if (set->parted_file)
        fclose(set->parted_file);
    VEC_FREE(set->files);
    VEC_FREE(set->bytes);
}
