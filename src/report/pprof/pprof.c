#include "report/pprof/pprof.h"

#include "base/message.h"
#include "profile/files/native_ranks.h"
#include "profile/files/progress.h"
#include "profile/files/roster.h"
#include "report/pprof/made_files.h"
#include "report/pprof/table.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

struct pprof {
    const struct pprof_options *options;
    struct file_set set;
    char stem[PATH_MAX];    /* of TAU's files, also if they are made from native ones */
    bool is_single;         /* one of TAU's files was named */
    index_vec order;        /* the files to show; of native ones, the first of each rank */
    struct made_files made; /* for the native rank that is being shown */
    struct pprof_layout layout;
    struct pprof_data data;
};

/* Gives the name in the path, and its folder. */
static const char *split_path(const char *path, char folder[PATH_MAX]) {
    const char *slash = strrchr(path, '/');
    snprintf(folder, PATH_MAX, "%.*s", slash ? (int)(slash - path) : 1, slash ? path : ".");
    return slash ? slash + 1 : path;
}

static void explain_absence(const char *stem) {
    char folder[PATH_MAX], other[PATH_MAX];
    split_path(stem, folder);
    if (find_any_tau_stem(folder, other))
        message("there are no files %s.N.C.T; to read %s.N.C.T, use -f %s", stem, other, other);
    else
        message("there are no files %s.N.C.T; is that the program's PROFILEDIR?", stem);
}

/* Native files stand in for profile.N.C.T where there are none, and where those are older than a gathered
 * run, which writes none. */
static bool find_by_stem(struct pprof *pprof, const char *stem) {
    struct file_set *set = &pprof->set;
    char folder[PATH_MAX];
    const bool has_native =
        strcmp(split_path(stem, folder), "profile") == 0 && file_set_find_native(set, folder);
    const bool is_gathered = has_native && (file_set_first_process(set).flags & PROCESS_GATHERED) &&
                             !file_set_has_later_tau_run(set, folder);
    const bool has_tau = !is_gathered && file_set_find_tau(set, stem);
    snprintf(pprof->stem, sizeof pprof->stem, "%s", has_tau ? set->stem : stem);
    return is_gathered || has_tau || (has_native && file_set_find_native(set, folder));
}

static bool find_files(struct pprof *pprof) {
    const char *stem = pprof->options->stem;
    char inside[PATH_MAX];
    snprintf(inside, sizeof inside, "%s/profile", stem);
    if (!find_by_stem(pprof, stem) && !file_set_find_single(&pprof->set, stem) &&
        !find_by_stem(pprof, inside)) {
        explain_absence(stem);
        return false;
    }
    pprof->is_single = pprof->set.is_single && !pprof->set.is_native;
    if (pprof->set.is_native)
        native_ranks_list(&pprof->set);
    return pprof->set.files.count > 0;
}

/* Adds the files of the node whose first one this is. Gives where they end. */
static size_t add_node(struct pprof *pprof, size_t first) {
    const size_t end = file_set_end_of_node(&pprof->set, first);
    for (size_t i = first; i < (pprof->set.is_native ? first + 1 : end); i++)
        VEC_PUSH(pprof->order, (uint32_t)i);
    return end;
}

static int by_node(const void *node, const void *file) {
    const int32_t ours = *(const int32_t *)node, theirs = ((const struct listed_file *)file)->node;
    return ORDER(ours, theirs);
}

static void choose_node(struct pprof *pprof, int32_t node) {
    const struct listed_file *files = pprof->set.files.items;
    const struct listed_file *file = bsearch(&node, files, pprof->set.files.count, sizeof *files, by_node);
    if (!file) {
        message("node %d has no files %s.%d.C.T", node, pprof->stem, node);
        return;
    }
    while (file > files && file[-1].node == node)
        file--;
    add_node(pprof, (size_t)(file - files));
}

static void tell(const char *words, uint64_t count, void *context) {
    message("%s (%lu in all)", words, count);
}

