#include "runtime/memory.h"

#include "base/files.h"
#include "runtime/events.h"
#include "runtime/feature.h"
#include "runtime/ledger.h"
#include "runtime/modules.h"
#include "runtime/snapshot.h"
#include "runtime/stack.h"
#include "runtime/steady.h"

#include <malloc.h>

enum { MAX_POINTS = 1000000, KIB = 1024 };

struct figures {
    uint64_t count;
    uint64_t heap;
    uint64_t resident;
    uint64_t peak_resident;
};

struct point {
    const struct node *node;
    uint32_t label;
    const void *site;
    STEADY(struct figures) largest;
};

static struct ledger ledger = {.record_size = sizeof(struct point), .limit = MAX_POINTS};
static THREAD_LOCAL struct ledger_page *own_page;

static uint64_t live_heap(void) {
#if __GLIBC_PREREQ(2, 33)
    const struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
#else
    const struct mallinfo heap = mallinfo();
    return (uint64_t)(uint32_t)heap.uordblks + (uint32_t)heap.hblkhd;
#endif
}

static bool read_status_line(struct text line, void *context) {
    struct figures *figures = context;
    const struct text key = text_split(&line, ":");
    uint64_t kib;
    if (text_to_number(text_trim(line, " \tkB"), 10, &kib)) {
        if (text_is(key, "VmHWM"))
            figures->peak_resident = kib * KIB;
        if (text_is(key, "VmRSS"))
            figures->resident = kib * KIB;
    }
    return figures->resident == UNAVAILABLE;
}

int memory_sample_here(struct text label, const void *site) {
    struct thread *thread = thread_enter_with(label, site);
    if (!thread)
        return 0;
    const int64_t before = clock_ticks();
    struct figures now = {1, live_heap(), UNAVAILABLE, UNAVAILABLE};
    file_each_line("/proc/self/status", read_status_line, &now);
    const struct point initial = {
        .node = stack_top(thread), .label = catalog_intern_optional(label), .site = site};
    const uint64_t key = hash_pair(map_key(initial.node->index, initial.label), (uintptr_t)site);
    events_add(thread, initial.node, catalog_intern(text_of("Heap Memory Used (KB)"))->id, 0,
               (double)now.heap / KIB);
    struct point *point = ledger_record(&ledger, &own_page, thread, key, &initial);
    if (point) {
        const struct figures old = STEADY_VALUE(point->largest);
        if (old.count > 0)
            now = (struct figures){old.count + 1, larger_figure(old.heap, now.heap),
                                   larger_figure(old.resident, now.resident),
                                   larger_figure(old.peak_resident, now.peak_resident)};
        STEADY_WRITE(point->largest, now);
    }
    ADD(thread->overhead_ticks, clock_ticks() - before);
    thread_leave();
    return 0;
}

static void retire_points(struct thread *thread) {
    ledger_retire(&own_page);
}

static void forget_points(void) {
    ledger_forget(&ledger, &own_page);
}

static bool add_points(struct snapshot *snapshot) {
    for (const struct ledger_page *page = ledger_first_page(&ledger); page; page = page->next) {
        for (uint32_t i = 0, count = shelf_count(&page->records); i < count; i++) {
            const struct point *point = ledger_at(&ledger, page, i);
            const uint32_t node = snapshot_node(snapshot, page->thread, point->node);
            struct figures largest;
            STEADY_READ(point->largest, largest);
            if (node != NONE && snapshot_has_name(snapshot, point->label) && largest.count > 0 &&
                !VEC_PUSH(snapshot->profile->memory.points,
                          {node, point->label, modules_locate_call(point->site), largest.count, largest.heap,
                           largest.resident, largest.peak_resident}))
                return false;
        }
    }
    return profile_add_note(snapshot->profile, "memory samples left out because there was no room",
                            LOAD(ledger.refused));
}

static const struct feature memory_feature = {
    .after_fork = forget_points,
    .thread_end = retire_points,
    .snapshot = add_points,
};
REGISTER(feature, memory_feature);
