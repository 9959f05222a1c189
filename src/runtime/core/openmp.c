#include "runtime/core/openmp.h"

#include "runtime/core/feature.h"

struct openmp_enclosing openmp_enclosing;
const struct thread *openmp_leader;

static uint32_t leader_count;

struct post *openmp_post_of_caller(void) {
    if (thread_caller_is_initial())
        return &initial_post;
    const struct openmp_runtime runtime = openmp_runtime_of_caller(true);
    struct post *post = post_of_worker(&runtime, NULL);
    return post ? post : &own_threads_post;
}

uint32_t openmp_manner(const struct thread *thread, const struct node *node) {
    const uint32_t nesting = thread->doubt == DOUBT_TEAM ? MANNER_NESTING : 0;
    if (thread->role == OPENMP_INITIAL)
        return MANNER_LEADING | nesting;
    if (thread->role != OPENMP_WORKER)
        return 0;
    if (node->depth > 1)
        return nesting;
    return nesting | (thread->doubt == DOUBT_NUMBER ? MANNER_BOUND : MANNER_OUTERMOST);
}

/* After the thread's role or doubt has changed, which each does at most twice. */
static void renew_manners(struct thread *thread) {
    for (uint32_t i = 1; i < thread->tree.nodes.count; i++) {
        struct node *node = tree_node(&thread->tree, i);
        if (!node_is_folded(node))
            node_set_manner(node, openmp_manner(thread, node), true);
    }
}

/* Only inside a parallel region, since the questions would start a runtime that is still idle. */
static void review_doubt(struct thread *thread) {
    if (thread->doubt == DOUBT_TEAM || thread->role == OPENMP_NONE)
        return;
    enum openmp_doubt doubt = DOUBT_NONE;
    if (thread->post->level > 1 || openmp_runtime_may_nest(&thread->openmp))
        doubt = DOUBT_TEAM;
    else if (thread->role == OPENMP_WORKER && openmp_runtime_may_renumber(&thread->openmp))
        doubt = DOUBT_NUMBER;
    if (doubt > thread->doubt) {
        thread->doubt = doubt;
        renew_manners(thread);
    }
}

/* The frames that are open are taken to be older than the runtime. */
static void take_the_lead(struct thread *thread) {
    if (!thread->is_initial || !thread->openmp.in_parallel || thread->role == OPENMP_INITIAL)
        return;
    thread->role = OPENMP_INITIAL;
    renew_manners(thread);
    PUBLISH(openmp_enclosing.node, stack_ordinary_top(thread));
}

void openmp_review(struct thread *thread, const void *site) {
    if (thread->role != OPENMP_WORKER && openmp_runtime_update(&thread->openmp, site))
        take_the_lead(thread);
    if (!thread->openmp.in_parallel || !thread->openmp.in_parallel())
        return;
    if (thread->role != OPENMP_WORKER && !thread->has_led) {
        thread->has_led = true;
        SHARED_ADD(leader_count, 1);
    }
    review_doubt(thread);
}

bool openmp_has_rival_teams(void) {
    return LOAD(leader_count) > 1;
}

void openmp_note_nested_start(const struct thread *thread, const struct node *node) {
    const uint32_t level = post_level_now(&thread->openmp);
    if (level > 0 && level < MAX_TEAM_LEVELS)
        PUBLISH(thread->post->opened_at[level], node);
}

/* A parent that was opened at a lower level is that level's innermost frame, and no business of this one. */
void openmp_note_nested_stop(const struct thread *thread, const struct node *node) {
    const struct node **opened_at = thread->post->opened_at;
    bool has_parent_at_level = node->depth > 1 && node->parent != LOAD(openmp_enclosing.node);
    for (uint32_t level = 1; level < MAX_TEAM_LEVELS; level++) {
        const struct node *innermost = LOAD(opened_at[level]);
        if (innermost == node) {
            PUBLISH(opened_at[level], has_parent_at_level ? node->parent : NULL);
            return;
        }
        has_parent_at_level &= innermost != node->parent;
    }
}

static const struct node *enclosing_node_of(const struct post *post) {
    for (; post->level > 1; post = post->leader) {
        const uint32_t lowest = MAX(post->leader->level, 1);
        for (uint32_t level = MIN(post->level, MAX_TEAM_LEVELS) - 1; level >= lowest; level--) {
            const struct node *node = ACQUIRE(post->leader->opened_at[level]);
            if (node)
                return node;
        }
    }
    const struct thread *leader = ACQUIRE(openmp_leader);
    return leader && leader->is_initial ? openmp_enclosing_of(leader) : NULL;
}

bool openmp_may_have_moved(const struct thread *thread, const struct node *base) {
    if (base == thread->root)
        return true;
    if (thread->doubt == DOUBT_TEAM)
        return post_of_worker(&thread->openmp, thread->post) != thread->post ||
               base->enclosing != enclosing_node_of(thread->post);
    return openmp_is_outdated(base) || (thread->doubt == DOUBT_NUMBER && openmp_has_new_number(thread));
}

static struct base *add_base(struct thread *thread, uint64_t key) {
    struct base *base = arena_alloc(&thread->storage, sizeof *base);
    if (!base || !map_put_pointer(&thread->bases, key, base))
        return NULL;
    node_clear(&base->node);
    base->node.owner = thread;
    base->post = thread->post;
    return base;
}

void openmp_move_worker(struct thread *thread, bool has_room) {
    struct post *post = post_of_worker(&thread->openmp, thread->post);
    if (post) {
        thread->post = post;
        review_doubt(thread);
    }
    const struct node *enclosing = enclosing_node_of(thread->post);
    const uint64_t key =
        hash_pair(enclosing && enclosing->depth > 0 ? (uintptr_t)enclosing : 0, thread->post->index);
    struct base *base = map_get_pointer(&thread->bases, key);
    if (!base && has_room)
        base = add_base(thread, key);
    if (base) /* this changes only for the top level, which has several spellings */
        PUBLISH(base->node.enclosing, enclosing);
    struct node *ground = base ? &base->node : thread->root;
    if (thread_open(thread) != ground)
        PUBLISH(thread->position, &ground->inside);
}

static void choose_role(struct thread *thread) {
    const bool is_worker = thread->home->level > 0;
    thread->openmp = openmp_runtime_of_caller(is_worker);
    thread->post = thread->home;
    thread->role = is_worker ? OPENMP_WORKER : OPENMP_NONE;
    take_the_lead(thread);
    const struct thread *none = NULL;
    if (thread->is_initial)
        PUBLISH(openmp_leader, thread);
    else
        __atomic_compare_exchange_n(&openmp_leader, &none, thread, false, __ATOMIC_RELEASE, __ATOMIC_RELAXED);
    if (is_worker)
        openmp_move_worker(thread, true);
}

static void forget_parent(void) {
    openmp_enclosing.node = NULL;
    openmp_leader = NULL;
    leader_count = 0;
    posts_forget();
    openmp_runtime_after_fork();
}

const struct feature openmp_feature = {.thread_start = choose_role, .after_fork = forget_parent};
