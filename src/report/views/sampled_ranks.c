#include "report/views/sampled_ranks.h"

#include "report/text/marks.h"

enum { USUAL_ROWS = 15 };

static struct label name_of(const struct sampled_workers *workers, const struct sampled_worker *worker) {
    if (workers->by_thread)
        return label_of("%u", worker->thread);
    return worker->ranks > 1 ? label_of("%u-%u", worker->first_rank, worker->last_rank)
                             : label_of("%u", worker->first_rank);
}

static void add_row(struct table *table, const struct sampled_workers *workers,
                    const struct routine_spread *row, const struct name *name) {
    const double mean_ns = statistics_mean(&row->ns);
    const struct label cells[] = {
        duration(row->ns.min),          duration(mean_ns),
        duration(row->ns.max),          percentage(percent_of(row->ns.max - mean_ns, mean_ns)),
        name_of(workers, row->busiest), label_of("%u/%zu", row->ran_on, workers->all.count)};
    table_add(table, cells,
              (struct row_name){name_text(name), .marks = row->is_noise ? " (noise)" : "", .is_whole = true});
}

void print_sampled_workers(const struct sampled_workers *workers, const struct sampled *sampled,
                           const struct view_options *options) {
    static const double tie_breaker = 1e-6;
    if (workers->all.count < 2 || sampled->count == 0)
        return;
    const struct column columns[] = {
        {"Min"},       {"Mean"}, {"Max"}, {"Imbalance"}, {workers->by_thread ? "thread" : "rank", "Busiest"},
        {"on", "Seen"}};
    struct table table = TABLE(columns, "Routine");
    struct arena storage = {0};
    SCOPED_VEC routine_spreads rows = {0};
    SCOPED_VEC candidate_vec list = {0};
    routine_spreads_build(&rows, workers, sampled);
    for (uint32_t i = 0; i < rows.count; i++) {
        const struct routine_spread *row = &rows.items[i];
        const struct place_label label =
            i == 0 ? (struct place_label){"(all samples)"} : sampled_label(&row->routine);
        const double lost_ns = row->is_noise ? 0 : row->ns.max - statistics_mean(&row->ns);
        if (name_matches(options, label.text) ||
            (i > 0 && name_matches(options, sampled_name(&row->routine).text)))
            VEC_PUSH(list, {i, i, name_new(&storage, label.text, strlen(label.text), i),
                            options->sort == SORT_USUAL ? lost_ns + tie_breaker * row->ns.max : row->ns.max,
                            percent_of((double)row->routine.cpu_ns, (double)sampled->cpu_ns)});
    }
    const size_t shown = choose_rows(&list, options, USUAL_ROWS);
    for (size_t i = 0; i < shown; i++)
        add_row(&table, workers, &rows.items[list.items[i].item], list.items[i].name);
    if (shown < list.count)
        add_folded_row(&table, NULL, list.count - shown, 0, &(struct legend){0});
    if (list.count > 0)
        print_heading("Sampled %s in each routine itself, by %s", run_sampled_time(sampled->run),
                      !workers->by_thread       ? "rank"
                      : sampled->run->ranks > 1 ? "thread number, the mean over ranks"
                                                : "thread");
    table_finish(&table);
    arena_free(&storage);
}
