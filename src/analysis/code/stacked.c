#include "analysis/code/stacked.h"

#include "analysis/code/sampled_paths.h"
#include "profile/run/labels.h"

struct grower {
    struct stacked *stacked;
    struct run *run;
    struct names names; /* of all nodes; the ids are the run's */
    struct map name_of_frame;
    struct map children;
    index_vec kept;
    VEC(double) self_ns; /* of the samples, by node */
};

#define COPY_VEC(list)                                                             \
    do {                                                                           \
        const struct vec shared = (list).raw;                                      \
        (list).raw = (struct vec){0};                                              \
        if (shared.count > 0 && VEC_RESIZE(list, shared.count))                    \
            memcpy((list).items, shared.items, shared.count *VEC_ITEM_SIZE(list)); \
    } while (0)

static void copy_run(struct run *copy, const struct run *source) {
    *copy = *source;
    COPY_VEC(copy->names);
    COPY_VEC(copy->nodes);
    COPY_VEC(copy->extremes);
    COPY_VEC(copy->regions.by_name);
    COPY_VEC(copy->regions.code);
    copy->labels.raw = (struct vec){0};
    copy->regions.storage = (struct arena){0};
}

static uint32_t name_for(struct grower *grower, struct text text, bool is_routine) {
    struct run *run = grower->run;
    const struct name *known = names_find(&grower->names, text.start, text.length);
    if (known)
        return known->id;
    const uint32_t id = (uint32_t)run->names.count;
    names_add(&grower->names, text.start, text.length, id);
    VEC_PUSH(run->names, name_new(&grower->stacked->storage, text.start, text.length, id));
    VEC_PUSH(run->regions.by_name,
             {.series = NONE, .first_alike = id, .code = (uint32_t)run->regions.code.count});
    const struct text own = name_text(VEC_LAST(run->names));
    VEC_PUSH(run->regions.code,
             is_routine ? tau_name_parts(own)
                        : (struct code_parts){own, own, text_of(""), own, text_of(""), .tail = text_of("")});
    return id;
}

static uint32_t name_of_frame(struct grower *grower, const struct sampled_row *frame) {
    const uint64_t known = map_get(&grower->name_of_frame, frame_identity(frame));
    if (known)
        return (uint32_t)known - 1;
    const uint32_t name =
        name_for(grower, text_of(sampled_name(frame).text), !frame->activity || !frame->is_in_library);
    map_put(&grower->name_of_frame, frame_identity(frame), name + 1);
    return name;
}

static uint32_t child_for(struct grower *grower, uint32_t parent, uint32_t name) {
    struct run *run = grower->run;
    const uint32_t child = map_number(&grower->children, map_key(parent, name), run->nodes.count);
    if (child == run->nodes.count) {
        const struct run_node *above = &run->nodes.items[parent];
        VEC_PUSH(run->nodes, {parent, name, NONE, NONE, NODE_SAMPLED, above->ranks, above->threads,
                              .shortest_ns = UNAVAILABLE});
        VEC_PUSH(grower->self_ns, 0);
    }
    return child;
}

/* A routine's timer, or an MPI call, needs no child that names it again. */
static bool stands_for(const struct run *run, uint32_t node, const struct sampled_row *frame) {
    const uint32_t name = run->nodes.items[node].name;
    const struct code_parts *code = region_code(&run->regions, name);
    if (run->process_flags & PROCESS_FROM_TAU && (code || run->nodes.items[node].flags & NODE_MPI))
        return frame->routine && tau_name_is_of_routine(run_text(run, name), frame->routine);
    return frame->routine && text_is_any_case(code ? code->qualified : run_text(run, name), frame->routine);
}

static void add_path(void *context, const struct sampled_path *path) {
    struct grower *grower = context;
    const struct run_sample *sample = path->sample;
    uint32_t node = sample->node;
    sampled_path_fold(path, &grower->kept);
    if (sample->reach > STACK_WHOLE && path->outside_node == 0)
        node = child_for(grower, node, name_for(grower, text_of("(unknown callers)"), false));
    for (size_t i = 0; i < grower->kept.count; i++) {
        const struct sampled_row *frame = &path->frames[grower->kept.items[i]];
        if (node != sample->node || !stands_for(grower->run, node, frame))
            node = child_for(grower, node, name_of_frame(grower, frame));
    }
    grower->self_ns.items[node] += (double)sample->cpu_ns * path->part;
}

