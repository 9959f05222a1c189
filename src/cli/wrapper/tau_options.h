/* The options of TAU's compiler wrappers: those in TAU_OPTIONS or -tau_options=, the -opt... and -tau:...
 * words of a line, and the stub Makefile that -tau_makefile= names. */
#pragma once

#include "cli/wrapper/arguments.h"

/* Bits. The name of a stub Makefile has them between hyphens, as in Makefile.tau-openmp. */
enum stub_tag { TAG_SERIAL = 1, TAG_OPENMP = 2, TAG_PTHREAD = 4 };

enum tau_switch {
    SWITCH_VERBOSE = 1,
    SWITCH_QUIET = 2,
    SWITCH_KEEP_FILES = 4,
    SWITCH_NO_REVERT = 8, /* a source that cannot be instrumented fails the build */
    SWITCH_MEMORY = 16,
    SWITCH_LINK_ONLY = 32,
    SWITCH_DISABLE = 64,
};

struct tau_options {
    uint32_t switches;
    const char *select_path; /* NULL if none is named, and empty for "no select file" */
    const char *stub_path;   /* or NULL */
    uint32_t tags;
    struct arguments for_compiling, for_c, for_linking;
    struct arguments ignored; /* their names, each once */
};

/* Takes TAU's words out of the line. `defaults` is what TAU_OPTIONS holds, or NULL. `options` is zeroed
 * but for `stub_path`, which the line may replace. */
void tau_options_take(struct tau_options *options, struct arguments *line, const char *defaults);
/* One message for all that is ignored, if anything is. */
void tau_options_tell(const struct tau_options *options);
/* The words that give another `phase fc` these switches. Each has a comma before it. */
const char *tau_options_for_step(const struct tau_options *options);
