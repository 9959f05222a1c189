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

/* A thread that is known by its samples alone lasts as long as those. */
static void put_root_of_added_thread(struct writing *writing, struct tau_rows *rows, uint64_t cpu_ns) {
    put_row(rows, &(struct tau_row){.is_phase = true, .calls = 1, .self = cpu_ns, .total = cpu_ns}, writing);
}

int tau_write_file(struct output *output, const void *file) {
    struct tau_rows *rows = ((const struct tau_file *)file)->rows;
    const uint32_t thread = ((const struct tau_file *)file)->thread;
    struct tau_samples *samples = ((const struct tau_file *)file)->samples;
    const bool is_added = thread >= rows->profile->threads.count;
    uint64_t count = is_added;
    rows->events.count = 0;
    if (!is_added &&
        (!tau_rows_each(rows, thread, count_row, &count) || !tau_rows_collect_events(rows, thread)))
        return ENOMEM;
    const uint64_t sampled_ns = samples ? tau_samples_collect(samples, rows, thread) : 0;
    count += samples ? samples->row_count : 0;
    put_format(output, "%lu templated_functions_MULTI_%s\n", count,
               tau_metric_name(rows->profile, rows->metric));
    put_string(output, "# Name Calls Subrs Excl Incl ProfileCalls # ");
    tau_put_metadata(output, rows, thread);
    put_char(output, '\n');
    struct writing writing = {output, true};
    if (is_added)
        put_root_of_added_thread(&writing, rows, sampled_ns);
    else if (!tau_rows_each(rows, thread, put_row, &writing))
        return ENOMEM;
    if (samples)
        tau_put_sample_rows(output, rows, samples);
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
