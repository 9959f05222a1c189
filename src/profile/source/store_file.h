/* A store as the file phase.places, which docs/file-formats.md describes. */
#pragma once

#include "profile/source/store.h"

#define STORE_FILE_NAME "phase.places"

/* Fills an empty store whose `run_stamp` is set. A file that is missing, damaged or of a later version leaves
 * it empty. Of another run's file it takes no text, and only the builds that cannot be asked any more. */
void store_read(struct store *store, const char *path);
/* The same for the bytes of such a file. */
void store_parse(struct store *store, struct text bytes);
/* Replaces the file as a whole. A failure leaves it as it was, and is not told: the binary can be asked
 * again. */
void store_write(const struct store *store, const char *path);
