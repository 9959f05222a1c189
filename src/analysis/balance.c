#include "analysis/balance.h"

#include "analysis/imbalance.h"
#include "profile/run/numbering.h"

struct step_loss {
    double ns;
    double largest_ns; /* of one call path */
    uint32_t rank;     /* the slowest on that path, or NONE */
};

struct builder {
    struct balance *balance;
    const struct run *run;
    const struct spreads *spreads;
    const struct view_options *options;
    bool is_over_threads;
    VEC(struct step_loss) by_name, by_series; /* the latter by first_alike */
    VEC(struct balance_row) all;
    candidate_vec candidates; /* whose items are indexes into `all` */
};

/* The usual order is by the time that perfect balance would save; among equals, by the time itself. Waiting
 * comes last. */
static double weight_of(const struct balance_row *row, enum sort_key sort) {
    const double tie_breaker = 1e-9;
    const double usual =
        row->is_waiting ? -1 / (1 + row->spread.ns.max) : row->lost_ns + tie_breaker * row->spread.ns.max;
    return sort == SORT_CALLS ? (double)row->spread.calls : sort == SORT_USUAL ? usual : row->spread.ns.max;
}

static void compare_steps(struct builder *builder) {
    const struct run *run = builder->run;
    struct outline outline = {0};
    SCOPED_VEC imbalances list = {0};
    SCOPED_VEC index_vec outer = {0};
    outline_build(&outline, run, (struct outline_rules){FEWEST_STEPS, builder->options->depth});
    if (builder->is_over_threads)
        imbalances_of_threads(&list, &outline);
    else
        imbalances_of_outline(&list, &outline, run);
    derive_recursion(TREE_SHAPE(outline.run), &outer);
    VEC_RESIZE(builder->by_name, run->names.count);
    VEC_RESIZE(builder->by_series, run->names.count);
    for (uint32_t node = 0; node < list.count; node++) {
        const struct imbalance *imbalance = &list.items[node];
        const struct outline_node *detail = &outline.nodes.items[node];
        if (!imbalance->is_by_step || outer.items[node] != NONE)
            continue;
        struct step_loss *loss =
            detail->members > 0
                ? &builder->by_series.items[run->regions.by_name.items[detail->lowest].first_alike]
                : &builder->by_name.items[outline.run.nodes.items[node].name];
        loss->ns += imbalance->lost_ns;
        if (imbalance->lost_ns > loss->largest_ns)
            *loss = (struct step_loss){loss->ns, imbalance->lost_ns, imbalance->rank};
    }
    outline_free(&outline);
}

/* Steps jitter, so their figure takes over only where it says clearly more. */
static void find_loss(const struct builder *builder, uint32_t index, struct balance_row *row) {
    static const double clearly = 1.25, least_share = 0.02;
    row->lost_ns = fmax(spread_lost_ns(&row->spread), 0);
    if (builder->by_name.count == 0)
        return;
    const struct step_loss *loss = &(row->is_sum ? builder->by_series.items : builder->by_name.items)[index];
    row->is_by_step = loss->ns > clearly * row->lost_ns + least_share * statistics_mean(&row->spread.ns);
    row->takes_turns = row->is_by_step && loss->rank == NONE;
    row->lost_ns = row->is_by_step ? loss->ns : row->lost_ns;
}

/* Over threads, a region with one thread on each of several ranks would only repeat its row over ranks. */
static void offer(struct builder *builder, const struct spread *spread, uint32_t index, const char *name,
                  struct balance_row row) {
    const struct run *run = builder->run;
    const struct spread_row *ran =
        &(builder->is_over_threads ? spread->over_threads : spread->over_ranks).items[index];
    const bool repeats_ranks = run->ranks > 1 ? ran->ns.count <= spread->over_ranks.items[index].ns.count
                                              : index == run->nodes.items[RUN_ROOT].name;
    if (ran->ns.count == 0 || !name_matches(builder->options, name) ||
        (builder->is_over_threads && repeats_ranks))
        return;
    row.ran_on = ran->ns.count;
    row.spread = spread_over_all(ran, builder->is_over_threads ? 0 : run->ranks);
    row.code = region_code(&run->regions, row.name->id);
    row.is_waiting = region_is_waiting(&run->regions, row.name->id);
    row.may_wait = kind_may_wait(region_kind(&run->regions, row.name->id));
    find_loss(builder, index, &row);
    VEC_PUSH(builder->candidates,
             {(uint32_t)builder->all.count, row.name->id, row.name, weight_of(&row, builder->options->sort),
              percent_of_run(run, (uint128)(ran->ns.max * run->ranks))});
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
        const struct text text = series_label(builder->run, name, &buffer);
        const struct name *label = name_new(&builder->balance->storage, text.start, text.length, name);
        offer(builder, &builder->spreads->series, region->first_alike,
              numbered_pattern(run_text(builder->run, name), region->position, &buffer).start,
              (struct balance_row){label, .members = count, .is_sum = true});
    }
}

void balance_build(struct balance *balance, const struct run *run, const struct spreads *spreads,
                   const struct view_options *options, bool is_over_threads, size_t usual_count) {
    struct builder builder = {balance, run, spreads, options, is_over_threads};
    SCOPED_VEC VEC(bool) is_estimated = {0};
    VEC_RESIZE(is_estimated, run->names.count);
    for (size_t i = 0; i < run->nodes.count; i++)
        is_estimated.items[run->nodes.items[i].name] |= (run->nodes.items[i].flags & NODE_ESTIMATED) != 0;
    if (!spreads->names.of_self_time && run->regions.series_count > 0)
        compare_steps(&builder);
    for (uint32_t name = 0; name < spreads->names.over_ranks.count; name++)
        offer(&builder, &spreads->names, name, run_text(run, name).start,
              (struct balance_row){run_labels(run)[name], .is_estimated = is_estimated.items[name]});
    if (!wants_every_row(options)) {
        thin_series(&builder);
        offer_sums(&builder);
    }
    const size_t shown = choose_rows(&builder.candidates, options, usual_count);
    for (size_t i = 0; i < shown; i++)
        VEC_PUSH(balance->rows, builder.all.items[builder.candidates.items[i].item]);
    VEC_FREE(builder.by_name);
    VEC_FREE(builder.by_series);
    VEC_FREE(builder.all);
    VEC_FREE(builder.candidates);
}

void balance_free(struct balance *balance) {
    VEC_FREE(balance->rows);
    arena_free(&balance->storage);
}
