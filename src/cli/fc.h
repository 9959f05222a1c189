/* `phase fc` under the name phase-fc, for build systems that want the compiler to be one word. */
#pragma once

#include "cli/wrapper/tau_options.h"

/* All the words after argv[0] are the compiler's. */
int run_fc_as_one_word(int argc, char **argv);
/* As one of TAU's scripts. `line` is a compiler's, and `tau` has been taken out of it. */
int run_fc_for_tau(const struct arguments *line, const struct tau_options *tau);
