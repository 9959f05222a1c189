#include "base/lock.h"

#include "base/compiler.h"

#include <errno.h>
#include <pthread.h>
#include <time.h>

enum { PAUSES_PER_MS = 10, PAUSE_NS = 1000000 / PAUSES_PER_MS };

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static THREAD_LOCAL bool holds_mutex;
static uint32_t generation = 1; /* rises in the child of each fork */

void shared_lock(void) {
    holds_mutex = true;
    pthread_mutex_lock(&mutex);
}

bool shared_try_lock(void) {
    if (holds_mutex)
        return false;
    holds_mutex = true;
    holds_mutex = pthread_mutex_trylock(&mutex) == 0;
    return holds_mutex;
}

void shared_unlock(void) {
    pthread_mutex_unlock(&mutex);
    holds_mutex = false;
}

bool shared_lock_is_mine(void) {
    return holds_mutex;
}

static void restore(const struct signal_hold *hold) {
    pthread_setcancelstate(hold->cancel_state, NULL);
    pthread_sigmask(SIG_SETMASK, &hold->signals, NULL);
    errno = hold->error_number;
}

bool signal_lock(struct signal_lock *lock, struct signal_hold *hold, uint32_t patience_ms) {
    hold->error_number = errno;
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &hold->signals);
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &hold->cancel_state);
    for (uint32_t pauses = 0; __atomic_exchange_n(&lock->held_in, generation, __ATOMIC_ACQUIRE) == generation;
         pauses++) {
        if (pauses >= patience_ms * PAUSES_PER_MS) {
            restore(hold);
            return false;
        }
        nanosleep(&(struct timespec){.tv_nsec = PAUSE_NS}, NULL);
    }
    return true;
}

void signal_unlock(struct signal_lock *lock, const struct signal_hold *hold) {
    PUBLISH(lock->held_in, 0);
    restore(hold);
}

void signal_locks_release(void) {
    generation++;
}
