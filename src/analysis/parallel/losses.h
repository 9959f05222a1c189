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

struct culprit {
    uint32_t rank;   /* NONE if it is not known, or does not matter */
    uint32_t thread; /* the same */
    uint32_t node;   /* the outline's, where it spent the extra time; or NONE */
    double extra_ns; /* over the mean */
    bool changes;    /* it is another rank or thread from one time to the next */
};

#define NO_CULPRIT ((struct culprit){NONE, NONE, NONE})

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
