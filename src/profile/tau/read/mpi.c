#include "profile/tau/read/mpi.h"

#include "base/map.h"
#include "profile/derive.h"

#include <math.h>

/* The barrier that TAU may put before each collective. Its time is waiting. */
#define SYNC_TIMER "MPI Collective Sync"
#define SIZE_EVENT "Message size "

enum { UNKNOWN_SIZE_CLASS = 64 };

struct mpi_function {
    const char *name; /* less "MPI_" */
    enum parallel_kind kind;
};

static const struct mpi_function functions[] = {
#define CALL(name, lower, upper, kind, effect, argument_count, count_at) {#name, CALL_##kind},
#define ALSO(name, lower, upper)
#include "preload/mpi/functions.h"
};

/* The calls of one function on one thread. */
struct timed_function {
    const struct mpi_function *function;
    uint64_t calls;
    double bytes;   /* that its own event gives */
    double largest; /* of its messages; negative if unknown */
};

struct finder {
    struct profile *profile;
    const struct profile_thread *thread;
    struct map function_of; /* by name: an index into `timed` plus 1, or NONE for a timer of the user's */
    VEC(struct timed_function) timed;
    struct map call_of; /* by node: an index into the profile's calls, plus 1 */
};

/* NULL unless it is one of MPI's. TAU also times those that only read a property, as we do not. */
static const struct mpi_function *function_named(struct text name, struct text group) {
    static const struct mpi_function other = {"", CALL_LOCAL}, sync = {"", CALL_POLL};
    if (text_is(name, SYNC_TIMER))
        return &sync;
    if (!text_take(&name, "MPI_"))
        return NULL;
    const bool is_in_group = text_is(group, "MPI") || text_is(group, "TAU_MESSAGE");
    if (!is_in_group && !text_find(name, "("))
        return NULL;
    name = text_split(&name, "( ");
    if (name.length > strlen("_c") && text_is(text_from(name, name.start + name.length - 2), "_c"))
        name.length -= strlen("_c");
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        if (text_is_any_case(name, functions[i].name))
            return &functions[i];
    return is_in_group || text_is(group, "TAU_DISABLE") ? &other : NULL;
}

static struct timed_function *timed_at(struct finder *finder, const struct profile_node *node) {
    struct profile *profile = finder->profile;
    const struct text name = profile_text(profile, node->name);
    if (!text_begins(name, "MPI"))
        return NULL;
    uint64_t known = map_get(&finder->function_of, node->name);
    if (!known) {
        const struct mpi_function *function = function_named(name, profile_text(profile, node->group));
        if (function) {
            VEC_PUSH(finder->timed, {function, .largest = -1});
            VEC_PUSH(profile->parallel.regions, {node->name, function->kind, NO_PLACE});
        }
        known = function ? finder->timed.count : NONE;
        map_put(&finder->function_of, node->name, known);
    }
    return known == NONE ? NULL : &finder->timed.items[known - 1];
}

static struct timed_function *timed_of(struct finder *finder, const struct mpi_call *call) {
    return timed_at(finder, &finder->profile->nodes.items[call->node]);
}

/* What a call calls in turn is part of it. Only self times can be added up in every layout. Rows that just
 * repeat a timer's time have none. */
static void add_calls(struct finder *finder) {
    struct profile *profile = finder->profile;
    const uint32_t root = finder->thread->root;
    for (uint32_t i = root + 1; i < root + finder->thread->node_count; i++) {
        struct profile_node *node = &profile->nodes.items[i];
        const uint64_t self_ns = profile->stated_self_ns.items[i];
        uint64_t call = map_get(&finder->call_of, node->parent);
        const bool is_repeat = node->calls == 0 || text_find(profile_text(profile, node->name), " [ <");
        struct timed_function *timed = call || is_repeat ? NULL : timed_at(finder, node);
        if (timed) {
            node->flags |= NODE_MPI;
            timed->calls += node->calls;
            VEC_PUSH(profile->parallel.calls, {i, NO_PLACE, UNKNOWN_SIZE_CLASS, node->calls});
            call = profile->parallel.calls.count;
        }
        if (call) {
            map_put(&finder->call_of, i, call);
            profile->parallel.calls.items[call - 1].total_ns += self_ns;
            if (!text_is(profile_text(profile, node->name), SYNC_TIMER))
                profile->parallel.calls.items[call - 1].shortest_ns +=
                    self_ns; /* divided by the calls later */
        }
    }
}

