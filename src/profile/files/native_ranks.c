#include "profile/files/native_ranks.h"

#include "base/files.h"
#include "profile/native.h"

#include <stdlib.h>

typedef VEC(struct file_part) file_parts;

/* The length of the mark that begins a profile, if the line ends in one; else 0. Something stands before the
 * mark if the profile before it was cut short. A name cannot imitate it, as a name's line ends in a quote. */
static size_t first_mark_length(struct text line) {
    static const char mark[] = NATIVE_MAGIC " ";
    const char *const end = line.start + line.length, *version = end - 1;
    while (version > line.start && char_is_among(*version, " \r\n"))
        version--;
    const bool has_mark = (size_t)(version - line.start) >= strlen(mark) && *version >= '0' &&
                          *version <= '9' && memcmp(version - strlen(mark), mark, strlen(mark)) == 0;
    return has_mark ? (size_t)(end - version) + strlen(mark) : 0;
}

/* Either a first mark or an end marker parts two profiles, so that damage to one of them costs one rank.
 * Gives the number of first marks. */
static size_t find_parts(FILE *file, file_parts *parts) {
    char *buffer = NULL;
    size_t capacity = 0, marks = 0;
    uint64_t offset = 0, lines = 0;
    bool has_ended = true;
    for (ssize_t length; (length = getline(&buffer, &capacity, file)) > 0; lines++) {
        const struct text line = {buffer, (size_t)length};
        const size_t mark = first_mark_length(line);
        const bool is_between = has_ended && text_trim(line, " \t\r\n").length == 0;
        if (mark > 0 || (has_ended && !is_between))
            VEC_PUSH(*parts, {.offset = offset + (mark > 0 ? line.length - mark : 0), .lines_before = lines});
        marks += mark > 0;
        has_ended = is_between || (mark == 0 && text_begins(line, "end "));
        offset += line.length;
    }
    free(buffer);
    for (size_t i = 0; i < parts->count; i++)
        parts->items[i].length =
            (i + 1 < parts->count ? parts->items[i + 1].offset : offset) - parts->items[i].offset;
    return marks;
}

static void list_part(struct file_set *set, struct file_part part) {
    struct listed_file file = {.node = -1, .part = part};
    struct read_error error;
    if (file_set_read_head(set, &file, &error) &&
        (file.process.rank <= INT32_MAX || read_failed(&error, "%u cannot be a rank", file.process.rank))) {
        file.node = (int32_t)file.process.rank;
        VEC_PUSH(set->files, file);
        return;
    }
    file_set_reject(set, &file, &error);
}

static int by_rank_and_then_latest(const void *a, const void *b) {
    const struct listed_file *ours = a, *theirs = b;
    if (ours->node != theirs->node)
        return ORDER(ours->node, theirs->node);
    if (ours->process.written_ns != theirs->process.written_ns)
        return ORDER(theirs->process.written_ns, ours->process.written_ns);
    return ORDER(theirs->part.offset, ours->part.offset);
}

static void replace_first_file(struct file_set *set, const file_parts *parts) {
    struct read_error error;
    set->files.items[0] = VEC_LAST(set->files);
    set->files.count--;
    /* One whose head is bad comes first, so that it is told of. */
    for (size_t i = 0; i < set->files.count; i++)
        if (!file_set_read_head(set, &set->files.items[i], &error))
            set->files.items[i].process.written_ns = UINT64_MAX;
    VEC_RESERVE(set->files, set->files.count + parts->count);
    for (size_t i = 0; i < parts->count; i++)
        list_part(set, parts->items[i]);
    qsort(set->files.items, set->files.count, sizeof *set->files.items, by_rank_and_then_latest);
}

void native_ranks_list(struct file_set *set) {
    struct listed_file first = set->files.items[0];
    struct read_error error;
    const bool has_head = file_set_read_head(set, &first, &error);
    const bool is_gathered = has_head && (first.process.flags & PROCESS_GATHERED);
    if ((has_head && !is_gathered && !set->is_single) || !is_regular_file(set->path))
        return;
    FILE *file = fopen(set->path, "rbe");
    if (!file)
        return;
    SCOPED_VEC file_parts parts = {0};
    if (find_parts(file, &parts) < 2 && !is_gathered) {
        fclose(file);
        return;
    }
    set->parted_file = file;
    set->parted_node = first.node;
    replace_first_file(set, &parts);
}

bool native_rank_read(struct file_set *set, struct listed_file *files, size_t count,
                      struct profile *profile) {
    const struct listed_file *chosen = NULL;
    for (struct listed_file *file = files; file < files + count; file++) {
        struct text text;
        struct read_error error;
        if (file->state != FILE_GOOD)
            continue;
        if (chosen) {
            file->state = file->process.pid == chosen->process.pid ? FILE_UNWANTED : FILE_STALE;
            continue;
        }
        profile_clear(profile);
        if (file_set_read(set, file, &text) &&
            (native_read(text, profile, &error) || file_set_reject(set, file, &error)))
            chosen = file;
    }
    file_set_drop_text(set);
    if (chosen && !set->is_single)
        profile->process.rank = rank_of(chosen);
    return chosen != NULL;
}
