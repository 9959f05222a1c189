/* An error handler of our own would show in MPI_Comm_get_errhandler. So this stands in for the functions that
 * the two MPIs call on their way to the end. An MPI that binds those calls inside itself never comes here. */
#include "preload/mpi/fatal.h"

#include "preload/mpi/call.h"

#include <time.h>

/* After saving for an error that may be returned, this many times as long passes before the next save. */
enum { REST_FACTOR = 200 };

void save_before_abort(void) {
    static THREAD_LOCAL bool has_saved;
    if (!has_saved)
        probes()->mpi_aborts();
    has_saved = true;
}

static int64_t now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

/* MPICH cannot be asked here whether the error is fatal, as it may hold its lock. A program that has errors
 * returned may make millions of them. */
static void save_before_error(void) {
    static int64_t resting_until_ns;
    const int64_t began_ns = now_ns();
    if (began_ns < LOAD(resting_until_ns))
        return;
    probes()->mpi_aborts();
    const int64_t ended_ns = now_ns();
    STORE(resting_until_ns, ended_ns + REST_FACTOR * (ended_ns - began_ns));
}

/* None has more than three arguments. */
#define SAVE_BEFORE(symbol, save)                                                         \
    EXPORTED word symbol(word a, word b, word c);                                         \
    word symbol(word a, word b, word c) {                                                 \
        static any_function next;                                                         \
        bool is_global;                                                                   \
        if (!LOAD(next))                                                                  \
            STORE(next, next_function(#symbol, __builtin_return_address(0), &is_global)); \
        save();                                                                           \
        return ((word(*)(word, word, word))LOAD(next))(a, b, c);                          \
    }

SAVE_BEFORE(ompi_mpi_abort, save_before_abort)
SAVE_BEFORE(MPIR_Err_return_comm, save_before_error)
SAVE_BEFORE(MPIR_Err_return_win, save_before_error)
