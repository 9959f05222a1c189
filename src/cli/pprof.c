#include "cli/common/command.h"

#include "report/pprof/pprof.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

static void take_option(struct pprof_options *options, int letter) {
    static const char order_letters[] = "tmcbeiv"; /* as in enum pprof_order */
    const char *order = strchr(order_letters, letter);
    uint64_t rows;
    if (order)
        options->order = (enum pprof_order)(order - order_letters);
    if (letter == 'f')
        options->stem = optarg;
    if (letter == 'n') {
        if (!text_to_number(text_of(optarg), 10, &rows))
            usage_error("-n needs a whole number, not '%s'", optarg);
        options->most_rows = rows;
    }
    options->is_ascending |= letter == 'r';
    options->only_summaries |= letter == 's';
    options->with_extremes |= letter == 'x';
    options->plain_milliseconds |= letter == 'p';
    options->keeps_locations |= letter == 'a';
    options->only_names |= letter == 'l';
    options->is_dump |= letter == 'd';
}

static int32_t node_of(const char *word) {
    uint64_t node;
    if (strcmp(word, "-1") == 0)
        return -1;
    if (!text_to_number(text_of(word), 10, &node) || node > INT32_MAX)
        usage_error("'%s' is no node number (a folder or prefix goes after -f)", word);
    return (int32_t)node;
}

static int run_pprof(int argc, char **argv) {
    const char *folder = getenv("PROFILEDIR");
    char stem[PATH_MAX];
    snprintf(stem, sizeof stem, folder && *folder ? "%s/profile" : "profile", folder);
    struct pprof_options options = {.stem = stem, .most_rows = SIZE_MAX};
    for (int letter; (letter = next_option(argc, argv, "abcdef:ilmn:prstvx", NULL)) != -1;)
        take_option(&options, letter);
    VEC(int32_t) nodes = {0};
    for (int i = optind; i < argc; i++)
        VEC_PUSH(nodes, node_of(argv[i]));
    options.nodes = nodes.items;
    options.node_count = nodes.count;
    const enum load_result result = pprof_print(&options);
    VEC_FREE(nodes);
    return result == LOAD_WHOLE ? STATUS_FINE : STATUS_BAD_INPUT;
}

static const struct command pprof_command = {
    .name = "pprof",
    .summary = "print TAU's profile files as TAU's pprof does",
    .usage = "phase pprof [OPTIONS] [NODE...]\n\n"
             "Prints profile.N.C.T in $PROFILEDIR or the working directory, for all nodes or those named.\n"
             "If the run has only native files, it prints what TAU's would have held.\n\n"
             "  -f PREFIX   read PREFIX.N.C.T, one file, or the profile in a folder\n"
             "  -t, -m      sort by inclusive time (the default), by exclusive time\n"
             "  -i, -e      sort by inclusive, by exclusive time per call\n"
             "  -c, -b      sort by calls, by child calls\n"
             "  -v          sort by standard deviation, or by name if the files have none\n"
             "  -r          sort in ascending order\n"
             "  -n K        show K timers of each table, and the sum of the others\n"
             "  -s          show only the summaries\n"
             "  -x          add summaries of the minimum and the maximum\n"
             "  -p          show times as plain milliseconds\n"
             "  -a          keep source locations in names\n"
             "  -l          list only the timers' names\n"
             "  -d          print the form for other programs\n",
    .run = run_pprof,
};
REGISTER(command, pprof_command);
