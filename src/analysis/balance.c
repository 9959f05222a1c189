#include "analysis/balance.h"

#include "profile/run/numbering.h"

struct builder {
    struct balance *balance;
    const struct run *run;
    const struct spreads *spreads;
    const struct view_options *options;
    bool is_over_threads;
    VEC(struct balance_row) all;
    candidate_vec candidates; /* whose items are indexes into `all` */
};

/* The usual order is by the time that perfect balance would save; among equals, by the time itself. */
static double weight_of(const struct spread_row *row, enum sort_key sort) {
    const double tie_breaker = 1e-9;
    return sort == SORT_CALLS   ? (double)row->calls
           : sort == SORT_USUAL ? spread_lost_ns(row) + tie_breaker * row->ns.max
                                : row->ns.max;
}

/* Over threads, a region with one thread on each of several ranks would only repeat its row over ranks. */
static void offer(struct builder *builder, const struct spread *spread, uint32_t index,
                  struct balance_row row) {
    const struct run *run = builder->run;
    row.spread = &(builder->is_over_threads ? spread->over_threads : spread->over_ranks).items[index];
    const bool repeats_ranks = run->ranks > 1
                                   ? row.spread->ns.count <= spread->over_ranks.items[index].ns.count
                                   : index == run->nodes.items[RUN_ROOT].name;
    if (row.spread->ns.count == 0 || !name_matches(builder->options, row.name->text) ||
        (builder->is_over_threads && repeats_ranks))
        return;
    VEC_PUSH(builder->candidates, {(uint32_t)builder->all.count, row.name->id, row.name,
                                   weight_of(row.spread, builder->options->sort),
                                   percent_of_run(run, (uint128)(row.spread->ns.max * run->ranks))});
    VEC_PUSH(builder->all, row);
    builder->balance->listed++;
}

/* Leaves only the heaviest member of each long series. */
static void thin_series(struct builder *builder) {
    const struct regions *regions = &builder->run->regions;
    struct candidate *rows = builder->candidates.items;
    SCOPED_VEC index_vec heaviest = {0}, members = {0};
    VEC_RESIZE(heaviest, regions->series_count);
    VEC_RESIZE(members, regions->series_count);
    for (uint32_t i = 0; i < builder->candidates.count; i++) {
        const uint32_t series = regions->by_name.items[rows[i].name->id].series;
        if (series != NONE &&
            (members.items[series]++ == 0 || rows[i].weight > rows[heaviest.items[series]].weight))
            heaviest.items[series] = i;
    }
    size_t kept = 0;
    for (size_t i = 0; i < builder->candidates.count; i++) {
        const uint32_t series = regions->by_name.items[rows[i].name->id].series;
        const bool is_long = series != NONE && members.items[series] >= LONG_SERIES;
        builder->all.items[i].members = is_long ? members.items[series] : 0;
        if (!is_long || heaviest.items[series] == i)
            rows[kept++] = rows[i];
    }
    builder->candidates.count = kept;
}

/* A series has no sum if other names differ from its own only in numbers, since they share its row. */
static void offer_sums(struct builder *builder) {
    const struct region *regions = builder->run->regions.by_name.items;
    const size_t names = builder->spreads->series.over_ranks.count;
    SCOPED_VEC index_vec members = {0}, alike = {0};
    SCOPED_VEC char_vec buffer = {0};
    VEC_RESIZE(members, builder->run->regions.series_count);
    VEC_RESIZE(alike, names);
    for (size_t name = 0; name < names; name++)
        alike.items[regions[name].first_alike]++;
    for (uint32_t name = 0; name < names; name++) {
        const struct region *region = &regions[name];
        const uint32_t count = region->series == NONE ? 0 : ++members.items[region->series];
        if (count < LONG_SERIES || count < alike.items[region->first_alike])
            continue;
        const struct text text = numbered_pattern(run_text(builder->run, name), region->position, &buffer);
        offer(builder, &builder->spreads->series, region->first_alike,
              (struct balance_row){name_new(&builder->balance->storage, text.start, text.length, name), NULL,
                                   count, true});
    }
}

void balance_build(struct balance *balance, const struct run *run, const struct spreads *spreads,
                   const struct view_options *options, bool is_over_threads, size_t usual_count) {
    struct builder builder = {balance, run, spreads, options, is_over_threads};
    SCOPED_VEC VEC(bool) is_estimated = {0};
    VEC_RESIZE(is_estimated, run->names.count);
    for (size_t i = 0; i < run->nodes.count; i++)
        is_estimated.items[run->nodes.items[i].name] |= (run->nodes.items[i].flags & NODE_ESTIMATED) != 0;
    for (uint32_t name = 0; name < spreads->names.over_ranks.count; name++)
        offer(&builder, &spreads->names, name,
              (struct balance_row){run->names.items[name], .is_estimated = is_estimated.items[name]});
    if (!wants_every_row(options)) {
        thin_series(&builder);
        offer_sums(&builder);
    }
    const size_t shown = choose_rows(&builder.candidates, options, usual_count);
    for (size_t i = 0; i < shown; i++)
        VEC_PUSH(balance->rows, builder.all.items[builder.candidates.items[i].item]);
    VEC_FREE(builder.all);
    VEC_FREE(builder.candidates);
}

void balance_free(struct balance *balance) {
    VEC_FREE(balance->rows);
    arena_free(&balance->storage);
}
