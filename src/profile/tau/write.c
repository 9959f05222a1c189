#include "profile/tau/write.h"

#include "profile/tau/text.h"

#include <errno.h>

struct writing {
    struct output *output;
    bool fits;
};

static void count_row(struct tau_rows *rows, const struct tau_row *row, void *count) {
    ++*(uint64_t *)count;
}

static void put_row(struct tau_rows *rows, const struct tau_row *row, void *context) {
    struct writing *writing = context;
    struct output *output = writing->output;
    put_char(output, '"');
    writing->fits &= tau_put_row_name(output, rows, row);
    put_string(output, "\" ");
    tau_put_row_figures(output, rows, row);
    put_string(output, " 0 GROUP=\"");
    tau_put_groups(output, rows, row);
    put_string(output, "\" \n");
}

int tau_write_file(struct output *output, const void *file) {
    struct tau_rows *rows = ((const struct tau_file *)file)->rows;
    const uint32_t thread = ((const struct tau_file *)file)->thread;
    uint64_t count = 0;
    if (!tau_rows_each(rows, thread, count_row, &count) || !tau_rows_collect_events(rows, thread))
        return ENOMEM;
    put_format(output, "%lu templated_functions_MULTI_%s\n", count,
               tau_metric_name(rows->profile, rows->metric));
    put_string(output, "# Name Calls Subrs Excl Incl ProfileCalls # ");
    tau_put_metadata(output, rows, thread);
    put_char(output, '\n');
    struct writing writing = {output, true};
    if (!tau_rows_each(rows, thread, put_row, &writing))
        return ENOMEM;
    put_string(output, "0 aggregates\n");
    if (rows->events.count > 0)
        put_format(output, "%zu userevents\n# eventname numevents max min mean sumsqr\n", rows->events.count);
    for (size_t i = 0; i < rows->events.count; i++) {
        put_char(output, '"');
        writing.fits &= tau_put_event_name(output, rows, &rows->events.items[i]);
        put_string(output, "\" ");
        tau_put_event_figures(output, &rows->events.items[i]);
        put_char(output, '\n');
    }
    return writing.fits ? 0 : ENOMEM;
}
