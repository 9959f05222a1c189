#include "profile/run/load.h"

#include "base/clock.h"
#include "base/message.h"
#include "profile/native.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { HEAD_SIZE = 1024, RANKS_NAMED = 8 };

struct rank_file {
    uint32_t rank;
    bool is_bad;
    struct process process;
};

struct loader {
    const struct run_source *source;
    VEC(struct rank_file) files;
    VEC(char) bytes;
    char path[PATH_MAX];
    uint32_t bad_files;
};

static int by_rank(const void *a, const void *b) {
    const uint32_t ours = ((const struct rank_file *)a)->rank, theirs = ((const struct rank_file *)b)->rank;
    return (ours > theirs) - (ours < theirs);
}

static bool list_files(struct loader *loader) {
    DIR *directory = opendir(loader->source->directory);
    if (!directory) {
        message("cannot open %s: %s", loader->source->directory, error_text(errno));
        return false;
    }
    for (const struct dirent *entry; (entry = readdir(directory));) {
        struct text name = text_of(entry->d_name);
        uint64_t rank;
        if (text_is(text_split(&name, "."), "phase") && text_to_number(text_split(&name, "."), 10, &rank) &&
            rank <= INT32_MAX && text_is(name, "prof") &&
            selection_has(&loader->source->ranks, (uint32_t)rank))
            VEC_PUSH(loader->files, {.rank = (uint32_t)rank});
    }
    closedir(directory);
    if (loader->files.count > 0)
        qsort(loader->files.items, loader->files.count, sizeof *loader->files.items, by_rank);
    return true;
}

static bool reject(struct loader *loader, struct rank_file *file, uint64_t line, const char *cause) {
    if (line > 0)
        message("%s:%lu: %s", loader->path, line, cause);
    else
        message("%s: %s", loader->path, cause);
    file->is_bad = true;
    loader->bad_files++;
    return false;
}

static bool read_file(struct loader *loader, struct rank_file *file, size_t most, struct text *text) {
    snprintf(loader->path, sizeof loader->path, "%s/phase.%u.prof", loader->source->directory, file->rank);
    const int descriptor = open(loader->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return reject(loader, file, 0, error_text(errno));
    struct stat status = {0};
    fstat(descriptor, &status);
    const size_t size = MIN((size_t)status.st_size, most);
    VEC_RESIZE(loader->bytes, MAX(loader->bytes.count, size + 1));
    *text = (struct text){loader->bytes.items, 0};
    ssize_t got = 0;
    while (text->length < size &&
           (got = read(descriptor, loader->bytes.items + text->length, size - text->length)) > 0)
        text->length += (size_t)got;
    const int error = errno;
    close(descriptor);
    return got >= 0 || reject(loader, file, 0, error_text(error));
}

/* The process that started last stands for the run. NULL if there is none. */
static const struct process *read_heads(struct loader *loader) {
    const struct process *newest = NULL;
    for (size_t i = 0; i < loader->files.count; i++) {
        struct rank_file *file = &loader->files.items[i];
        struct text head;
        struct read_error error;
        if (!read_file(loader, file, HEAD_SIZE, &head))
            continue;
        if (!native_read_process(head, &file->process, &error))
            reject(loader, file, error.line, error.cause);
        else if (file->process.written_ns >= loader->source->not_before_ns &&
                 (!newest || file->process.started_ns > newest->started_ns))
            newest = &file->process;
    }
    return newest;
}

static bool is_stale(const struct loader *loader, const struct process *process,
                     const struct process *newest) {
    return process->run_id != newest->run_id || process->ranks != newest->ranks ||
           process->written_ns < loader->source->not_before_ns;
}

/* A note that ends with the first few of some ranks. */
struct rank_list {
    uint64_t count;
    uint32_t first[RANKS_NAMED];
};

static void list_ranks(struct rank_list *list, uint32_t from, uint32_t to) {
    for (; from < to && list->count < RANKS_NAMED; from++)
        list->first[list->count++] = from;
    list->count += from < to ? to - from : 0;
}

static void note_ranks(struct run *run, const char *words, const struct rank_list *list) {
    char buffer[400];
    struct output text = output_to_string(buffer, sizeof buffer);
    put_string(&text, words);
    for (size_t i = 0; i < MIN(list->count, RANKS_NAMED); i++)
        put_format(&text, i > 0 ? ", %u" : ": rank %u", list->first[i]);
    put_string(&text, list->count > RANKS_NAMED ? ", ..." : "");
    if (list->count > 0)
        run_add_note(run, text_of(output_string(&text)), list->count);
}

static void merge_file(struct loader *loader, struct rank_file *file, struct profile *profile,
                       struct run *run) {
    struct text text;
    struct read_error error;
    profile_clear(profile);
    if (!read_file(loader, file, SIZE_MAX, &text))
        return;
    if (!native_read(text, profile, &error)) {
        reject(loader, file, error.line, error.cause);
        return;
    }
    profile->process.rank = file->rank;
    const struct merged_rank rank = run_merge(run, profile);
    if (rank.profile && loader->source->visit)
        loader->source->visit(run, &rank, loader->source->context);
}

static void merge_files(struct loader *loader, const struct process *newest, struct run *run) {
    const uint64_t clock_skew_ns = 2 * (uint64_t)NS_PER_SECOND;
    struct rank_list stale = {0}, missing = {0}, early = {0}, bad = {0};
    struct profile profile = {0};
    uint32_t expected = 0;
    for (size_t i = 0; i < loader->files.count; i++) {
        struct rank_file *file = &loader->files.items[i];
        if (!file->is_bad && is_stale(loader, &file->process, newest)) {
            list_ranks(&stale, file->rank, file->rank + 1);
            continue;
        }
        list_ranks(&missing, expected, file->rank);
        expected = file->rank + 1;
        if (!file->is_bad)
            merge_file(loader, file, &profile, run);
        if (file->is_bad)
            list_ranks(&bad, file->rank, file->rank + 1);
        else if (newest->run_id == 0 && file->process.written_ns + clock_skew_ns < newest->started_ns)
            list_ranks(&early, file->rank, file->rank + 1);
    }
    profile_free(&profile);
    list_ranks(&missing, expected, newest->ranks);
    note_ranks(run, "ranks missing, as they wrote no profile", &missing);
    note_ranks(run, "files left out because they could not be read", &bad);
    note_ranks(run, "stale files from an earlier run, left out", &stale);
    note_ranks(run, "files included that may be stale, as they were written before the last rank started",
               &early);
}

enum load_result run_load(struct run *run, const struct run_source *source) {
    struct loader loader = {.source = source};
    run->chosen_threads = source->threads;
    if (list_files(&loader)) {
        const struct process *newest = read_heads(&loader);
        if (newest)
            merge_files(&loader, newest, run);
        else if (loader.bad_files == 0)
            message("no %sprofile in %s; was the program linked with -lphase, and is that its PROFILEDIR?",
                    loader.files.count > 0 ? "new " : "", source->directory);
    }
    run_finish(run);
    VEC_FREE(loader.files);
    VEC_FREE(loader.bytes);
    return run->ranks == 0 ? LOAD_FAILED : loader.bad_files > 0 ? LOAD_PARTIAL : LOAD_WHOLE;
}