static void set_cpu_times(struct grower *grower) {
    struct run *run = grower->run;
    for (size_t i = 0; i < run->nodes.count; i++) {
        struct run_node *node = &run->nodes.items[i];
        const uint128 self_ns = (uint128)grower->self_ns.items[i];
        *node = (struct run_node){node->parent,
                                  node->name,
                                  NONE,
                                  NONE,
                                  node->flags & (NODE_PHASE | NODE_AUTOMATIC),
                                  run->ranks,
                                  1,
                                  .shortest_ns = UNAVAILABLE,
                                  .time = {self_ns, self_ns, self_ns, self_ns}};
    }
    for (size_t i = run->nodes.count; --i > RUN_ROOT;) {
        struct amounts *above = &run->nodes.items[run->nodes.items[i].parent].time;
        above->busiest_total = above->total += run->nodes.items[i].time.total;
    }
    run->threads = 1;
    run->metrics.count = run->columns.count = 0;
    run->thread_ns = run->nodes.items[RUN_ROOT].time.total;
}

struct division {
    uint32_t region; /* the measured node that it lies in */
    double scale; /* these two for a measured node: from CPU time to its sums, and to its busiest threads */
    double busiest_scale;
    double sampled_ns;
};

static void divide_self_times(struct grower *grower, uint32_t measured_count) {
    struct run_node *nodes = grower->run->nodes.items;
    SCOPED_VEC VEC(struct division) divisions = {0};
    for (uint32_t i = 0; i < grower->run->nodes.count; i++) {
        VEC_PUSH(divisions, {i < measured_count ? i : divisions.items[nodes[i].parent].region});
        divisions.items[VEC_LAST(divisions).region].sampled_ns += grower->self_ns.items[i];
    }
    for (uint32_t i = 0; i < measured_count; i++) {
        struct division *division = &divisions.items[i];
        const double self_ns = (double)nodes[i].time.self;
        division->scale = division->sampled_ns > self_ns ? self_ns / division->sampled_ns : 1;
        division->busiest_scale =
            self_ns > 0 ? division->scale * fmin((double)nodes[i].time.busiest_self / self_ns, 1) : 0;
    }
    for (uint32_t i = (uint32_t)grower->run->nodes.count; i-- > measured_count;) {
        const struct division *division = &divisions.items[divisions.items[i].region];
        struct amounts *time = &nodes[i].time, *above = &nodes[nodes[i].parent].time;
        time->total += time->self = (uint128)(grower->self_ns.items[i] * division->scale);
        time->busiest_total += time->busiest_self =
            (uint128)(grower->self_ns.items[i] * division->busiest_scale);
        if (nodes[i].parent >= measured_count) {
            above->total += time->total;
            above->busiest_total += time->busiest_total;
        } else {
            above->self -= MIN(time->total, above->self);
            above->busiest_self -= MIN(time->busiest_total, above->busiest_self);
        }
    }
}

const struct run *stacked_build(struct stacked *stacked, struct sampled *sampled, enum stacked_time time) {
    const struct run *source = sampled->run;
    *stacked = (struct stacked){0};
    if (sampled->count == 0)
        return source;
    struct grower grower = {stacked, &stacked->run};
    struct run *run = grower.run;
    copy_run(run, source);
    for (size_t i = 0; i < source->nodes.count; i++) {
        const struct name *name = source->names.items[source->nodes.items[i].name];
        if (source->regions.by_name.items[name->id].series == NONE &&
            !names_find(&grower.names, name->text, name->length))
            names_add(&grower.names, name->text, name->length, name->id);
    }
    VEC_RESIZE(grower.self_ns, source->nodes.count);
    sampled_each_path(sampled, add_path, &grower);
    if (time == STACKED_CPU_TIME)
        set_cpu_times(&grower);
    else
        divide_self_times(&grower, (uint32_t)source->nodes.count);
    run_link_children(run);
    VEC_RESIZE(run->extremes, source->extremes.count > 0 ? run->nodes.count : 0);
    labels_choose(run);
    names_free(&grower.names);
    map_free(&grower.name_of_frame);
    map_free(&grower.children);
    VEC_FREE(grower.kept);
    VEC_FREE(grower.self_ns);
    return run;
}

void stacked_free(struct stacked *stacked) {
    struct run *run = &stacked->run;
    VEC_FREE(run->names);
    VEC_FREE(run->labels);
    VEC_FREE(run->nodes);
    VEC_FREE(run->extremes);
    VEC_FREE(run->regions.by_name);
    VEC_FREE(run->regions.code);
    arena_free(&run->regions.storage);
    arena_free(&stacked->storage);
}
