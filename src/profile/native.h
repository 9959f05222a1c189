/* phase.<rank>.prof, the file that holds a whole profile. docs/file-formats.md describes it. */
#pragma once

#include "base/output.h"
#include "profile/profile.h"
#include "profile/reading.h"

#define NATIVE_MAGIC "libphase-profile"
enum { NATIVE_VERSION = 1 };

/* A file_writer for a struct profile. Safe in a signal handler. */
int native_write(struct output *output, const void *context);

/* Fills an empty profile from the file's bytes. After a failure the profile is good for clearing only. */
bool native_read(struct text file, struct profile *profile, struct read_error *error);
/* Needs only the first two lines. */
bool native_read_process(struct text file, struct process *process, struct read_error *error);
