/* The rule for make that gfortran writes under -MD. */
#ifndef CLI_DEPENDENCY_FILE_H
#define CLI_DEPENDENCY_FILE_H

#include "cli/compiler_line.h"

/* Adds what gfortran leaves out when its input is preprocessed: the targets that the line names, and the
 * files that `source` was put together from. False after a message. */
bool dependency_file_complete(const char *path, const struct compiler_line *line,
                              const struct source *source);

#endif
