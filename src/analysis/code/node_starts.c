#include "analysis/code/node_starts.h"

void node_starts_begin(struct node_starts *starts, const struct sampled *sampled) {
    const struct run *run = sampled->run;
    SCOPED_MAP struct map first = {0};
    *starts = (struct node_starts){sampled};
    VEC_PUSH(starts->alike, RUN_ROOT);
    for (uint32_t i = RUN_ROOT + 1; sampled->count > 0 && i < run->nodes.count; i++) {
        const struct run_node *node = &run->nodes.items[i];
        const uint32_t series = run->regions.by_name.items[node->name].series;
        const uint64_t kind = map_key(series, series == NONE ? node->name : NONE);
        const uint32_t alike = map_number(&first, hash_pair(starts->alike.items[node->parent], kind), i);
        VEC_PUSH(starts->alike, alike);
    }
}

/* Parents come before their children. */
static uint32_t common_ancestor(const struct node_starts *starts, uint32_t a, uint32_t b) {
    while (a != b) {
        uint32_t *later = a > b ? &a : &b;
        *later = starts->alike.items[starts->sampled->run->nodes.items[*later].parent];
    }
    return a;
}

/* A chain is the lines of its calls, and then the routine that they lead to. */
static uint64_t extended(uint64_t chain, const struct sampled_row *frames, size_t at) {
    return hash_pair(hash_pair(chain, at > 0 ? frames[at - 1].line : 0), frame_identity(&frames[at]));
}

void node_starts_learn(struct node_starts *starts, const struct run_sample *sample,
                       const struct sampled_row *frames, size_t count) {
    const uint32_t node = starts->alike.items[sample->node];
    uint64_t chain = 0;
    for (size_t at = 0; sample->reach == STACK_WHOLE && at < count; at++) {
        chain = extended(chain, frames, at);
        const uint64_t known = map_get(&starts->enclosing, chain);
        map_put(&starts->enclosing, chain,
                (known ? common_ancestor(starts, (uint32_t)known - 1, node) : node) + 1);
    }
}

size_t node_starts_count_outside(const struct node_starts *starts, const struct run_sample *sample,
                                 const struct sampled_row *frames, size_t count) {
    const char *starter = places_find(&starts->sampled->places, sample->start)->routine;
    for (size_t outside = count; starter && sample->reach != STACK_NOT_TAKEN && outside > 0; outside--)
        if (frames[outside - 1].routine == starter)
            return outside;
    if (sample->node == RUN_ROOT || sample->reach != STACK_WHOLE)
        return 0;
    size_t outside = 0;
    for (uint64_t chain = 0; outside < count; outside++) {
        chain = extended(chain, frames, outside);
        if (map_get(&starts->enclosing, chain) - 1 == starts->alike.items[sample->node])
            break;
    }
    return outside;
}

void node_starts_free(struct node_starts *starts) {
    VEC_FREE(starts->alike);
    map_free(&starts->enclosing);
}