/* Nodes that are named are shown even if they are stale. */
static void choose_files(struct pprof *pprof) {
    if (pprof->options->node_count > 0 && !pprof->is_single) {
        for (size_t i = 0; i < pprof->options->node_count; i++)
            choose_node(pprof, pprof->options->nodes[i]);
        return;
    }
    struct roster roster = {&pprof->set, &(struct selection){0}};
    const bool has_files = roster_survey(&roster);
    progress_erase();
    if (has_files)
        roster_tell(&roster, tell, NULL);
    for (size_t first = 0; first < pprof->set.files.count;)
        first = add_node(pprof, first);
}

static bool fits_layout(struct pprof_layout *layout, const struct tau_parser *parser) {
    struct pprof_layout own = {.is_time = parser->is_time, .has_deviation = parser->has_squares};
    snprintf(own.format, sizeof own.format, "%.*s", (int)MIN(parser->format.length, sizeof own.format - 1),
             parser->format.start);
    if (!*layout->format)
        *layout = own;
    if ((own.is_time && layout->is_time) || strcmp(own.format, layout->format) == 0)
        return true;
    parser->lines.error->line = 1;
    return read_failed(parser->lines.error, "its metric differs from the first file's, %s", layout->format);
}

/* Where the reading is. Start with a zeroed one. */
struct cursor {
    size_t turn;             /* the next in the order */
    struct listed_file file; /* the numbers of the file that was read last */
};

static bool take_rows(struct pprof *pprof, struct text text, struct listed_file *file) {
    struct tau_parser parser;
    struct read_error error;
    return (tau_parse_head(&parser, text, &error) && fits_layout(&pprof->layout, &parser) &&
            pprof_read(&pprof->data, &parser)) ||
           file_set_reject(&pprof->set, file, &error);
}

/* Puts the rows of the next good file into pprof->data. False after the last. */
static bool read_next_file(struct pprof *pprof, struct cursor *at) {
    struct file_set *set = &pprof->set;
    for (struct text text;;) {
        while (made_files_next(&pprof->made, &at->file, &text))
            if (take_rows(pprof, text, &at->file))
                return true;
        if (at->turn == pprof->order.count)
            return false;
        progress_set("reading", at->turn, pprof->order.count);
        const size_t index = pprof->order.items[at->turn++];
        struct listed_file *file = &set->files.items[index];
        at->file = *file;
        if (set->is_native)
            made_files_begin(&pprof->made, set, index);
        else if (file->state == FILE_GOOD && file_set_read(set, file, &text) && take_rows(pprof, text, file))
            return true;
    }
}

/* Gives whether any file is good. */
static bool collect_names(struct pprof *pprof) {
    bool has_files = false;
    for (struct cursor at = {0}; read_next_file(pprof, &at);)
        has_files = true;
    pprof_order_names(&pprof->data.timer_names);
    pprof_order_names(&pprof->data.event_names);
    return has_files;
}

/* In pprof, the timers of other files count as rows of zeros, which can take places under -n. Only the first
 * few can get one. */
static void add_absent_timers(struct pprof_data *data) {
    const struct pprof_catalog *catalog = &data->timer_names;
    size_t room = data->options->most_rows == SIZE_MAX ? 0 : data->options->most_rows;
    for (size_t i = 0; i < catalog->ordered.count && room > 0; i++)
        if (catalog->entries.items[catalog->ordered.items[i]->id].stamp != data->stamp) {
            VEC_PUSH(data->timers, {catalog->ordered.items[i]});
            room--;
        }
}

static void print_file(struct pprof *pprof, const struct listed_file *file) {
    char tag[40], timers[100], events[PATH_MAX + 20];
    snprintf(tag, sizeof tag, "%d,%u,%u", file->node, file->context, file->thread);
    snprintf(timers, sizeof timers, "NODE %d;CONTEXT %u;THREAD %u:", file->node, file->context, file->thread);
    if (pprof->is_single)
        snprintf(events, sizeof events, "USER EVENTS: %s", pprof->set.stem);
    else
        snprintf(events, sizeof events, "USER EVENTS Profile :NODE %d, CONTEXT %u, THREAD %u", file->node,
                 file->context, file->thread);
    add_absent_timers(&pprof->data);
    pprof_print_timers(&pprof->data, &pprof->layout,
                       (struct pprof_place){pprof->is_single ? pprof->set.stem : timers, tag}, false);
    if (pprof->data.has_event_part)
        pprof_print_events(&pprof->data, (struct pprof_place){events, tag});
}

