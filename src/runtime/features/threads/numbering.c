/* Turns the seats of a snapshot into the threads of its profile.
 *
 * Thread 0 is the initial one. The workers of the outermost teams have their OpenMP numbers. Those of nested
 * teams follow, and then the threads that the program made itself. What was measured at one post is one
 * thread, in whichever seats it was measured. */
#include "profile/regroup.h"
#include "runtime/core/feature.h"
#include "runtime/core/openmp.h"
#include "runtime/core/snapshot.h"

/* One thread of the profile. */
struct holder {
    const struct post *post;
    uint32_t turn; /* among the holders of that post */
};

struct share {
    uint32_t holders;
    uint32_t next_number; /* for those that have no number of their own */
};

struct numbering {
    bool has_rival_teams;
    struct map by_post_and_seat;
    VEC(struct holder) holders;
    VEC(struct share) shares;     /* by post */
    const struct post *stands_in; /* whose first holder is thread 0 */
};

/* NONE when memory has run out. */
static uint32_t holder_of(struct numbering *numbering, const struct post *post, const struct thread *seat) {
    const bool is_shared = numbering->has_rival_teams || post == &own_threads_post;
    const uint32_t index =
        map_number(&numbering->by_post_and_seat, map_key(post->index, is_shared ? seat->number : 0),
                   numbering->holders.count);
    if (index != numbering->holders.count)
        return index;
    const uint32_t turn = numbering->shares.items[post->index].holders++;
    return VEC_PUSH(numbering->holders, {post, turn}) ? index : NONE;
}

/* Sets `holder_by_node` for the nodes of one seat. */
static bool find_holders(struct numbering *numbering, const struct snapshot *snapshot,
                         const struct thread *seat, uint32_t *holder_by_node) {
    const struct profile_thread *copy = snapshot_thread(snapshot, seat);
    uint32_t *holders = holder_by_node + copy->root;
    for (uint32_t i = 0; i < copy->node_count; i++) {
        const struct node *node = tree_node(&seat->tree, i);
        const struct base *base = openmp_base_of(seat, node);
        holders[i] = !node->parent || base ? holder_of(numbering, base ? base->post : seat->home, seat)
                                           : holders[node->parent->index];
        if (holders[i] == NONE)
            return false;
    }
    return true;
}

/* The first holder of such a post has the post's number. */
static bool has_own_number(const struct numbering *numbering, const struct post *post) {
    return post == numbering->stands_in || post->level == 1;
}

/* Gives the number of threads. */
static uint32_t deal_numbers(struct numbering *numbering) {
    const bool has_initial = numbering->shares.items[initial_post.index].holders > 0;
    numbering->stands_in = has_initial ? &initial_post : &own_threads_post;
    uint32_t next = 1;
    for (size_t i = 0; i < numbering->holders.count; i++)
        if (numbering->holders.items[i].post->level == 1)
            next = MAX(next, numbering->holders.items[i].post->number + 1);
    for (const struct post *post = &initial_post; post; post = ACQUIRE(post->next)) {
        struct share *share =
            post->index < numbering->shares.count ? &numbering->shares.items[post->index] : NULL;
        if (share && share->holders > 0) {
            share->next_number = next;
            next += share->holders - has_own_number(numbering, post);
        }
    }
    return next;
}

static uint32_t number_of(const struct numbering *numbering, struct holder holder) {
    const bool is_numbered = has_own_number(numbering, holder.post);
    if (is_numbered && holder.turn == 0)
        return holder.post->number;
    return numbering->shares.items[holder.post->index].next_number + holder.turn - is_numbered;
}

/* Thread 0 stands for the program, though it may have begun later or ended sooner than another. */
static void cover_other_threads(struct profile *profile) {
    uint64_t *program_ns = &profile->nodes.items[0].total_ns;
    for (size_t i = 1; i < profile->threads.count; i++)
        *program_ns = MAX(*program_ns, profile->nodes.items[profile->threads.items[i].root].total_ns);
}

static bool regroup(struct numbering *numbering, struct snapshot *snapshot, uint32_t *number_by_node) {
    struct profile *profile = snapshot->profile;
    for (uint32_t i = 0; i < snapshot->thread_count; i++)
        if (!find_holders(numbering, snapshot, threads_at(i), number_by_node))
            return false;
    const uint32_t thread_count = deal_numbers(numbering);
    for (size_t i = 0; i < profile->nodes.count; i++)
        number_by_node[i] = number_of(numbering, numbering->holders.items[number_by_node[i]]);
    for (uint32_t i = 0; i < snapshot->thread_count; i++)
        snapshot->numbers[i] = number_by_node[snapshot_thread(snapshot, threads_at(i))->root];
    if (!profile_regroup(profile, number_by_node, thread_count, snapshot_time_ns(snapshot, snapshot->now)))
        return false;
    if (LOAD(threads_at(snapshot->first_thread)->purged_at) == 0)
        cover_other_threads(profile);
    return true;
}

static bool number_threads(struct snapshot *snapshot) {
    struct profile *profile = snapshot->profile;
    snapshot->numbers = arena_alloc(&profile->storage, snapshot->thread_count * sizeof *snapshot->numbers);
    if (snapshot->thread_count == 1 && threads_at(0)->home->level == 0)
        return snapshot->numbers != NULL;
    struct numbering numbering = {openmp_has_rival_teams()};
    SCOPED_VEC index_vec number_by_node = {0};
    const bool fits = snapshot->numbers && VEC_RESIZE(numbering.shares, posts_count()) &&
                      VEC_RESIZE(number_by_node, profile->nodes.count) &&
                      regroup(&numbering, snapshot, number_by_node.items);
    map_free(&numbering.by_post_and_seat);
    VEC_FREE(numbering.holders);
    VEC_FREE(numbering.shares);
    return fits;
}

const struct feature numbering_feature = {.snapshot = number_threads};
