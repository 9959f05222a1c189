/* Collects the timer rows of a file: flat ones by name, and one path row for each future node. */
#include "profile/tau/read/reader.h"

#include "profile/tau/rows.h"

#include <math.h>

#define ARROW " => "

uint32_t tau_name_id(struct tau_reader *reader, struct text text) {
    const struct name *name = names_intern(&reader->table, text);
    if (name->id == reader->names.count)
        VEC_PUSH(reader->names, {name});
    return name->id;
}

bool tau_take_name(struct text *path, struct text *name) {
    const char *const end = path->start + path->length;
    for (const char *at = path->start; (at = memchr(at, '=', (size_t)(end - at))); at++)
        if (at > path->start && text_begins(text_between(at - 1, end), ARROW)) {
            *name = text_between(path->start, at - 1);
            *path = text_between(at - 1 + strlen(ARROW), end);
            return true;
        }
    *name = *path;
    return false;
}

/* Spells a name as the runtime would, so that TAU's runs compare with ours. */
static struct text clean_name(struct text text, uint32_t *flags) {
    const size_t mark = strlen(TAU_THROTTLED_MARK);
    text = text_trim(text, " ");
    if (text.length > mark && memcmp(text.start + text.length - mark, TAU_THROTTLED_MARK, mark) == 0) {
        text = text_trim((struct text){text.start, text.length - mark}, " ");
        *flags |= NODE_THROTTLED;
    }
    return text.length > 0 ? text : text_of("<unnamed>");
}

const struct tau_name *tau_find_region(const struct tau_reader *reader, struct text text) {
    uint32_t flags = 0;
    text = clean_name(text, &flags);
    const struct name *name = names_find(&reader->table, text.start, text.length);
    return name && reader->names.items[name->id].stamp == reader->stamp ? &reader->names.items[name->id]
                                                                        : NULL;
}

static uint32_t enter_region(struct tau_reader *reader, struct text text) {
    uint32_t flags = 0;
    text = clean_name(text, &flags);
    const uint32_t id = tau_name_id(reader, text);
    struct tau_name *region = &reader->names.items[id];
    if (region->stamp != reader->stamp) {
        *region = (struct tau_name){region->name,  region->rank_stamp,
                                    region->index, reader->stamp,
                                    NONE,          text_begins(text, CALL_SITE_MARK) ? ROW_REPEATS_TIME : 0};
        VEC_PUSH(reader->regions, id);
    }
    if (flags && (reader->profile->process.flags & PROCESS_RAN_UNDER_TAU))
        flags |= NODE_FROZEN;
    region->flags |= flags;
    return id;
}

/* The first ordinary group becomes the region's. */
static void take_groups(struct tau_reader *reader, uint32_t id, struct text groups) {
    while (groups.length > 0) {
        const struct text group = text_trim(text_split(&groups, "|"), " ");
        if (text_is(group, "TAU_PHASE")) {
            reader->names.items[id].flags |= NODE_PHASE;
            reader->has_phases = true;
        } else if (text_is(group, TAU_ESTIMATED_GROUP)) {
            reader->names.items[id].flags |= NODE_ESTIMATED;
        } else if (text_is(group, "TAU_PARAM")) {
            reader->names.items[id].flags |= ROW_REPEATS_TIME;
        } else if (reader->names.items[id].group == NONE && group.length > 0 &&
                   !text_is(group, "TAU_CALLPATH")) {
            const uint32_t group_id = tau_name_id(reader, group);
            reader->names.items[id].group = group_id;
        }
    }
}

static uint64_t rounded(double figure) {
    return figure > 0 ? (uint64_t)llrint(figure) : 0;
}

static struct row_figures figures_of(struct tau_reader *reader, const struct tau_figures *figures) {
    const struct row_figures row = {rounded(figures->calls), rounded(figures->self * 1000),
                                    rounded(MAX(figures->self, figures->total) * 1000)};
    reader->oddities[ODD_TIME] +=
        figures->self < 0 || figures->total + 1 < figures->self || figures->total < 0;
    return row;
}

static uint32_t longer_context(struct tau_reader *reader, uint32_t context, uint32_t name) {
    const uint32_t id = map_number(&reader->context_ids, map_key(context, name), reader->contexts.count);
    if (id == reader->contexts.count)
        VEC_PUSH(reader->contexts, {0});
    return id;
}

