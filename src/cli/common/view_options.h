/* The options that choose part of a run, for every subcommand that reads one. */
#pragma once

#include "analysis/choice.h"
#include "profile/run/load.h"

#include <getopt.h>

enum { OPTION_RANK = 0x1000, OPTION_THREAD, OPTION_SORT, OPTION_DEPTH, OPTION_MIN_PERCENT, OPTION_MATCH };

#define VALUE_OPTION(name, code) \
    { name, required_argument, NULL, code }

/* Entries for a table of options, and their lines of help. The view options are the other two together. */
#define SOURCE_OPTIONS VALUE_OPTION("rank", OPTION_RANK), VALUE_OPTION("thread", OPTION_THREAD)
#define ROW_OPTIONS                                                         \
    VALUE_OPTION("sort", OPTION_SORT), VALUE_OPTION("depth", OPTION_DEPTH), \
        VALUE_OPTION("min-percent", OPTION_MIN_PERCENT), VALUE_OPTION("match", OPTION_MATCH)
#define VIEW_OPTIONS SOURCE_OPTIONS, ROW_OPTIONS

#define SOURCE_OPTIONS_HELP                                    \
    "  --rank LIST        only these ranks, like 3 or 0,4-7\n" \
    "  --thread LIST      only these threads of each rank\n"
#define ROW_OPTIONS_HELP                                                                        \
    "  --sort KEY         total, self, calls, name, or first (the order of the program)\n"      \
    "  --depth N          only N levels of nesting\n"                                           \
    "  --min-percent P    fold the rows under P per cent; 0 folds nothing, not even a series\n" \
    "  --match TEXT       only names that contain TEXT, or fit it as a pattern with * and ?\n"
#define VIEW_OPTIONS_HELP SOURCE_OPTIONS_HELP ROW_OPTIONS_HELP

/* Each takes what next_option gave, and gives false if that is none of its own. A bad value is a usage error.
 */
bool take_source_option(int option, struct run_source *source);
bool take_row_option(int option, struct view_options *options);
bool take_view_option(int option, struct run_source *source, struct view_options *options);

/* The current option's value as a percentage from 0, with or without a % sign. */
double percent_argument(const char *option_name);
