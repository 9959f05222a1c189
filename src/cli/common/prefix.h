/* The parts of the installation, found from the command's own path, so that a prefix can be moved. */
#pragma once

/* The absolute path of the folder with libphase.so and libphase.a, and of the one with the headers and the
 * modules. If it is missing, they print a message and end the process. */
const char *library_folder(void);
const char *include_folder(void);
