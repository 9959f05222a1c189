/* Where an export goes. */
#pragma once

#include "base/files.h"

/* Writes to stdout if `path` is NULL. A plain file is replaced whole or left as it was, with nothing beside
 * it even if the command is interrupted. Gives 0, an errno, or what the writer gave. */
int write_export_file(const char *path, file_writer *writer, const void *context);
/* Takes what that gave, and is false after a message if it was an errno. */
bool export_succeeded(const char *path, int error);
/* Ends the command as a closed pipe ends any other, without reading the ranks that are left. */
void end_if_pipe_closed(int error);