/* TAU's "all-reduce" is MPI_Allreduce, and its "ibroadcast" MPI_Ibcast. */
static bool words_name(struct text words, const char *function) {
    for (; *function; function++) {
        words = text_trim(words, "-_");
        if (*function != '_' && !text_take(&words, (const char[]){ascii_lower(*function), '\0'}))
            return false;
        if (ascii_lower(*function) == 'b')
            text_take(&words, "road");
    }
    return words.length == 0;
}

static bool sends_to_one(const struct mpi_function *function) {
    return strstr(function->name, "end") && !strstr(function->name, "_init");
}

/* Those for several requests may move any number of messages. */
static bool moves_one_message(const struct mpi_function *function) {
    return function->kind == CALL_POINT && (sends_to_one(function) || strstr(function->name, "ecv"));
}

/* The sum of all messages to single ranks can be told only if one function has sent them all. */
static void take_sent_to_all(struct finder *finder, double bytes) {
    struct timed_function *sender = NULL;
    for (size_t i = 0; i < finder->timed.count; i++) {
        struct timed_function *timed = &finder->timed.items[i];
        if (text_begins(text_of(timed->function->name), "Start") || (sender && sends_to_one(timed->function)))
            return;
        sender = sends_to_one(timed->function) ? timed : sender;
    }
    if (sender)
        sender->bytes += bytes;
}

/* TAU_COMM_MATRIX gives the messages to each rank by call path. True if any of those was found. */
static bool take_sent_by_path(struct finder *finder, size_t first_event) {
    struct profile *profile = finder->profile;
    bool has_any = false;
    for (size_t i = first_event; i < profile->events.count; i++) {
        const struct event *event = &profile->events.items[i];
        if (!text_begins(profile_text(profile, event->name), SIZE_EVENT "sent to node "))
            continue;
        /* In a layout without whole paths, the event's node is not the timer's. */
        const uint64_t known = map_get(&finder->function_of, profile->nodes.items[event->node].name);
        if (known && known != NONE) {
            finder->timed.items[known - 1].bytes += event->values.sum;
            has_any = true;
        }
    }
    return has_any;
}

static void take_sizes(struct finder *finder, size_t first_event) {
    const struct profile *profile = finder->profile;
    const bool has_paths = take_sent_by_path(finder, first_event);
    for (size_t i = first_event; i < profile->events.count; i++) {
        const struct statistics *values = &profile->events.items[i].values;
        struct text words = profile_text(profile, profile->events.items[i].name);
        if (!text_take(&words, SIZE_EVENT))
            continue;
        const bool is_sent = text_is(words, "sent to all nodes");
        const bool is_to_one = is_sent || text_is(words, "received from all nodes");
        const bool is_of_function = text_take(&words, "for ");
        if (is_sent && !has_paths)
            take_sent_to_all(finder, values->sum);
        for (size_t at = 0; at < finder->timed.count; at++) {
            struct timed_function *timed = &finder->timed.items[at];
            const bool is_own = is_of_function && words_name(words, timed->function->name);
            timed->bytes += is_own ? values->sum : 0;
            if (is_own || (is_to_one && moves_one_message(timed->function)))
                timed->largest = fmax(timed->largest, values->max);
        }
    }
}

static uint32_t size_class_of(const struct timed_function *timed) {
    if (strcmp(timed->function->name, "Barrier") == 0)
        return 0;
    if (timed->largest < 0)
        return UNKNOWN_SIZE_CLASS;
    const uint64_t bytes = whole_bytes(timed->largest);
    return bytes > 0 ? 64 - (uint32_t)__builtin_clzll(bytes) : 0;
}

void tau_find_mpi_calls(struct profile *profile, size_t first_event) {
    struct finder finder = {profile, &VEC_LAST(profile->threads)};
    const size_t first_call = profile->parallel.calls.count;
    add_calls(&finder);
    if (finder.timed.count > 0)
        take_sizes(&finder, first_event);
    for (size_t i = first_call; i < profile->parallel.calls.count; i++) {
        struct mpi_call *call = &profile->parallel.calls.items[i];
        struct timed_function *timed = timed_of(&finder, call);
        call->shortest_ns /= call->calls;
        call->size_class = size_class_of(timed);
        /* Only the function's sum is known, and only that is shown. Its nodes share it by their calls. */
        call->bytes_sent = whole_bytes(timed->bytes * ((double)call->calls / (double)timed->calls));
        timed->bytes -= (double)call->bytes_sent;
        timed->calls -= call->calls;
    }
    map_free(&finder.function_of);
    map_free(&finder.call_of);
    VEC_FREE(finder.timed);
}
