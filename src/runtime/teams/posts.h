/* A post is where a thread stands among the teams of OpenMP: number 2 of the team that the initial thread
 * leads, say, or number 1 of the team that this one leads in turn. Teams of one thread do not count. Posts
 * outlast the threads that hold them, and give the threads of a profile their numbers. */
#pragma once

#include "base/compiler.h"
#include "runtime/teams/openmp_runtime.h"

enum { MAX_TEAM_LEVELS = 8 };

struct post {
    struct post *leader; /* of the team */
    uint32_t level;      /* of the team, from 1. The two posts below have 0. */
    uint32_t number;     /* in the team, from 1 */
    uint32_t index;      /* from 0, in the order in which posts were made */
    struct post *next;   /* in the order of a profile's threads */
    struct thread *vacant_seats;
    /* By level, the innermost frame that the post's thread has opened there: see core/openmp.h. */
    const struct node *opened_at[MAX_TEAM_LEVELS];
};

/* The first and the last in the order. All threads that the program makes itself share the second. */
extern INTERNAL struct post initial_post, own_threads_post;

/* The post of the calling thread, whose post was `before` until now, or NULL. NULL if the thread is no
 * worker just now, or memory has run out. */
struct post *post_of_worker(const struct openmp_runtime *runtime, struct post *before);
/* How many teams of several threads the calling thread is in. */
uint32_t post_level_now(const struct openmp_runtime *runtime);

uint32_t posts_count(void);
/* In the child of a fork. */
void posts_forget(void);
