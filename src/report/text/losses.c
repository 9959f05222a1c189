#include "report/text/losses.h"

enum { LONGEST_NAME = 200 };

struct place_label loss_name(const struct outline *outline, const struct loss_row *row, const char *prefix) {
    const struct run_node *region = &outline->run.nodes.items[row->node];
    const struct text name = text_start(run_label(&outline->run, region->name), LONGEST_NAME);
    struct place_label label;
    struct output text = output_to_string(label.text, sizeof label.text);
    if ((region->flags & NODE_OPENMP) && row->place.text[0])
        put_format(&text, "%somp %s", prefix,
                   construct_word(region_kind(&outline->run.regions, region->name)));
    else
        put_format(&text, "%s%.*s", prefix, (int)name.length, name.start);
    output_string(&text);
    return label;
}

struct place_label loss_title(const struct outline *outline, const struct loss_row *row) {
    static const char *const prefixes[] = {[LOSS_MPI] = "",
                                           [LOSS_WAITING] = "",
                                           [LOSS_AT_END] = "end of ",
                                           [LOSS_FORK_JOIN] = "fork and join of ",
                                           [LOSS_SERIAL] = "serial code in "};
    return loss_name(outline, row, prefixes[row->kind]);
}

struct label culprit_name(const struct culprit *culprit) {
    const char *const unit = culprit->is_thread ? "thread" : "rank";
    if (culprit->anonymity != CULPRIT_UNKNOWN)
        return label_of(culprit->anonymity == CULPRIT_CHANGES ? "a %s that varies" : "several %ss", unit);
    if (culprit->thread == NONE)
        return culprit->rank != NONE ? label_of("rank %u", culprit->rank) : (struct label){""};
    return culprit->rank == NONE ? label_of("thread %u", culprit->thread)
                                 : label_of("thread %u of rank %u", culprit->thread, culprit->rank);
}

bool culprit_has_region(const struct outline *outline, const struct culprit *culprit) {
    return culprit->node != NONE && culprit->node != RUN_ROOT &&
           (!culprit->is_thread || !(outline->run.nodes.items[culprit->node].flags & NODE_OPENMP));
}

struct place_label culprit_words(const struct outline *outline, const struct culprit *culprit) {
    struct place_label label;
    struct output text = output_to_string(label.text, sizeof label.text);
    put_string(&text, culprit_name(culprit).text);
    if (culprit->node != NONE && !culprit_has_region(outline, culprit)) {
        put_format(&text, ": +%s of work", duration(culprit->extra_ns).text);
    } else if (culprit->node != NONE) {
        const struct text name =
            text_start(run_label(&outline->run, outline->run.nodes.items[culprit->node].name), LONGEST_NAME);
        put_format(&text, ": +%s in %.*s", duration(culprit->extra_ns).text, (int)name.length, name.start);
    }
    output_string(&text);
    return label;
}

struct label band_name(const struct rank_band *band) {
    return band->last_rank > band->first_rank ? label_of("%u-%u", band->first_rank, band->last_rank)
                                              : label_of("%u", band->first_rank);
}
