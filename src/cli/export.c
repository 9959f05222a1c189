#include "cli/common/command.h"

#include "base/message.h"
#include "base/pages.h"
#include "cli/common/export_file.h"
#include "cli/common/view_options.h"
#include "report/export.h"
#include "report/text/summary.h"

#include <limits.h>
#include <stdio.h>
#include <strings.h>
#include <unistd.h>

enum { FILTERS_SIZE = 400 };

struct request {
    const struct export_format *format;
    const char *path; /* NULL for stdout */
    struct run_source source;
    struct view_options options;
    char filters[FILTERS_SIZE];
    enum load_result *result;
};

struct visitor {
    const struct export_format *format;
    struct export_job job;
};

static void visit_rank(const struct run *run, const struct merged_rank *rank, void *context) {
    const struct visitor *visitor = context;
    visitor->format->visit(&visitor->job, run, rank);
    end_if_pipe_closed(visitor->job.output->error);
}

/* Most formats have no place for these. */
static void tell_notes(const struct run *run) {
    if (run->abnormal_ranks > 0)
        message("%s", ending_of(run).text);
    for (size_t i = 0; i < run->notes.count; i++)
        message("note: %lu %s", run->notes.items[i].count, run_text(run, run->notes.items[i].text).start);
}

static void tell_if_nothing_matches(const struct run *run, const struct view_options *options) {
    for (size_t i = 0; i < run->nodes.count; i++)
        if (name_matches(options, run_text(run, run->nodes.items[i].name).start))
            return;
    message("no region matches '%s'", options->match);
}

static int write_file_in_folder(const char *path, file_writer *writer, const void *context) {
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s", (int)(strrchr(path, '/') - path), path);
    const int error = access(folder, F_OK) == 0 ? 0 : make_directories(folder);
    return error != 0 ? error : write_export_file(path, writer, context);
}

static int write_export(struct output *output, const void *context) {
    const struct request *request = context;
    const struct export_format *format = request->format;
    const size_t state_size = MAX(format->state_size, 1);
    struct visitor visitor = {format,
                              {output, &request->options, request->filters, pages_map(state_size),
                               request->path, write_file_in_folder}};
    struct run_source source = request->source;
    source.visit = format->visit ? visit_rank : NULL;
    source.context = &visitor;
    struct run run = {0};
    *request->result = run_load(&run, &source);
    if (*request->result != LOAD_FAILED) {
        tell_notes(&run);
        tell_if_nothing_matches(&run, &request->options);
        format->finish(&visitor.job, &run);
    }
    run_free(&run);
    pages_unmap(visitor.job.state, state_size);
    return *request->result == LOAD_FAILED ? EXPORT_REFUSED : 0;
}

static const struct export_format *format_named(const char *name) {
    FOR_EACH_REGISTERED (export_format, format)
        if (strcasecmp((*format)->name, name) == 0)
            return *format;
    usage_error("unknown format '%s'", name);
}

static const struct export_format *format_implied_by(const char *path) {
    const char *suffix = path ? strrchr(path, '.') : NULL;
    FOR_EACH_REGISTERED (export_format, format)
        if (suffix && (*format)->suffix && strcasecmp((*format)->suffix, suffix) == 0)
            return *format;
    usage_error("choose a format with --format, or name a file like -o report.html");
}

static void read_options(int argc, char **argv, struct request *request) {
    static const struct option options[] = {
        VALUE_OPTION("format", 'f'), VALUE_OPTION("output", 'o'), VIEW_OPTIONS, {0}};
    struct output filters = output_to_string(request->filters, sizeof request->filters);
    bool chooses_regions = false;
    for (int option; (option = next_option(argc, argv, "f:o:", options)) != -1;) {
        if (option == 'f')
            request->format = format_named(optarg);
        else if (option == 'o')
            request->path = strcmp(optarg, "-") == 0 ? NULL : optarg;
        else
            take_view_option(option, &request->source, &request->options);
        chooses_regions |= option >= OPTION_SORT;
        for (const struct option *known = options; known->name; known++)
            if (known->val == option && option >= OPTION_RANK && option != OPTION_SORT)
                put_format(&filters, "%s--%s %s", filters.length > 0 ? " " : "", known->name, optarg);
    }
    if (request->path && !*request->path)
        usage_error("-o needs the name of a file");
    if (!request->format)
        request->format = format_implied_by(request->path);
    if (request->format->fills_folder && !request->path)
        usage_error("the format '%s' has many files; name their folder with -o", request->format->name);
    if (request->format->fills_folder && chooses_regions)
        usage_error("the format '%s' holds every region; it takes only --rank and --thread",
                    request->format->name);
    request->source.directory = directory_operand(argc, argv);
}

static int fill_folder(const struct request *request) {
    struct output unused = {.descriptor = -1};
    const int error = write_export(&unused, request);
    return error != 0 ? error : unused.error;
}

static int run_export(int argc, char **argv) {
    enum load_result result = LOAD_FAILED;
    struct request request = {.options = USUAL_VIEW_OPTIONS, .result = &result};
    read_options(argc, argv, &request);
    const int error = request.format->fills_folder ? fill_folder(&request)
                                                   : write_export_file(request.path, write_export, &request);
    return export_succeeded(request.path, error) && result == LOAD_WHOLE ? STATUS_FINE : STATUS_BAD_INPUT;
}

static void list_formats(void) {
    puts("\nFormats:");
    PRINT_REGISTERED(export_format, stdout, 11);
}

static const struct command export_command = {
    .name = "export",
    .summary = "write a profile as a web page, or for other tools",
    .usage = "phase export --format FORMAT [-o FILE] [OPTIONS] [DIR]\n\n"
             "Converts the latest run in DIR (default: $PROFILEDIR, then the working directory).\n\n"
             "  -f, --format FORMAT  may be left out if FILE ends in .FORMAT\n"
             "  -o, --output FILE    replace FILE, whole or not at all (default: standard "
             "output)\n\n" VIEW_OPTIONS_HELP,
    .print_more_help = list_formats,
    .run = run_export,
};
REGISTER(command, export_command);
