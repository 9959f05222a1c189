/* Sums the accounts of all threads into the heap's records. */
#include "runtime/core/feature.h"
#include "runtime/features/heap/history.h"
#include "runtime/features/heap/level.h"
#include "runtime/features/heap/node_levels.h"
#include "runtime/features/heap/resident.h"
#include "runtime/features/heap/tracker.h"

static uint64_t time_ns(const struct snapshot *snapshot, int64_t time) {
    return snapshot_time_ns(snapshot, level_started_at() + time);
}

/* A node that is younger than the snapshot is taken for the root, so that no bytes are missing. */
static uint32_t node_of(const struct snapshot *snapshot, const struct heap_source *source) {
    const struct working_place place = source ? source->place : (struct working_place){0};
    const uint32_t node = place.node ? snapshot_node(snapshot, place.thread, place.node) : NONE;
    return node == NONE ? 0 : node;
}

static void add_total(struct block_total *sum, const struct block_total *part) {
    sum->blocks += LOAD(part->blocks);
    sum->bytes += LOAD(part->bytes);
}

static void add_source(struct heap_origin *origin, const struct heap_source *source, int64_t peak) {
    const struct block_total gone = {LOAD(source->gone.blocks), LOAD(source->gone.bytes)};
    const struct block_total all = {LOAD(source->all.blocks), LOAD(source->all.bytes)};
    const struct block_total live = {all.blocks - gone.blocks, all.bytes - gone.bytes};
    add_total(&origin->all, &all);
    add_total(&origin->at_peak, ACQUIRE(source->peak_seen) < peak ? &live : &source->at_peak);
    add_total(&origin->live, &live);
    add_total(&origin->lost, &source->lost);
}

/* While threads run, a free may have been read and its allocation not. */
static void keep_within(struct block_total *total, struct block_total most) {
    total->blocks = (int64_t)total->blocks < 0 ? 0 : MIN(total->blocks, most.blocks);
    total->bytes = (int64_t)total->bytes < 0 ? 0 : MIN(total->bytes, most.bytes);
}

static bool add_origins(struct snapshot *snapshot, figure_vec *levels) {
    struct heap_records *heap = &snapshot->profile->heap;
    const int64_t peak = LOAD(level.peak);
    SCOPED_MAP struct map index = {0};
    for (uint32_t number = source_numbers.first, end = LOAD(source_numbers.next); number < end; number++) {
        const struct heap_source *source = source_if_any(number);
        if (!source)
            continue;
        const struct heap_origin empty = {node_of(snapshot, source), source->sum->site};
        const uint32_t at =
            map_number(&index, hash_pair(heap_site_hash(empty.site), empty.node), heap->origins.count);
        if (at == NONE || (at == heap->origins.count && !VEC_PUSH(heap->origins, empty)))
            return false;
        add_source(&heap->origins.items[at], source, peak);
        levels->items[empty.node] = MAX(levels->items[empty.node], (uint64_t)LOAD(source->highest));
    }
    for (size_t i = 0; i < heap->origins.count; i++) {
        struct heap_origin *origin = &heap->origins.items[i];
        keep_within(&origin->live, origin->all);
        keep_within(&origin->at_peak, origin->all);
        keep_within(&origin->lost, origin->live);
    }
    return true;
}

static uint32_t rising_parts_of(const struct snapshot *snapshot, const struct site_sum *sum,
                                uint64_t end_ns) {
    const uint32_t bits = LOAD(sum->part_bits);
    uint32_t parts = 0;
    for (uint64_t rest = LOAD(sum->rising_parts); rest != 0; rest &= rest - 1) {
        const int64_t start = (int64_t)__builtin_ctzll(rest) << bits;
        const uint64_t rose_ns = time_ns(snapshot, MAX(start, LOAD(sum->first_rise)));
        parts |= 1U << MIN(rose_ns / (end_ns / HEAP_RUN_PARTS + 1), HEAP_RUN_PARTS - 1);
    }
    return parts;
}

