/* Turns TAU's files into the profile of one rank. Every node has the figures of one of TAU's rows, and by
 * name the calls, self times and outermost totals equal TAU's flat rows, whatever the layout. */
#pragma once

#include "profile/profile.h"
#include "profile/reading.h"
#include "profile/tau/read/places.h"

/* Working memory that serves all files of a run. It holds the profiles' names, so it must outlive their use.
 */
struct tau_reader;

struct tau_reader *tau_reader_new(void);
void tau_reader_free(struct tau_reader *reader);

/* What the addresses in the samples of all files so far stand for. */
const struct tau_places *tau_reader_places(const struct tau_reader *reader);

/* Adds the file as one more thread; the first also gives the process and its metadata. After a failure the
 * profile is good for clearing only. */
bool tau_read_thread(struct tau_reader *reader, struct text file, uint32_t number, struct profile *profile,
                     struct read_error *error);
