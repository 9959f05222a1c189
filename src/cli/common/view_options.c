#include "cli/common/view_options.h"

#include "cli/common/command.h"

#include <math.h>
#include <stdlib.h>

bool take_source_option(int option, struct run_source *source) {
    if (option != OPTION_RANK && option != OPTION_THREAD)
        return false;
    if (!selection_add(option == OPTION_RANK ? &source->ranks : &source->threads, optarg))
        usage_error("%s needs a number or a list like 0,4-7 of at most %d parts, not '%s'",
                    option == OPTION_RANK ? "--rank" : "--thread", MAX_SELECTED_RANGES, optarg);
    return true;
}

static enum sort_key sort_argument(void) {
    static const struct {
        const char *word;
        enum sort_key key;
    } keys[] = {{"total", SORT_TOTAL},    {"inclusive", SORT_TOTAL}, {"self", SORT_SELF},
                {"exclusive", SORT_SELF}, {"calls", SORT_CALLS},     {"count", SORT_CALLS},
                {"name", SORT_NAME},      {"first", SORT_FIRST}};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (text_is_any_case(text_of(optarg), keys[i].word))
            return keys[i].key;
    usage_error("--sort needs total, self, calls, name or first, not '%s'", optarg);
}

static uint32_t depth_argument(void) {
    uint64_t depth;
    if (!text_to_number(text_of(optarg), 10, &depth))
        usage_error("--depth needs a whole number, not '%s'", optarg);
    return (uint32_t)MIN(depth, UINT32_MAX);
}

double percent_argument(const char *option_name) {
    char *end;
    const double percent = strtod(optarg, &end);
    if (end == optarg || end[*end == '%'] || !isfinite(percent) || percent < 0)
        usage_error("%s needs a number from 0, not '%s'", option_name, optarg);
    return percent;
}

bool take_row_option(int option, struct view_options *options) {
    if (option == OPTION_SORT)
        options->sort = sort_argument();
    else if (option == OPTION_DEPTH)
        options->depth = depth_argument();
    else if (option == OPTION_MIN_PERCENT)
        options->min_percent = percent_argument("--min-percent");
    else if (option == OPTION_MATCH)
        options->match = optarg;
    else
        return false;
    return true;
}

bool take_view_option(int option, struct run_source *source, struct view_options *options) {
    return take_row_option(option, options) || take_source_option(option, source);
}
