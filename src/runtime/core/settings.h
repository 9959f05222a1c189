/* Settings come from tau.conf, then from the environment. Read them in a start hook, not later: the host may
 * be changing its environment by then. */
#pragma once

#include "base/text.h"

/* Only the first call reads the file. */
void settings_load(void);

/* NULL if it is unset or empty. */
const char *setting_text(const char *name);
/* As in TAU, a TAU_* setting is false unless it is 1, yes, true or on. Any other setting with a value that is
 * neither true nor false gets a message and keeps its default. */
bool setting_flag(const char *name, bool usual);
/* A value that is no whole number from `least` to `most` gets a message and keeps the default. */
uint64_t setting_number(const char *name, uint64_t usual, uint64_t least, uint64_t most);
/* The same for seconds with an optional fraction, from a millisecond to a year. Gives nanoseconds, or 0. */
int64_t setting_duration(const char *name);
