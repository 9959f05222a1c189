/* The words "@FILE" on a compiler's command line, which stand for the words in FILE. */
#ifndef CLI_RESPONSE_FILE_H
#define CLI_RESPONSE_FILE_H

#include "cli/fc_compile.h"

/* Adds the word, or those that it stands for, which live in `storage`. A file that cannot be read, or is one
 * too many, stays as it is named, for the compiler to report. */
void add_expanded(struct arguments *arguments, const char *word, struct arena *storage);

#endif
