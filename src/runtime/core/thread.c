#include "runtime/core/thread.h"

#include "base/lock.h"
#include "runtime/core/shortcuts.h"

#include <sys/syscall.h>
#include <unistd.h>

struct thread idle_thread = {.position = &no_node.inside, .shortcuts = &no_shortcuts, .tree = EMPTY_TREE};
THREAD_LOCAL struct thread *this_thread = &idle_thread;

static struct shelf threads;

uint32_t threads_count(void) {
    return shelf_count(&threads);
}

struct thread *threads_at(uint32_t number) {
    return *(struct thread **)shelf_at(&threads, number, sizeof(struct thread *));
}

void threads_forget(void) {
    threads = (struct shelf){0};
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

struct thread *thread_create(void) {
    struct arena storage = {0};
    struct thread *thread = arena_alloc(&storage, sizeof *thread);
    if (!thread)
        return NULL;
    *thread = idle_thread;
    thread->storage = storage;
    thread->tid = (uint32_t)syscall(SYS_gettid);
    thread->is_initial = thread->tid == (uint32_t)getpid();
    struct node *root = tree_add_root(&thread->tree);
    if (!root)
        return NULL;
    root->calls = 1;
    thread->began = clock_ticks();
    root->ticks = -thread->began;
    thread->root = root;
    thread->position = &root->inside;
    return add_to_list(thread) ? thread : NULL;
}

struct region_state *thread_find_region(const struct thread *thread, uint32_t region) {
    return map_get_pointer(&thread->regions, region);
}

struct region_state *thread_region(struct thread *thread, uint32_t region) {
    struct region_state *state = thread_find_region(thread, region);
    if (state)
        return state;
    state = arena_alloc(&thread->storage, sizeof *state);
    return state && map_put_pointer(&thread->regions, region, state) ? state : NULL;
}
