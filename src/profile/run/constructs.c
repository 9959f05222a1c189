#include "profile/run/constructs.h"

#include "profile/run/places.h"

#include <limits.h>

/* A construct that is known by its body may begin with code that was inlined there. One that is known by a
 * call stands where that call was written, wherever it was inlined. */
static const struct source_place *link_of_construct(const struct source_place *source) {
    const struct source_place *outermost = source;
    while (outermost->inlined_at)
        outermost = outermost->inlined_at;
    return outermost->is_outlined && outermost->offset == 0 ? outermost : source;
}

static uint32_t name_by_line(struct run *run, const struct source_place *source,
                             const struct parallel_region *region, uint32_t raw) {
    char buffer[NAME_MAX + 600];
    struct output name = output_to_string(buffer, sizeof buffer);
    put_format(&name, "omp %s", construct_word(region->kind));
    if (source->routine)
        put_format(&name, " in %s", source->routine);
    if (source->file)
        put_format(&name, " [{%s} {%u,0}]", basename(source->file),
                   region->line ? region->line : source->line);
    else
        put_format(&name, "+0x%lx", source->offset);
    return source->routine && !name.error ? run_intern(run, text_of(output_string(&name))) : raw;
}

/* Nearly always the first rank has them all, so the binary is read once. */
static void look_up_new_ones(struct run *run, const struct merged_rank *rank) {
    const struct parallel_records *records = &rank->profile->parallel;
    struct map *renamed = &run->parallel.construct_names;
    struct places places = {.run = run};
    for (size_t i = 0; i < records->regions.count; i++)
        if (!map_get(renamed, rank->names[records->regions.items[i].name]))
            places_ask(&places, merged_place(rank, records->regions.items[i].place));
    places_resolve(&places);
    for (size_t i = 0; places.all.count > 0 && i < records->regions.count; i++) {
        const struct parallel_region *region = &records->regions.items[i];
        const uint32_t raw = rank->names[region->name];
        if (!kind_is_call(region->kind) && !map_get(renamed, raw))
            map_put(renamed, raw,
                    1 + name_by_line(
                            run, link_of_construct(places_find(&places, merged_place(rank, region->place))),
                            region, raw));
    }
    for (size_t i = 0; i < places.hints.count; i++)
        VEC_PUSH(run->parallel.hints, run_intern(run, text_of(places.hints.items[i])));
    places_free(&places);
}

void constructs_name(struct run *run, struct merged_rank *rank, uint32_t *names) {
    const struct parallel_records *records = &rank->profile->parallel;
    if (records->regions.count == 0)
        return;
    look_up_new_ones(run, rank);
    for (size_t i = 0; i < records->regions.count; i++) {
        const struct parallel_region *region = &records->regions.items[i];
        const uint64_t renamed = map_get(&run->parallel.construct_names, names[region->name]);
        names[region->name] = renamed ? (uint32_t)renamed - 1 : names[region->name];
        map_put(&run->regions.kinds, names[region->name], (uint64_t)region->kind + 1);
    }
    VEC_RESIZE(run->parallel.texts, rank->profile->names.count);
    for (size_t i = 0; i < rank->profile->names.count; i++)
        run->parallel.texts.items[i] = run->names.items[names[i]];
    rank->texts = run->parallel.texts.items;
}
