/* The profile files of one kind in one folder: phase.N.prof, or TAU's PREFIX.N.C.T. One is open at a time. */
#pragma once

#include "profile/profile.h"
#include "profile/reading.h"

#include <limits.h>
#include <stdio.h>

#define TAU_METRIC_FOLDER "MULTI__"

enum file_state { FILE_GOOD, FILE_BAD, FILE_STALE, FILE_UNWANTED };

/* One of several profiles in a native file. */
struct file_part {
    uint64_t offset;
    uint64_t length; /* 0 stands for a whole file */
    uint64_t lines_before;
};

struct listed_file {
    int32_t node; /* TAU's is -1 in a program that never set it */
    uint32_t context;
    uint32_t thread;
    enum file_state state;
    struct file_part part;
    struct process process; /* once its head has been read */
};

struct file_set {
    char stem[PATH_MAX]; /* what the paths share, up to the first number; or the path of the single file */
    bool is_native;
    bool is_single;
    VEC(struct listed_file) files; /* in order of their numbers */
    uint32_t bad_files;
    FILE *parted_file;        /* the one that has parts, or NULL: see native_ranks.h */
    int32_t parted_node;      /* the number in its name */
    char path[PATH_MAX + 40]; /* of the file that was read last */
    VEC(char) bytes;
};

static inline uint32_t rank_of(const struct listed_file *file) {
    return (uint32_t)MAX(file->node, 0);
}

/* The end of the files from `first` on that are of one node. */
static inline size_t file_set_end_of_node(const struct file_set *set, size_t first) {
    size_t end = first;
    while (end < set->files.count && set->files.items[end].node == set->files.items[first].node)
        end++;
    return end;
}

/* These three replace what the set held, and give whether they found a file. */
bool file_set_find_native(struct file_set *set, const char *folder);
/* `stem` is a prefix, with or without a folder. If nothing has it there, looks in the MULTI__ folder beside
 * it whose metric is closest to wall-clock time. */
bool file_set_find_tau(struct file_set *set, const char *stem);
/* One regular file, of either kind and any name. */
bool file_set_find_single(struct file_set *set, const char *path);
/* The path, less its numbers, of the newest file in `folder` that is named like a TAU profile. */
bool find_any_tau_stem(const char *folder, char stem[PATH_MAX]);

/* Of the first file; zeroed if that is bad. */
struct process file_set_first_process(struct file_set *set);
/* True if the TAU files in `folder` are of a run under TAU that came after the native set's. */
bool file_set_has_later_tau_run(struct file_set *native, const char *folder);

/* The text lasts until the next read. A failure is rejected. */
bool file_set_read(struct file_set *set, struct listed_file *file, struct text *text);
/* Ends that sooner, to give the memory of a large file back. */
void file_set_drop_text(struct file_set *set);
/* Fills file->process. A failure is only told in `error`. */
bool file_set_read_head(struct file_set *set, struct listed_file *file, struct read_error *error);
/* Marks the file that was read last as bad, with a message. Gives false. */
bool file_set_reject(struct file_set *set, struct listed_file *file, const struct read_error *error);
void file_set_free(struct file_set *set);
