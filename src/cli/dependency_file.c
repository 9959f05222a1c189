#include "cli/dependency_file.h"

#include "base/files.h"
#include "base/message.h"
#include "instrument/syntax.h"

#include <sys/stat.h>

struct completion {
    struct text rule;
    const struct compiler_line *line;
    const struct source *source;
};

static void put_for_make(struct output *output, const char *path) {
    for (; *path; path++) {
        if (*path == ' ' || *path == '\t' || *path == '#' || *path == '$')
            put_char(output, *path == '$' ? '$' : '\\');
        put_char(output, *path);
    }
}

/* -MQ quotes its value and -MT does not. Without either, the target is the output. */
static void put_targets(struct output *output, const struct compiler_line *line) {
    bool has_target = false;
    for (size_t i = 0; i < line->words.count; i++) {
        struct text rest = text_of(line->words.items[i].text);
        const bool is_quoted = starts_with(rest, "-mq");
        if (line->words.items[i].role != WORD_DEPENDENCIES || !take_any(&rest, "-MT -MQ"))
            continue;
        const char *target =
            rest.length == 0 && i + 1 < line->words.count ? line->words.items[++i].text : rest.start;
        (is_quoted ? put_for_make : put_string)(output, target);
        put_char(output, ' ');
        has_target = true;
    }
    if (!has_target && line->output) {
        put_for_make(output, line->output);
        put_char(output, ' ');
    }
}

/* Line markers also name what is no file, such as <built-in> and the working directory. */
static void put_included_files(struct output *output, const struct source *source, const char *before,
                               const char *after) {
    for (size_t i = 0; i < source->origins.count; i++) {
        const struct origin *origin = &source->origins.items[i];
        if (i == source->main_origin || origin->absolute == origin->path || !*basename(origin->path))
            continue;
        put_string(output, before);
        put_for_make(output, origin->path);
        put_string(output, after);
    }
}

static int write_completed(struct output *output, const void *context) {
    const struct completion *completion = context;
    const struct text rule = completion->rule;
    size_t end = 0; /* of the first rule */
    while (end < rule.length && (rule.start[end] != '\n' || (end > 0 && rule.start[end - 1] == '\\')))
        end++;
    put_targets(output, completion->line);
    put_bytes(output, rule.start, end);
    put_included_files(output, completion->source, " \\\n ", "");
    put_bytes(output, rule.start + end, rule.length - end);
    if (completion->line->wants_phony_targets)
        put_included_files(output, completion->source, "", ":\n");
    return 0;
}

bool dependency_file_complete(const char *path, const struct compiler_line *line,
                              const struct source *source) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) /* as with -MF /dev/null */
        return true;
    struct whole_file file = {0};
    int error = whole_file_read(&file, path, MAX_SOURCE_BYTES);
    if (error == 0)
        error =
            file_replace(path, write_completed, &(struct completion){whole_file_text(&file), line, source});
    if (error != 0)
        message("cannot complete the dependency file %s: %s", path, error_text(error));
    whole_file_free(&file);
    return error == 0;
}
