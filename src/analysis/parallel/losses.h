/* The lines at which ranks and threads lose time, and whom they wait for there. */
#pragma once

#include "analysis/imbalance.h"
#include "profile/run/places.h"

enum loss_kind {
    LOSS_MPI,       /* the calls of one function from one line */
    LOSS_WAITING,   /* at a barrier, a critical section or the like */
    LOSS_AT_END,    /* of a parallel region */
    LOSS_FORK_JOIN, /* starting and ending its team */
    LOSS_SERIAL,    /* a region's own code, which one thread runs while the others have nothing to do */
};

/* Why a culprit has no rank or thread. */
enum anonymity {
    CULPRIT_UNKNOWN,
    CULPRIT_CHANGES, /* it is another from one time to the next */
    CULPRIT_SEVERAL, /* many are about as slow as the slowest */
};

struct culprit {
    uint32_t rank;   /* NONE if it is not known, or does not matter */
    uint32_t thread; /* the same */
    uint32_t node;   /* the outline's, where it spent the extra time; or NONE */
    double extra_ns; /* over the mean */
    enum anonymity anonymity;
    bool is_thread;
};

#define NO_CULPRIT ((struct culprit){NONE, NONE, NONE})

/* A cause must account for the first part of the waiting. One inside it says more if it has the second part
 * of the cause's own excess. */
static const double explaining_part = 0.4, inner_part = 0.6;

/* False if the mean lies close to the slowest, as it does when few have less to do than the others. */
static inline bool slowest_stands_out(double excess_ns, double range_ns) {
    return excess_ns >= 0.4 * range_ns;
}

/* Times are what it costs the run: the mean over ranks, and over their threads. */
struct loss_row {
    enum loss_kind kind;
    uint32_t node; /* the outline's, in which it loses the most */
    double lost_ns;
    double waiting_ns; /* the part of that which is no transfer */
    double calls;
    double bytes_sent;
    struct place_label place;     /* empty if unknown */
    const struct call_site *site; /* for MPI: the one of that line with the most time */
    struct culprit culprit;
};

struct losses {
    VEC(struct loss_row) rows; /* the greatest first */
    struct places places;      /* has the hints on missing lines */
};

/* Fills zeroed losses. The outline must not be cut at a depth. */
void losses_build(struct losses *losses, const struct run *run, const struct outline *outline);
void losses_free(struct losses *losses);
