/* Keeps a library in the process, whatever the host unloads. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* For the file that holds `address`. False if it may still be unloaded. Waits for any dlopen that another
 * thread is in. */
bool pin_file_at(uintptr_t address);
