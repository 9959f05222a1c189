/* The variables of the stub Makefile that depend on the machine, or on where libphase is now. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Prints a value as words for a shell, with no newline. `tags` are of enum stub_tag. False for an unknown
 * name. */
bool print_stub_variable(const char *name, uint32_t tags);
