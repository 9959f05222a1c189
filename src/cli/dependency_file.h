/* The rule for make that a compiler writes under -MD. */
#ifndef CLI_DEPENDENCY_FILE_H
#define CLI_DEPENDENCY_FILE_H

#include "instrument/source.h"

/* Puts the files that `source` came from in the place of the one that the compiler has `listed` for it. False
 * after a message. */
bool dependency_file_correct(const char *path, const char *listed, const struct source *source,
                             bool adds_phony_targets);

#endif
