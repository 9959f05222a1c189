/* The state of each thread, and the list of all of them.
 *
 * That state is a seat: when its thread ends, the next one to start at the same post takes it over, with all
 * that it has measured. So memory follows the most threads that were alive at once. */
#pragma once

#include "base/clock.h"
#include "base/map.h"
#include "base/vec.h"
#include "runtime/core/gate.h"
#include "runtime/core/tree.h"
#include "runtime/teams/posts.h"

enum openmp_role { OPENMP_NONE, OPENMP_INITIAL, OPENMP_WORKER };

/* What may change from one parallel region to the next, and so has to be asked of the runtime. */
enum openmp_doubt { DOUBT_NONE, DOUBT_NUMBER, DOUBT_TEAM /* as teams may nest */ };

/* Frames past the depth or node limit. While there are any, the thread stands in no_node. */
struct folding {
    struct node *anchor; /* the innermost ordinary frame; NULL when nothing is folded */
    struct node *top;    /* the last of `frames`, or the anchor; for signal handlers, as `frames` may move */
    VEC(struct node *) frames;
    /* Starts that found no room even in `frames`. As many stops are accepted without a check. */
    uint64_t unchecked;
};

/* What a thread remembers of a region, apart from its nodes. */
struct region_state {
    uint64_t skipped; /* starts ignored while timing was off, whose stops are still to come */
    const struct node *skipped_under;
    uint64_t closed_early; /* frames that a repair closed, whose own stops may still come */
    int64_t closed_at;     /* less the thread's `discounted` */
    uint64_t iteration;    /* the k in TAU's "name[k]" */
    uint64_t open_iterations;
};

/* Guesses at the next create call, like those at the next start: the spelling that followed a region's last
 * time. */
struct create_guesses {
    uint32_t latest; /* an index into `after` */
    const struct name *after[64];
};

struct thread {
    struct position *position;   /* in a node */
    struct shortcuts *shortcuts; /* see shortcuts.h */
    uint32_t role;               /* enum openmp_role */
    uint32_t tid;
    struct tree tree;
    struct openmp_runtime openmp;
    struct node *root;
    struct create_guesses create_guesses;
    struct folding folding;
    struct map regions;        /* to struct region_state */
    struct map bases;          /* see openmp.h */
    struct map blocks;         /* see thread_block */
    struct sums *sums;         /* see totals.h; NULL until the first read */
    struct ledger_page *pages; /* see ledger.h */
    struct arena storage;      /* for whatever lives as long as the process */
    int64_t overhead_ticks;    /* spent in the library other than on plain starts and stops */
    uint64_t counted_calls;    /* that an estimate stands for */
    int64_t discounted;        /* the sum of all that stack_discount took out */
    int64_t began;             /* when its first thread did */
    int64_t purged_at;         /* 0 if it never was */
    struct post *home;         /* where its threads start */
    struct post *post;         /* where its thread is now */
    struct thread *next_vacant;
    uint32_t inherited; /* nodes 1 to this were open when the process was forked */
    uint32_t number;    /* in the list of seats */
    uint32_t doubt;     /* enum openmp_doubt */
    bool is_initial;
    bool was_vacated;
    bool has_led; /* a team, without being a worker */
};

/* Until its first call a thread points at a constant, empty one, so first use is just another miss. */
extern INTERNAL struct thread idle_thread;
extern INTERNAL THREAD_LOCAL struct thread *this_thread;

/* The innermost frame, or no_node while frames are folded. */
ALWAYS_INLINE struct node *thread_open(const struct thread *thread) {
    return thread->position->open;
}

/* The innermost frame; its depth is 0 if nothing is open. Also safe in a signal handler on that thread. */
static inline struct node *stack_top(const struct thread *thread) {
    struct node *open = ACQUIRE(thread->position)->open;
    return LIKELY(open != &no_node) ? open : LOAD(thread->folding.top);
}

/* The innermost frame that is not folded. Its parents are the rest of the stack. */
static inline struct node *stack_ordinary_top(const struct thread *thread) {
    return thread->folding.anchor ? thread->folding.anchor : thread_open(thread);
}

bool thread_caller_is_initial(void);
/* Gives the calling thread a vacant seat of that post, or else a new one. NULL when memory has run out. */
struct thread *thread_take_seat(struct post *home);
/* Call it with no frame open. */
void thread_vacate(struct thread *thread);

/* True for the thread that made the process's first call. */
static inline bool thread_is_first(const struct thread *thread) {
    return thread->number == 0 && !thread->was_vacated;
}

/* The seat's block for `key`, which is any address of the caller's. It starts zeroed, and stays as the seat's
 * last thread left it. NULL when memory has run out. */
void *thread_block(struct thread *thread, const void *key, size_t size);

/* The first gives NULL if there is none. The second then adds one, if there is room. */
struct region_state *thread_find_region(const struct thread *thread, uint32_t region);
struct region_state *thread_region(struct thread *thread, uint32_t region);

/* All seats. Safe in a signal handler. */
uint32_t threads_count(void);
struct thread *threads_at(uint32_t number);

/* What pthread_getcpuclockid gives, for a thread that is known by its id only. */
static inline clockid_t cpu_clock_of(uint32_t tid) {
    enum { OF_A_THREAD = 4, SCHEDULED_TIME = 2 };
    return (clockid_t)(~tid << 3 | OF_A_THREAD | SCHEDULED_TIME);
}
