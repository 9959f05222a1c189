/* A thread's open frames, ordinary and folded, as one stack. Call these on the thread itself, between
 * thread_enter and thread_leave. */
#pragma once

#include "runtime/core/thread.h"

/* The innermost open frame of a region, or NULL. Costs at most the depth limit. */
struct node *stack_find(const struct thread *thread, uint32_t region);

/* Counts a call and reads the clock last. Gives the node, or NULL if there was no room for one. */
struct node *stack_push(struct thread *thread, uint32_t key, const void *site);
/* Opening or closing a frame may discount time. So this and the two below move `now` on by as much, and
 * several of them in a row happen at one moment for the regions. */
int64_t stack_pop(struct thread *thread, int64_t now);

/* A call that goes on under another parent. */
struct carried_frame {
    uint32_t key;
    int64_t elapsed;
    const void *site;
};

/* Together these move a frame without counting a second call, or a part of a call as the shortest. */
int64_t stack_lift(struct thread *thread, struct carried_frame *frame, int64_t now);
int64_t stack_resume(struct thread *thread, const struct carried_frame *frame, int64_t now);

/* Moves the time since `began` from the thread's open regions to its cost of measuring, and gives it. */
int64_t stack_discount(struct thread *thread, int64_t began);
/* Opens, in the child of a fork, the frames that the forking thread had open. */
void stack_inherit(struct thread *thread, const struct thread *parent);
/* Closes the frames of a thread that ends. Their calls stay unfinished. */
void stack_abandon(struct thread *thread);
/* Forgets all calls and times; open frames begin again now. */
void stack_purge(struct thread *thread);

/* Sees each frame open and close, outside the frame's own time, unless it is folded or only counted. */
struct observer {
    void (*opening)(struct thread *thread, struct node *node); /* may be NULL */
    void (*closed)(struct thread *thread, struct node *node);  /* NULL for stack_glimpse */
    struct observer *outer, *inner;                            /* set by stack_observe */
};

/* For start hooks. A later observer runs closer to the region: last at its start and first at its stop.
 * Any observer keeps all calls off the fast path. */
void stack_observe(struct observer *observer);
/* The same for an observer of starts alone, that can do without those of tiny routines and of the preloaded
 * libraries' regions. These, and most stops, stay on the fast path. */
void stack_glimpse(struct observer *observer);
