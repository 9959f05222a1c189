#include "analysis/events.h"

#include "profile/tau/events.h"

void events_sum(struct event_sums *sums, const struct run *run, const struct outline *outline,
                const pruning *pruned) {
    SCOPED_MAP struct map event_of = {0}, context_of = {0};
    for (size_t i = 0; i < run->events.count; i++) {
        const struct event *event = &run->events.items[i];
        const uint32_t node = outline ? outline->node_of.items[event->node] : NONE;
        if (pruned && !is_kept(pruned, node))
            continue;
        const uint32_t index = map_number(&event_of, event->name, sums->events.count);
        if (index == sums->events.count)
            VEC_PUSH(sums->events, {event->name, NONE});
        struct event_sum *sum = &sums->events.items[index];
        statistics_merge(&sum->values, &event->values);
        sums->values += event->values.count;
        if (!outline)
            continue;
        const uint32_t context = map_number(&context_of, map_key(index, node), sums->contexts.count);
        if (context == sums->contexts.count) {
            VEC_PUSH(sums->contexts, {node, sum->next});
            sum->next = context;
        }
        statistics_merge(&sums->contexts.items[context].values, &event->values);
    }
}

void events_free(struct event_sums *sums) {
    VEC_FREE(sums->events);
    VEC_FREE(sums->contexts);
}

static struct candidate candidate_for(uint32_t index, const struct statistics *values,
                                      const struct name *name, enum sort_key sort, uint64_t all_values) {
    return (struct candidate){index, index, name,
                              sort == SORT_TOTAL || sort == SORT_SELF ? values->sum : (double)values->count,
                              percent_of((double)values->count, (double)all_values)};
}

void events_list(const struct event_sums *sums, const struct run *run, const struct view_options *options,
                 candidate_vec *list) {
    list->count = 0;
    for (uint32_t i = 0; i < sums->events.count; i++) {
        const struct name *name = run->names.items[sums->events.items[i].subject];
        if (name_matches(options, name->text))
            VEC_PUSH(*list,
                     candidate_for(i, &sums->events.items[i].values, name, options->sort, sums->values));
    }
}

void events_list_contexts(const struct event_sums *sums, const struct event_sum *event,
                          const struct run *tree, enum sort_key sort, candidate_vec *list) {
    const struct event_sum *contexts = sums->contexts.items;
    list->count = 0;
    for (uint32_t i = event->next; i != NONE; i = contexts[i].next)
        VEC_PUSH(*list, candidate_for(i, &contexts[i].values,
                                      tree->names.items[tree->nodes.items[contexts[i].subject].name], sort,
                                      event->values.count));
}

void drop_events_of_blocks(candidate_vec *list) {
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++)
        if (!tau_event_is_of_blocks(name_text(list->items[i].name)))
            list->items[kept++] = list->items[i];
    list->count = kept;
}
