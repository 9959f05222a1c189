#include "runtime/teams/posts.h"

#include "base/arena.h"
#include "base/bytes.h"
#include "base/lock.h"
#include "base/map.h"

struct post own_threads_post = {.index = 1};
struct post initial_post = {.next = &own_threads_post};

static uint32_t count = 2;
static struct map by_team_and_number;
static struct arena storage;

uint32_t posts_count(void) {
    return ACQUIRE(count);
}

/* So a leader comes before the workers of its team. */
static int compare(const struct post *a, const struct post *b) {
    while (a->level == b->level && a->leader != b->leader) {
        a = a->leader;
        b = b->leader;
    }
    return a->level != b->level ? ORDER(a->level, b->level) : ORDER(a->number, b->number);
}

static void add_to_order(struct post *post) {
    struct post *before = &initial_post;
    while (before->next != &own_threads_post && compare(before->next, post) < 0)
        before = before->next;
    post->next = before->next;
    post->index = count;
    PUBLISH(count, count + 1);
    PUBLISH(before->next, post);
}

static struct post *find_or_add(struct post *leader, uint32_t level, uint32_t number) {
    const uint64_t key = hash_pair(map_key(leader->index, number), level);
    shared_lock();
    struct post *post = map_get_pointer(&by_team_and_number, key);
    if (!post && (post = arena_alloc(&storage, sizeof *post))) {
        *post = (struct post){leader, level, number};
        add_to_order(post);
        map_put_pointer(&by_team_and_number, key, post);
    }
    shared_unlock();
    return post;
}

/* A thread mostly stays where it was, which takes no lock to see. */
static struct post *post_in_team(struct post *leader, uint32_t level, uint32_t number, struct post *before) {
    while (before && before->level > level)
        before = before->leader;
    const bool is_same =
        before && before->leader == leader && before->level == level && before->number == number;
    return is_same ? before : find_or_add(leader, level, number);
}

struct post *post_of_worker(const struct openmp_runtime *runtime, struct post *before) {
    const int teams = runtime->get_level ? runtime->get_level() : 0;
    struct post *post = &initial_post;
    uint32_t level = 0;
    for (int team = 1; post && team <= teams; team++) {
        const int number = runtime->get_ancestor_thread_num(team);
        level += number > 0 || runtime->get_team_size(team) > 1;
        if (number > 0)
            post = post_in_team(post, level, (uint32_t)number, before);
    }
    return post == &initial_post ? NULL : post;
}

uint32_t post_level_now(const struct openmp_runtime *runtime) {
    uint32_t level = 0;
    for (int team = runtime->get_level(); team > 0; team--)
        level += runtime->get_team_size(team) > 1;
    return level;
}

void posts_forget(void) {
    own_threads_post = (struct post){.index = 1};
    initial_post = (struct post){.next = &own_threads_post};
    count = 2;
    by_team_and_number = (struct map){0};
    storage = (struct arena){0};
}