static void print_summary(struct pprof *pprof, enum pprof_summary summary, const char *heading,
                          const char *tag) {
    pprof_summarize(&pprof->data, summary);
    pprof_print_timers(&pprof->data, &pprof->layout, (struct pprof_place){heading, tag}, false);
}

static void print_summaries(struct pprof *pprof) {
    struct pprof_data *data = &pprof->data;
    print_summary(pprof, PPROF_TOTAL, "FUNCTION SUMMARY (total):", "t");
    const pprof_rows totals = data->timers;
    data->timers = (pprof_rows){0};
    if (pprof->options->with_extremes) {
        print_summary(pprof, PPROF_MIN, "FUNCTION SUMMARY (min):", "<");
        print_summary(pprof, PPROF_MAX, "FUNCTION SUMMARY (max):", ">");
    }
    VEC_FREE(data->timers);
    data->timers = totals;
    pprof_average(data);
    pprof_print_timers(data, &pprof->layout, (struct pprof_place){"FUNCTION SUMMARY (mean):", "m"}, true);
}

/* Tables that go to the terminal, or to a pager on it, must not meet the progress line. */
static void end_progress_before_output(void) {
    struct stat status;
    if (isatty(STDOUT_FILENO) || fstat(STDOUT_FILENO, &status) != 0 || S_ISFIFO(status.st_mode))
        progress_end();
}

static void print_first_line(const struct pprof *pprof) {
    end_progress_before_output();
    if (pprof->options->is_dump)
        return;
    fputs("Reading Profile files in ", stdout);
    pprof_print_text(text_of(pprof->stem));
    puts(".*");
}

static bool print_names(struct pprof *pprof) {
    if (!collect_names(pprof))
        return false;
    print_first_line(pprof);
    for (size_t i = 0; i < pprof->data.timer_names.ordered.count; i++) {
        pprof_print_text(name_text(pprof->data.timer_names.ordered.items[i]));
        putchar('\n');
    }
    return true;
}

static void begin_tables(struct pprof *pprof) {
    print_first_line(pprof);
    if (pprof->options->is_dump)
        pprof_print_dump_head(&pprof->data, &pprof->layout);
}

/* On stderr, since scripts read the tables as TAU's. */
static void tell_estimates(const struct pprof_catalog *timers) {
    size_t count = 0;
    for (size_t i = 0; i < timers->entries.count; i++)
        count += timers->entries.items[i].is_estimated;
    if (count > 0)
        message("note: the times of tiny routines are estimates, and 'phase report' marks them (%zu in all)",
                count);
}

static bool print_tables(struct pprof *pprof) {
    const struct pprof_options *options = pprof->options;
    const bool may_have_several = pprof->order.count > 1 || pprof->set.is_native;
    if (options->is_dump || (options->most_rows != SIZE_MAX && !options->only_summaries && may_have_several))
        collect_names(pprof);
    const bool has_summaries = may_have_several || options->is_dump || options->only_summaries;
    uint32_t files = 0;
    for (struct cursor at = {0}; !ferror(stdout) && read_next_file(pprof, &at);) {
        file_set_drop_text(&pprof->set);
        if (has_summaries)
            pprof_add_to_sums(&pprof->data);
        if (files++ == 0 && !options->only_summaries)
            begin_tables(pprof);
        if (!options->only_summaries)
            print_file(pprof, &at.file);
    }
    if (files > 0 && options->only_summaries)
        begin_tables(pprof);
    if (files > (options->is_dump || options->only_summaries ? 0 : 1))
        print_summaries(pprof);
    tell_estimates(&pprof->data.timer_names);
    return files > 0;
}

enum load_result pprof_print(const struct pprof_options *options) {
    struct pprof pprof = {.options = options, .data.options = options};
    bool has_files = find_files(&pprof);
    if (has_files) {
        progress_begin();
        choose_files(&pprof);
        has_files = options->only_names ? print_names(&pprof) : print_tables(&pprof);
        progress_end();
    }
    pprof_free(&pprof.data);
    made_files_free(&pprof.made);
    VEC_FREE(pprof.order);
    file_set_free(&pprof.set);
    return !has_files ? LOAD_FAILED : pprof.set.bad_files > 0 ? LOAD_PARTIAL : LOAD_WHOLE;
}
