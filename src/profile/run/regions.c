#include "profile/run/run.h"

#include "base/pages.h"
#include "profile/run/labels.h"
#include "profile/run/numbering.h"

enum { NAMES_SAMPLED = 1000 };

/* What the first names that are alike tell of their numbers. */
struct variety {
    uint32_t names;
    uint32_t values[MOST_NUMBERS];
};

struct region_reader {
    size_t nodes_read;
    struct names shapes; /* names less all their numbers, or less the one that counts; the ids are series */
    index_vec first_of_shape;
    char_vec buffer;
    struct map variety_of; /* by first_alike */
    VEC(struct variety) varieties;
    struct map seen_values;
    index_vec undecided; /* the names with several numbers */
};

static uint32_t shape_of(struct region_reader *reader, struct text name, const struct number_span *spans,
                         uint32_t count) {
    return names_intern(&reader->shapes,
                        replace_numbers(name, spans, count, (struct text){"", 1}, &reader->buffer))
        ->id;
}

static struct variety *variety_of(struct region_reader *reader, uint32_t first_alike) {
    const uint32_t index = map_number(&reader->variety_of, first_alike, reader->varieties.count);
    if (index == reader->varieties.count)
        VEC_PUSH(reader->varieties, {0});
    return &reader->varieties.items[index];
}

static void count_values(struct region_reader *reader, uint32_t first_alike, struct text name,
                         const struct spans *spans) {
    struct variety *variety = variety_of(reader, first_alike);
    if (variety->names++ >= NAMES_SAMPLED)
        return;
    for (uint32_t i = 0; i < spans->count; i++) {
        const struct number_span *span = &spans->at[i];
        const size_t known = reader->seen_values.count;
        map_put(
            &reader->seen_values,
            hash_pair(map_key(first_alike, i), hash_bytes(name.start + span->start, span->end - span->start)),
            1);
        variety->values[i] += reader->seen_values.count > known;
    }
}

static bool ends_in_index(struct text name, const struct number_span *last) {
    return last->start > 0 && name.start[last->start - 1] == '[' &&
           text_is(text_from(name, name.start + last->end), "]");
}

static void read_numbers(struct region_reader *reader, struct region *region, const struct name *name,
                         bool is_code) {
    const struct text text = name_text(name);
    struct spans spans;
    find_numbers(text, &spans);
    if (spans.count == 0 || (is_code && !ends_in_index(text, &spans.at[spans.count - 1])))
        return;
    if (is_code) {
        region->position = spans.count - 1;
        spans = (struct spans){1, {spans.at[region->position]}};
    }
    region->series = shape_of(reader, text, spans.at, spans.count);
    if (region->series == reader->first_of_shape.count)
        VEC_PUSH(reader->first_of_shape, name->id);
    region->first_alike = reader->first_of_shape.items[region->series];
    region->number = number_at(text, spans.at[0]);
    if (spans.count > 1) {
        VEC_PUSH(reader->undecided, name->id);
        count_values(reader, region->first_alike, text, &spans);
    }
}

void regions_extend(struct run *run) {
    struct regions *regions = &run->regions;
    if (!regions->reader)
        regions->reader = pages_map(sizeof *regions->reader);
    for (uint32_t name = (uint32_t)regions->by_name.count; name < run->names.count; name++)
        VEC_PUSH(regions->by_name, {.series = NONE, .first_alike = name, .code = NONE});
    for (size_t *next = &regions->reader->nodes_read; *next < run->nodes.count; ++*next) {
        const struct run_node *node = &run->nodes.items[*next];
        const struct name *name = run->names.items[node->name];
        struct region *region = &regions->by_name.items[node->name];
        if (region->code == NONE && ((node->flags & (NODE_AUTOMATIC | NODE_MPI)) == NODE_AUTOMATIC ||
                                     tau_name_has_location(name_text(name)))) {
            region->code = (uint32_t)regions->code.count;
            regions->construct_count += (node->flags & NODE_OPENMP) != 0;
            VEC_PUSH(regions->code, tau_name_parts(name_text(name)));
        }
        if (region->series == NONE)
            read_numbers(regions->reader, region, name, region->code != NONE);
    }
}

static void choose_number(struct region_reader *reader, struct region *region, struct text name) {
    const struct variety *variety = variety_of(reader, region->first_alike);
    struct spans spans;
    find_numbers(name, &spans);
    for (uint32_t i = 1; i < spans.count; i++)
        if (variety->values[i] >= variety->values[region->position])
            region->position = i;
    region->number = number_at(name, spans.at[region->position]);
    region->series = shape_of(reader, name, &spans.at[region->position], 1);
}

static void free_reader(struct regions *regions) {
    struct region_reader *reader = regions->reader;
    if (!reader)
        return;
    names_free(&reader->shapes);
    VEC_FREE(reader->first_of_shape);
    VEC_FREE(reader->buffer);
    map_free(&reader->variety_of);
    VEC_FREE(reader->varieties);
    map_free(&reader->seen_values);
    VEC_FREE(reader->undecided);
    pages_unmap(reader, sizeof *reader);
    regions->reader = NULL;
}

void regions_finish(struct run *run) {
    regions_extend(run);
    struct region_reader *reader = run->regions.reader;
    for (size_t i = 0; i < reader->undecided.count; i++) {
        const uint32_t name = reader->undecided.items[i];
        choose_number(reader, &run->regions.by_name.items[name], run_text(run, name));
    }
    run->regions.series_count = reader->shapes.count;
    free_reader(&run->regions);
    labels_choose(run);
}

void regions_free(struct regions *regions) {
    free_reader(regions);
    VEC_FREE(regions->by_name);
    VEC_FREE(regions->code);
    map_free(&regions->kinds);
    arena_free(&regions->storage);
}
