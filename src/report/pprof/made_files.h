/* TAU's files of one native rank, made in memory, so that pprof's tables come from the same text either way.
 */
#pragma once

#include "base/whole_file.h"
#include "profile/files/file_set.h"
#include "profile/tau/rows.h"

/* A zeroed one has no files. */
struct made_files {
    struct profile profile;
    struct tau_rows rows;
    uint32_t threads_left;
    struct whole_file text;
};

/* Reads the rank whose first file in the set is `first`. A rank with no good file has no threads. */
void made_files_begin(struct made_files *made, struct file_set *set, size_t first);
/* Gives the next thread's file, which lasts until the next call, and sets its numbers. False after the last.
 */
bool made_files_next(struct made_files *made, struct listed_file *numbers, struct text *text);
void made_files_free(struct made_files *made);
