#include "analysis/code/lines.h"

#include "analysis/code/sampled_paths.h"

#include <stdlib.h>

struct builder {
    line_times *lines;
    struct map index;
    uint64_t stamp;
};

static struct line_time *line_of(struct builder *builder, const struct sampled_row *frame) {
    const uint32_t at =
        map_number(&builder->index, hash_pair((uintptr_t)frame->file, frame->line), builder->lines->count);
    if (at == builder->lines->count)
        VEC_PUSH(*builder->lines, {frame->file, frame->routine, frame->line});
    return &builder->lines->items[at];
}

static void add_path(void *context, const struct sampled_path *path) {
    struct builder *builder = context;
    builder->stamp++;
    for (size_t i = 0; i < path->count; i++) {
        struct line_time *line = path->frames[i].file ? line_of(builder, &path->frames[i]) : NULL;
        if (line && line->stamp != builder->stamp) {
            line->stamp = builder->stamp;
            line->total_ns += (double)path->sample->cpu_ns * path->part;
        }
    }
}

static int largest_first(const void *a, const void *b) {
    const struct line_time *ours = a, *theirs = b;
    if (ours->total_ns != theirs->total_ns)
        return ORDER(theirs->total_ns, ours->total_ns);
    return ours->file != theirs->file ? strcmp(ours->file, theirs->file) : ORDER(ours->line, theirs->line);
}

void line_times_build(line_times *lines, struct sampled *sampled) {
    struct builder builder = {lines};
    SCOPED_VEC sampled_rows rows = {0};
    if (sampled->count == 0)
        return;
    sampled_rank(sampled, BY_LINE, &rows);
    for (size_t i = 0; i < rows.count; i++) {
        struct line_time *line = rows.items[i].file ? line_of(&builder, &rows.items[i]) : NULL;
        if (line)
            *(rows.items[i].activity ? &line->library_ns : &line->self_ns) += rows.items[i].cpu_ns;
    }
    sampled_each_path(sampled, add_path, &builder);
    map_free(&builder.index);
    if (lines->count > 0)
        qsort(lines->items, lines->count, sizeof *lines->items, largest_first);
}
