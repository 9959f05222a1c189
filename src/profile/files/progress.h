/* A line on stderr that tells how far the reading is. It appears after a second, and only on a terminal. A
 * timer signal draws it, so it also moves during one long file. */
#pragma once

#include <stddef.h>

void progress_begin(void);
/* `verb` must last; `done` counts the files that are finished. */
void progress_set(const char *verb, size_t done, size_t files);
/* Makes room for a message. The line comes back by itself. */
void progress_erase(void);
void progress_end(void);
