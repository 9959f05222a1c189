#include "cli/common/command.h"

#include "base/message.h"
#include "cli/common/export_file.h"
#include "cli/common/view_options.h"
#include "report/scaling/layouts.h"

#include <strings.h>
#include <unistd.h>

struct scaling_format {
    const char *name; /* and the suffix of a file that implies it */
    const char *summary;
    void (*put)(struct output *output, const struct scaling_report *report);
};

static const struct scaling_format formats[] = {
    {"csv", "one row for each region and size", put_scaling_csv},
    {"html", "a page with plots, in one file that opens offline", put_scaling_page},
};

struct request {
    const struct scaling_format *format; /* NULL for the terminal */
    const char *path;                    /* NULL for stdout */
    struct view_options options;
    struct scaling scaling;
    struct scaling_words words;
};

static const struct scaling_format *format_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (strcasecmp(formats[i].name, name) == 0)
            return &formats[i];
    return NULL;
}

static void choose_format(struct request *request, const char *name) {
    if (request->path && !*request->path)
        usage_error("-o needs the name of a file");
    const char *suffix = request->path ? strrchr(request->path, '.') : NULL;
    request->format = format_named(name ? name : suffix ? suffix + 1 : "");
    if (!request->format && name)
        usage_error("unknown format '%s'; choose csv or html", name);
    if (!request->format && request->path)
        usage_error("choose a format with --format, or name a file like -o scaling.html");
}

static void read_options(struct request *request, int argc, char **argv) {
    static const struct option options[] = {{"weak", no_argument, NULL, 'w'},
                                            VALUE_OPTION("format", 'f'),
                                            VALUE_OPTION("output", 'o'),
                                            ROW_OPTIONS,
                                            {0}};
    const char *format = NULL;
    for (int option; (option = next_option(argc, argv, "f:o:", options)) != -1;) {
        if (option == 'w')
            request->scaling.is_weak = true;
        else if (option == 'f')
            format = optarg;
        else if (option == 'o')
            request->path = strcmp(optarg, "-") == 0 ? NULL : optarg;
        else
            take_row_option(option, &request->options);
    }
    choose_format(request, format);
    if (argc - optind < 2)
        usage_error("at least two folders are needed, with runs on different numbers of ranks or threads");
}

/* Cuts the size off an operand like "run=4x2", unless a file has that very name. Zeroed if there is none. */
static struct run_size take_stated_size(char *operand) {
    struct run_size size = {0};
    char *const sign = strrchr(operand, '=');
    if (!sign || access(operand, F_OK) == 0)
        return size;
    *sign = '\0';
    if (size_from_text(text_of(sign + 1), &size))
        return size;
    if (access(operand, F_OK) == 0)
        usage_error("the size of %s must be ranks x threads, like %s=4x1, not '%s'", operand, operand,
                    sign + 1);
    *sign = '=';
    return size;
}

static enum load_result add_run(struct request *request, char *operand) {
    const struct run_size stated = take_stated_size(operand);
    struct scaling_reader reader = scaling_reader_for(&request->options);
    const struct run_source source = {operand, .visit = scaling_see_rank, .context = &reader};
    struct run run = {0};
    const enum load_result result = run_load(&run, &source);
    if (result != LOAD_FAILED) {
        scaling_add(&request->scaling, operand, stated, &run, &reader, &request->options);
        words_add_run(&request->words, operand, &run);
    }
    scaling_reader_free(&reader);
    run_free(&run);
    return result;
}

static struct scaling_report report_for(const struct request *request) {
    return (struct scaling_report){&request->scaling, &request->words, &request->options};
}

static int write_format(struct output *output, const void *context) {
    const struct request *request = context;
    const struct scaling_report report = report_for(request);
    request->format->put(output, &report);
    return 0;
}

/* False after a message. */
static bool show(struct request *request) {
    scaling_finish(&request->scaling);
    if (request->scaling.points.count < 2) {
        const struct scaled_run *run = &request->scaling.runs.items[0];
        message("all %zu runs are on %s of %s, as far as their profiles tell", request->scaling.runs.count,
                plural(run->size.ranks, "rank").text, plural(run->size.threads, "thread").text);
        message("if they are not, state ranks x threads as in '%s=1x4'; if they are, use 'phase diff'",
                run->folder);
        return false;
    }
    words_finish(&request->words, &request->scaling);
    if (request->format)
        return export_succeeded(request->path, write_export_file(request->path, write_format, request));
    const struct scaling_report report = report_for(request);
    print_scaling(&report);
    return true;
}

static int run_scale(int argc, char **argv) {
    struct request request = {.options = USUAL_VIEW_OPTIONS};
    read_options(&request, argc, argv);
    enum load_result worst = LOAD_WHOLE;
    for (int i = optind; i < argc && worst != LOAD_FAILED; i++) {
        const enum load_result result = add_run(&request, argv[i]);
        worst = result == LOAD_WHOLE ? worst : result;
    }
    const bool is_shown = worst != LOAD_FAILED && show(&request);
    scaling_free(&request.scaling);
    words_free(&request.words);
    return is_shown && worst == LOAD_WHOLE ? STATUS_FINE : STATUS_BAD_INPUT;
}

static void list_formats(void) {
    puts("\nFormats:");
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        printf("  %-11s%s\n", formats[i].name, formats[i].summary);
}

static const struct command scale_command = {
    .name = "scale",
    .summary = "show speed-up and efficiency over numbers of ranks or threads",
    .usage =
        "phase scale [OPTIONS] DIR[=RANKSxTHREADS]...\n\n"
        "Shows how a program scales, and which regions lose the most time. Each operand is a folder of\n"
        "libphase's files or TAU's, in any order. The smallest run is the base, and runs of one size are\n"
        "averaged. Where a profile cannot tell its size, state it as in run4=1x4.\n\n"
        "  --weak               the work grows with the size, so the ideal time stays the same\n"
        "  -f, --format FORMAT  in place of the tables; may be left out if FILE ends in .FORMAT\n"
        "  -o, --output FILE    replace FILE, whole or not at all (default: standard output)\n\n"
        "Regions go by the loss in their self time, or with --sort total by that in their total "
        "time.\n\n" ROW_OPTIONS_HELP,
    .print_more_help = list_formats,
    .run = run_scale,
};
REGISTER(command, scale_command);
