/* A format of `phase export`. Each lives in its own file and joins the list with REGISTER(export_format,
 * ...). */
#pragma once

#include "analysis/choice.h"
#include "base/files.h"
#include "base/message.h"
#include "base/registry.h"
#include "profile/run/run.h"

/* In the place of an errno, for a failure that has had its message. */
enum { EXPORT_REFUSED = -1 };

struct export_job {
    struct output *output;
    const struct view_options *options;
    const char *filters; /* the options that leave something out, as the user gave them */
    void *state;         /* the format's own, zeroed at first */

    /* For a format that fills a folder. It writes nothing to `output`, but puts its first error there. */
    const char *folder;
    /* Replaces the file, and makes its folder if need be. */
    int (*write_file)(const char *path, file_writer *writer, const void *context);
};

struct export_format {
    const char *name;
    const char *summary;
    const char *suffix; /* of a file name that implies this format; or NULL */
    size_t state_size;
    /* May be NULL. Sees each rank as it is merged; `run->ranks` is 1 for the first. */
    void (*visit)(const struct export_job *job, const struct run *run, const struct merged_rank *rank);
    /* Follows the last rank, if there was any. */
    void (*finish)(const struct export_job *job, const struct run *run);
    bool fills_folder; /* with whole threads, so it takes no option that chooses among regions */
};

DECLARE_REGISTRY(export_format);

/* Says on stderr why routines or lines are missing, for a format that has no place for it. */
static inline void tell_hints(const char *const *hints, size_t count) {
    for (size_t i = 0; i < count; i++)
        message("%s", hints[i]);
}
