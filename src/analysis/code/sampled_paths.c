#include "analysis/code/sampled_paths.h"

#include "analysis/code/frames.h"
#include "analysis/code/node_starts.h"

enum { MOST_HOSTS = 16 };

/* The stack that leads a leader to one parallel region. */
struct host {
    uint32_t stack;
    uint32_t next;
    double cpu_ns;
};

struct hosts {
    VEC(struct host) all;
    struct map first; /* by node and region; an index plus 1 */
};

static uint64_t key_of_body(const struct source_place *source, uint32_t node) {
    return hash_pair(map_key(node, source->place.module), source->place.address - source->offset);
}

static void add_host(struct hosts *hosts, uint64_t key, uint32_t stack, double cpu_ns) {
    const uint32_t first = (uint32_t)map_get(&hosts->first, key) - 1;
    size_t count = 0;
    for (uint32_t i = first; i != NONE; i = hosts->all.items[i].next, count++) {
        if (hosts->all.items[i].stack == stack) {
            hosts->all.items[i].cpu_ns += cpu_ns;
            return;
        }
    }
    if (count < MOST_HOSTS && VEC_PUSH(hosts->all, {stack, first, cpu_ns}))
        map_put(&hosts->first, key, hosts->all.count);
}

static void find_hosts(struct frame_builder *builder, struct hosts *hosts) {
    const struct run_code *code = &builder->sampled->run->code;
    for (const struct run_sample *sample = code->samples.items;
         sample && sample < code->samples.items + code->samples.count; sample++) {
        frames_read(builder, sample, NONE, 0);
        if (sample->reach != STACK_WHOLE || frames_is_body(builder, frames_first_of_users(builder)))
            continue;
        uint32_t stack = sample->stack;
        for (size_t at = builder->machine.count; stack != NONE; stack = code->stacks.items[stack].caller) {
            if (!frames_is_body(builder, --at))
                continue;
            add_host(hosts, key_of_body(builder->machine.items[at], sample->node), stack,
                     (double)sample->cpu_ns + 1);
            add_host(hosts, key_of_body(builder->machine.items[at], NONE), stack, (double)sample->cpu_ns + 1);
        }
    }
}

/* Visits paths whose `outside_node` is 0. */
static void each_whole_path(struct sampled *sampled,
                            void (*visit)(void *context, const struct sampled_path *path), void *context) {
    struct frame_builder builder = {sampled};
    struct hosts hosts = {0};
    const struct run_code *code = &sampled->run->code;
    find_hosts(&builder, &hosts);
    for (const struct run_sample *sample = code->samples.items;
         sample && sample < code->samples.items + code->samples.count; sample++) {
        frames_read(&builder, sample, NONE, 0);
        const size_t body = frames_first_of_users(&builder);
        uint64_t number = frames_is_body(&builder, body)
                              ? map_get(&hosts.first, key_of_body(builder.machine.items[body], sample->node))
                              : 0;
        if (number == 0 && frames_is_body(&builder, body))
            number = map_get(&hosts.first, key_of_body(builder.machine.items[body], NONE));
        const struct host alone = {NONE, NONE, 1},
                          *first = number > 0 ? &hosts.all.items[number - 1] : &alone;
        double all_ns = 0;
        for (const struct host *host = first; host;
             host = host->next == NONE ? NULL : &hosts.all.items[host->next])
            all_ns += host->cpu_ns;
        for (const struct host *host = first; host;
             host = host->next == NONE ? NULL : &hosts.all.items[host->next]) {
            if (host != &alone)
                frames_read(&builder, sample, host->stack, body);
            frames_build(&builder, sample);
            visit(context, &(struct sampled_path){sample, builder.frames.items, builder.frames.count, 0,
                                                  host->cpu_ns / all_ns});
        }
    }
    frames_free(&builder);
    VEC_FREE(hosts.all);
    map_free(&hosts.first);
}

struct cutter {
    struct node_starts starts;
    void (*visit)(void *context, const struct sampled_path *path);
    void *context;
};

static void learn_from(void *starts, const struct sampled_path *path) {
    node_starts_learn(starts, path->sample, path->frames, path->count);
}

static void cut_and_visit(void *context, const struct sampled_path *path) {
    const struct cutter *cutter = context;
    struct sampled_path cut = *path;
    cut.outside_node = node_starts_count_outside(&cutter->starts, path->sample, path->frames, path->count);
    cutter->visit(cutter->context, &cut);
}

void sampled_each_path(struct sampled *sampled, void (*visit)(void *context, const struct sampled_path *path),
                       void *context) {
    struct cutter cutter = {.visit = visit, .context = context};
    node_starts_begin(&cutter.starts, sampled);
    if (sampled->run->nodes.count > 1)
        each_whole_path(sampled, learn_from, &cutter.starts);
    each_whole_path(sampled, cut_and_visit, &cutter);
    node_starts_free(&cutter.starts);
}

void sampled_path_fold(const struct sampled_path *path, index_vec *kept) {
    kept->count = 0;
    for (uint32_t at = (uint32_t)MIN(path->outside_node, path->count - 1); at < path->count; at++) {
        const uint64_t own = frame_identity(&path->frames[at]);
        const uint64_t caller = kept->count > 0 ? frame_identity(&path->frames[VEC_LAST(*kept)]) : ~own;
        size_t place = caller == own ? kept->count - 1 : kept->count;
        for (size_t i = 1; i < place; i++)
            if (frame_identity(&path->frames[kept->items[i]]) == own &&
                frame_identity(&path->frames[kept->items[i - 1]]) == caller)
                place = i;
        kept->count = place;
        VEC_PUSH(*kept, at);
    }
}
