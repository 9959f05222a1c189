#include "runtime/core/thread.h"

#include "base/lock.h"
#include "runtime/core/feature.h"
#include "runtime/core/shortcuts.h"

#include <sys/syscall.h>
#include <unistd.h>

struct thread idle_thread = {.position = &no_node.inside, .shortcuts = &no_shortcuts, .tree = EMPTY_TREE};
THREAD_LOCAL struct thread *this_thread = &idle_thread;

static struct shelf threads;
static uint64_t region_state_count;
static struct loss refused_regions = {"skipped starts, repairs and iterations that were not remembered "
                                      "(PHASE_MAX_NAMES), so that their stops may show as violations"};

uint32_t threads_count(void) {
    return shelf_count(&threads);
}

struct thread *threads_at(uint32_t number) {
    return *(struct thread **)shelf_at(&threads, number, sizeof(struct thread *));
}

static bool add_to_list(struct thread *thread) {
    shared_lock();
    struct thread **slot = shelf_prepare(&threads, sizeof(struct thread *));
    if (slot) {
        thread->number = threads.count;
        *slot = thread;
        shelf_commit(&threads);
    }
    shared_unlock();
    return slot != NULL;
}

bool thread_caller_is_initial(void) {
    return syscall(SYS_gettid) == getpid();
}

static void sit_down(struct thread *thread, int64_t now) {
    STORE(thread->tid, (uint32_t)syscall(SYS_gettid));
    ADD(thread->root->ticks, -now);
}

static struct thread *add_seat(struct post *home) {
    struct arena storage = {0};
    struct thread *thread = arena_alloc(&storage, sizeof *thread);
    if (!thread)
        return NULL;
    *thread = idle_thread;
    thread->storage = storage;
    thread->home = home;
    thread->is_initial = home == &initial_post;
    struct node *root = tree_add_root(&thread->tree);
    if (!root)
        return NULL;
    root->calls = 1;
    root->owner = thread;
    thread->root = root;
    thread->position = &root->inside;
    thread->began = clock_ticks();
    sit_down(thread, thread->began);
    return add_to_list(thread) ? thread : NULL;
}

struct thread *thread_take_seat(struct post *home) {
    shared_lock();
    struct thread *thread = home->vacant_seats;
    if (thread)
        home->vacant_seats = thread->next_vacant;
    shared_unlock();
    if (!thread)
        return add_seat(home);
    sit_down(thread, clock_ticks());
    return thread;
}

/* Stops that the thread still owed are not the next one's to make. Iterations are numbered on. */
static void forget_owed_stops(struct thread *thread) {
    for (size_t i = 0; i < thread->regions.capacity; i++) {
        struct region_state *state = (struct region_state *)(uintptr_t)thread->regions.slots[i].value;
        if (state)
            *state = (struct region_state){.iteration = state->iteration};
    }
}

void thread_vacate(struct thread *thread) {
    ADD(thread->root->ticks, MAX(clock_ticks(), -thread->root->ticks));
    forget_owed_stops(thread);
    thread->was_vacated = true;
    shared_lock();
    thread->next_vacant = thread->home->vacant_seats;
    thread->home->vacant_seats = thread;
    shared_unlock();
}

void *thread_block(struct thread *thread, const void *key, size_t size) {
    void *block = map_get_pointer(&thread->blocks, (uintptr_t)key);
    if (block)
        return block;
    block = arena_alloc(&thread->storage, size);
    return block && map_put_pointer(&thread->blocks, (uintptr_t)key, block) ? block : NULL;
}

struct region_state *thread_find_region(const struct thread *thread, uint32_t region) {
    return map_get_pointer(&thread->regions, region);
}

struct region_state *thread_region(struct thread *thread, uint32_t region) {
    struct region_state *state = thread_find_region(thread, region);
    if (state)
        return state;
    if (LOAD(region_state_count) >= catalog_limit()) {
        SHARED_ADD(refused_regions.count, 1);
        return NULL;
    }
    SHARED_ADD(region_state_count, 1);
    state = arena_alloc(&thread->storage, sizeof *state);
    return state && map_put_pointer(&thread->regions, region, state) ? state : NULL;
}

static void forget_parent(void) {
    threads = (struct shelf){0};
    region_state_count = 0;
}

const struct feature thread_feature = {.after_fork = forget_parent, .losses = {&refused_regions}};