static void add_timer(struct tau_reader *reader, const struct tau_timer *timer) {
    struct path_row row = {figures_of(reader, &timer->figures), .length = 1,
                           .path = (uint32_t)reader->paths.count};
    struct text path = timer->name, name;
    for (;; row.length++) {
        const struct text rest = path;
        const bool has_more = tau_take_name(&path, &name);
        if (tau_take_frame_mark(&name) != FRAME_OF_TIMER) {
            tau_add_sample_row(reader, row.context, row.length > 1 ? VEC_LAST(reader->paths) : NONE, rest,
                               row.figures);
            reader->paths.count = row.path;
            return;
        }
        if (!has_more)
            break;
        VEC_PUSH(reader->paths, enter_region(reader, name));
        reader->names.items[VEC_LAST(reader->paths)].has_callees = true;
        row.context = longer_context(reader, row.context, VEC_LAST(reader->paths));
    }
    row.name = enter_region(reader, name);
    if (row.length == 1 || !reader->names.items[row.name].has_flat_row)
        take_groups(reader, row.name, timer->groups);
    struct tau_name *region = &reader->names.items[row.name];
    tau_add_figures(row.length == 1 ? &region->flat : &region->in_paths, row.figures);
    if (row.length == 1) {
        region->has_flat_row = true;
        return;
    }
    VEC_PUSH(reader->paths, row.name);
    VEC_PUSH(reader->rows, row);
    reader->contexts.items[row.context] = (struct tau_context){reader->stamp, NONE, NONE};
    if (!(region->flags & ROW_REPEATS_TIME))
        reader->depth = MAX(reader->depth, row.length);
}

static uint64_t excess(uint64_t figure, uint64_t other) {
    return figure - MIN(figure, other);
}

/* A call that no path row covers had no caller, or none was recorded. */
static void add_top_rows(struct tau_reader *reader) {
    enum { ROUNDING_NS = 1000 };
    for (size_t i = 0; i < reader->regions.count; i++) {
        const uint32_t id = reader->regions.items[i];
        const struct tau_name *region = &reader->names.items[id];
        const struct row_figures flat = region->flat, in_paths = region->in_paths;
        if (!region->has_flat_row)
            continue;
        struct row_figures rest = {excess(flat.calls, in_paths.calls), excess(flat.self_ns, in_paths.self_ns),
                                   excess(flat.total_ns, in_paths.total_ns)};
        rest.total_ns = MAX(rest.total_ns, rest.self_ns);
        if (rest.calls > 0 || rest.self_ns > ROUNDING_NS)
            VEC_PUSH(reader->rows, {rest, id, EMPTY_CONTEXT, .length = 1});
        reader->oddities[ODD_SUM] +=
            !(region->flags & ROW_REPEATS_TIME) &&
            (in_paths.calls > flat.calls || in_paths.self_ns > flat.self_ns + ROUNDING_NS);
    }
}

/* The name that is likely to be new in a row is its last. */
ALWAYS_INLINE void prefetch_name(const struct tau_reader *reader, struct text path) {
    const char *arrow = memrchr(path.start, '>', path.length);
    names_prefetch(&reader->table, text_trim(arrow ? text_from(path, arrow + 1) : path, " "));
}

bool tau_collect_rows(struct tau_reader *reader, struct tau_parser *parser) {
    enum { BATCH = 16, SHORTEST_ROW = sizeof "\"a\" 1 0 0 0 0" };
    reader->regions.count = reader->rows.count = reader->paths.count = 0;
    reader->depth = 1;
    reader->has_phases = false;
    /* A name mostly has a flat row and a path row. The announced count alone could be any number. */
    names_reserve(&reader->table, MIN(parser->timers, parser->lines.rest.length / SHORTEST_ROW) / 2);
    /* Rows are parsed some way ahead of their use, so that their names' slots reach the cache meanwhile. */
    struct tau_timer timers[BATCH];
    for (size_t count = BATCH; count == BATCH;) {
        for (count = 0; count < BATCH && tau_next_timer(parser, &timers[count]); count++) {
            const struct tau_figures *figures = &timers[count].figures;
            if (MAX(figures->self, figures->total) * 1000 > (double)LONGEST_TIME_NS)
                return read_failed(parser->lines.error, "the time of this row is over 30 years");
            prefetch_name(reader, timers[count].name);
        }
        for (size_t i = 0; i < count; i++)
            add_timer(reader, &timers[i]);
    }
    add_top_rows(reader);
    return !parser->has_failed;
}
