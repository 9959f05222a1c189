#include "cli/dependency_file.h"

#include "base/files.h"
#include "base/message.h"
#include "base/whole_file.h"

#include <limits.h>

struct correction {
    struct text rule;
    const char *listed;
    const struct source *source;
    bool adds_phony_targets;
};

static void put_for_make(struct output *output, const char *path) {
    for (; *path; path++) {
        if (*path == ' ' || *path == '\t' || *path == '#' || *path == '$')
            put_char(output, *path == '$' ? '$' : '\\');
        put_char(output, *path);
    }
}

/* Line markers also name what is no file, such as <built-in>. */
static bool is_included_file(const struct source *source, size_t index) {
    const struct origin *origin = &source->origins.items[index];
    return index != source->main_origin && origin->absolute != origin->path &&
           origin->path[strlen(origin->path) - 1] != '/';
}

static int write_corrected(struct output *output, const void *context) {
    const struct correction *correction = context;
    const struct source *source = correction->source;
    char buffer[2 * PATH_MAX];
    struct output spelled = output_to_string(buffer, sizeof buffer);
    put_for_make(&spelled, correction->listed);
    const struct text rule = correction->rule;
    struct text prerequisites = rule;
    text_split(&prerequisites, ":");
    const char *found = memmem(prerequisites.start, prerequisites.length, buffer, spelled.length);
    const size_t before = found ? (size_t)(found - rule.start) : rule.length;
    put_bytes(output, rule.start, before);
    if (!found)
        return 0;
    put_for_make(output, source->origins.items[source->main_origin].path);
    for (size_t i = 0; i < source->origins.count; i++)
        if (is_included_file(source, i)) {
            put_string(output, " \\\n ");
            put_for_make(output, source->origins.items[i].path);
        }
    put_bytes(output, found + spelled.length, rule.length - before - spelled.length);
    for (size_t i = 0; correction->adds_phony_targets && i < source->origins.count; i++)
        if (is_included_file(source, i)) {
            put_for_make(output, source->origins.items[i].path);
            put_string(output, ":\n");
        }
    return 0;
}

bool dependency_file_correct(const char *path, const char *listed, const struct source *source,
                             bool adds_phony_targets) {
    struct whole_file file = {0};
    int error = whole_file_read(&file, path, MAX_SOURCE_BYTES);
    if (error == 0)
        error =
            file_replace(path, write_corrected,
                         &(struct correction){whole_file_text(&file), listed, source, adds_phony_targets});
    if (error != 0)
        message("cannot correct the dependency file %s: %s", path, error_text(error));
    whole_file_free(&file);
    return error == 0;
}
