/* The lines of source files, for showing beside figures. */
#pragma once

#include "base/whole_file.h"
#include "profile/run/run.h"

enum source_origin { FROM_FILE, FROM_STORE, FROM_STORED_EXCERPT };

struct source_text {
    int error; /* 0, or why it could not be read: then it has no lines */
    enum source_origin origin;
    bool has_changed; /* the file, since the build. Only lines that are FROM_FILE are then in doubt. */
    uint32_t checksum;
    uint64_t modified_ns;
    struct whole_file file;
    VEC(struct text) lines; /* without their line ends */
};

/* Reads regular files only, of up to 256 MiB. */
void source_text_read(struct source_text *source, const char *path);
/* For a path from a profile. A file that has moved is looked for under the working directory, by ever shorter
 * ends of its path. */
void source_text_find(struct source_text *source, const char *path);
/* Lines count from 1. Empty past the end. */
struct text source_text_line(const struct source_text *source, uint32_t line);
/* True for a line that an excerpt has left out, or may have. */
bool source_text_lacks_line(const struct source_text *source, uint32_t line);
/* Takes what was read, or not found, for the file that the program or library `module` knows as `path`. If
 * that is not the text that ran, puts what the run has stored in its place, which lasts as long as the run.
 */
void source_text_recall(struct source_text *source, const struct run *run, const char *module,
                        const char *path);
void source_text_free(struct source_text *source);
