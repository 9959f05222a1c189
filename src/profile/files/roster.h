/* Which files of a set belong to the latest run, and which ranks that run lacks. */
#pragma once

#include "profile/files/file_set.h"
#include "profile/files/selection.h"

struct roster {
    struct file_set *set;
    const struct selection *ranks;
    uint64_t not_before_ns;
    struct process newest; /* the one that started last stands for the run */
};

/* Reads the heads of the selected files, rejects bad ones and sets the state of all. Gives whether any is
 * good. */
bool roster_survey(struct roster *roster);

/* Tells what is missing, was left out or is doubtful. Call it after the files have been read. */
typedef void roster_listener(const char *words, uint64_t count, void *context);
void roster_tell(const struct roster *roster, roster_listener *listener, void *context);