static void add_sum(struct heap_course *course, const struct snapshot *snapshot, const struct site_sum *sum,
                    uint64_t end_ns) {
    course->order = MIN(course->order, sum->order);
    if (LOAD(sum->rises) == 0)
        return;
    const uint64_t first_ns = time_ns(snapshot, LOAD(sum->first_rise));
    course->first_rise_ns = course->rises > 0 ? MIN(course->first_rise_ns, first_ns) : first_ns;
    course->last_rise_ns = MAX(course->last_rise_ns, time_ns(snapshot, LOAD(sum->last_rise)));
    course->rises += LOAD(sum->rises);
    course->most_bytes += (uint64_t)LOAD(sum->most_bytes);
    course->rising_parts |= rising_parts_of(snapshot, sum, end_ns);
}

static bool add_courses(struct snapshot *snapshot, uint64_t end_ns) {
    struct heap_records *heap = &snapshot->profile->heap;
    SCOPED_MAP struct map index = {0};
    for (const struct account *account = accounts_first(); account; account = account->next) {
        for (uint32_t i = 0, count = shelf_count(&account->sums); i < count; i++) {
            const struct site_sum *sum = shelf_at(&account->sums, i, sizeof *sum);
            const uint32_t at = map_number(&index, heap_site_hash(sum->site), heap->courses.count);
            if (at == NONE ||
                (at == heap->courses.count && !VEC_PUSH(heap->courses, {sum->site, sum->order})))
                return false;
            add_sum(&heap->courses.items[at], snapshot, sum, end_ns);
        }
    }
    return true;
}

static bool add_levels(struct profile *profile, const figure_vec *levels, uint64_t peak_bytes) {
    for (uint32_t node = 0; node < levels->count; node++)
        if (levels->items[node] > 0 &&
            !VEC_PUSH(profile->heap.levels, {node, MIN(levels->items[node], peak_bytes)}))
            return false;
    return true;
}

static bool add_notes(struct profile *profile, const struct tracker_result *result) {
    return profile_add_note(
               profile,
               "small blocks were not tracked, as too many were live (PHASE_MAX_HEAP_BLOCKS): one in "
               "64 stands for them, and some lost blocks may seem held",
               result->untracked_blocks) &&
           profile_add_note(
               profile,
               "processes ran out of memory, so the tracking of their heap ended early to give some back",
               (result->flags & HEAP_CUT_SHORT) != 0) &&
           profile_add_note(
               profile,
               "heap blocks or lines are shown outside every phase, as there were too many pairs of "
               "a line and a phase",
               accounts_refusals());
}

static bool add_records(struct snapshot *snapshot) {
    struct profile *profile = snapshot->profile;
    const struct tracker_result result = tracker_result();
    if (!profile_add_note(profile, result.obstacle, result.obstacle != NULL))
        return false;
    if (!result.has_tracked)
        return true;
    const struct peak_date date = level_peak_date();
    const int64_t end = result.concluded_at != 0 ? result.concluded_at : snapshot->now;
    struct heap_overview overview = {result.flags, snapshot_time_ns(snapshot, end), 0,
                                     time_ns(snapshot, date.time), node_of(snapshot, date.source)};
    SCOPED_VEC figure_vec levels = {0};
    if (!VEC_RESIZE(levels, profile->nodes.count) || !add_origins(snapshot, &levels))
        return false;
    node_levels_read(snapshot, &levels);
    for (size_t i = 0; i < profile->heap.origins.count; i++)
        overview.peak_bytes += profile->heap.origins.items[i].at_peak.bytes;
    return VEC_PUSH(profile->heap.overviews, overview) && add_levels(profile, &levels, overview.peak_bytes) &&
           add_courses(snapshot, overview.end_ns) && history_add_to(snapshot, level_started_at()) &&
           resident_add_to(profile) && add_notes(profile, &result);
}

const struct feature heap_records_feature = {.snapshot = add_records};
