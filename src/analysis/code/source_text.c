#include "analysis/code/source_text.h"

#include "base/checksum.h"
#include "profile/source/store.h"

#include <errno.h>
#include <sys/stat.h>

void source_text_read(struct source_text *source, const char *path) {
    *source = (struct source_text){0};
    struct stat status;
    if (stat(path, &status) != 0)
        source->error = errno;
    else if (!S_ISREG(status.st_mode))
        source->error = S_ISDIR(status.st_mode) ? EISDIR : EINVAL;
    else
        source->error = status.st_size > LARGEST_SHOWN_SOURCE
                            ? EFBIG
                            : whole_file_read(&source->file, path, LARGEST_SHOWN_SOURCE);
    if (source->error) {
        whole_file_free(&source->file);
        return;
    }
    const struct text bytes = whole_file_text(&source->file);
    source->modified_ns = file_modified_ns(path);
    source->checksum = checksum_add(CHECKSUM_OF_NOTHING, bytes.start, bytes.length);
    for (struct text rest = without_byte_order_mark(bytes); rest.length > 0;)
        VEC_PUSH(source->lines, take_source_line(&rest));
}

void source_text_find(struct source_text *source, const char *path) {
    source_text_read(source, path);
    for (const char *slash = strchr(path, '/'); slash && source->error; slash = strchr(slash + 1, '/'))
        source_text_read(source, slash + 1);
}

struct text source_text_line(const struct source_text *source, uint32_t line) {
    return line > 0 && line <= source->lines.count ? source->lines.items[line - 1] : text_of("");
}

/* An empty text that is known by its address. */
static char left_out[1];

bool source_text_lacks_line(const struct source_text *source, uint32_t line) {
    return source->origin == FROM_STORED_EXCERPT &&
           (line > source->lines.count || source_text_line(source, line).start == left_out);
}

static void take_stored(struct source_text *source, const struct store *store,
                        const struct stored_text *text) {
    const int error = source->error;
    source_text_free(source);
    *source = (struct source_text){.checksum = text->checksum, .has_changed = error == 0};
    if (text->last_line == 0) {
        source->error = error ? error : ESTALE;
        return;
    }
    source->origin = text->is_whole ? FROM_STORE : FROM_STORED_EXCERPT;
    for (uint32_t line = 1; line <= text->last_line; line++) {
        const struct name *content = store_line(store, text, line);
        VEC_PUSH(source->lines, content ? name_text(content) : text_of(left_out));
    }
}

void source_text_recall(struct source_text *source, const struct run *run, const char *module,
                        const char *path) {
    uint64_t built_ns = file_modified_ns(module);
    for (uint32_t i = 0; run->store && i < run->store->builds.count; i++) {
        const struct stored_build *build = &run->store->builds.items[i];
        if (!build->is_in_run || strcmp(build->path, module) != 0)
            continue;
        const struct stored_text *text = store_text(run->store, i, path);
        if (text && (source->error || source->checksum != text->checksum))
            take_stored(source, run->store, text);
        if (text)
            return;
        built_ns = build->modified_ns;
    }
    source->has_changed = built_ns != 0 && source->modified_ns > built_ns;
}

void source_text_free(struct source_text *source) {
    whole_file_free(&source->file);
    VEC_FREE(source->lines);
}
