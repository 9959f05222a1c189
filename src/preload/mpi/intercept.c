#include "preload/mpi/fatal.h"
#include "preload/mpi/gate.h"
#include "preload/mpi/message.h"
#include "preload/mpi/resolve.h"
#include "preload/mpi/setup.h"

typedef word (*mpi_function)(word, word, word, word, word, word, word, word, word, word, word, word, word,
                             word, word, word);

/* An MPI may call its own functions, as MPICH's Fortran does its C. Those calls are not the program's. */
USED_BY_ASSEMBLY THREAD_LOCAL bool is_in_mpi;

/* What a call that completes is taken to wait for: all that the thread has posted since the completions
 * before those. That needs no table of requests. */
static THREAD_LOCAL struct {
    uint64_t size;
    bool is_being_completed;
} posted;

ALWAYS_INLINE word pass_on(any_function next, const word *w) {
    return ((mpi_function)next)(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11],
                                w[12], w[13], w[14], w[15]);
}

/* For a call that comes from MPI itself or from a callback, or before the name is known to be MPI's. */
static NEVER_INLINE word intercept_unusual(struct spelling *spelling, word *words, const void *site) {
    if (!LOAD(spelling->next)) {
        const any_function entry = resolve(spelling, site);
        return entry == TIMED_ENTRY ? intercept(spelling, words, site) : pass_on(entry, words);
    }
    if (spelling->function->effect == EFFECT_ABORTS)
        save_before_abort();
    return pass_on(LOAD(spelling->next), words);
}

ALWAYS_INLINE struct probe_message describe(const struct call *call, bool has_succeeded) {
    const struct function *function = call->function;
    const struct mpi_library *library = ACQUIRE(mpi_library);
    struct probe_message message = {0};
    if (function->effect == EFFECT_COMPLETES) {
        posted.is_being_completed = true;
        message.size = posted.size;
    } else if (function->argument_count > 0 && library && has_succeeded) {
        message = message_of(library, call);
    } else if (function->argument_count > 0 || function->effect == EFFECT_UNKNOWN) {
        message.size = UNKNOWN_SIZE;
    }
    if (function->probe.kind == CALL_POSTING) {
        posted.size = MIN((posted.is_being_completed ? 0 : posted.size) + message.size, UNKNOWN_SIZE);
        posted.is_being_completed = false;
    }
    return message;
}

USED_BY_ASSEMBLY word intercept(struct spelling *spelling, word *words, const void *site) {
    const any_function next = LOAD(spelling->next);
    if (UNLIKELY(!next || is_in_mpi))
        return intercept_unusual(spelling, words, site);
    is_in_mpi = true;
    struct function *function = spelling->function;
    const struct probes *runtime = probes();
    if (UNLIKELY(function->effect == EFFECT_ENDS))
        setup_before_finalize();
    /* In mpi_f08 the error code is optional. Giving one changes nothing else. */
    int64_t own_error_code = 0;
    const bool has_error_code =
        spelling->binding & BINDING_FORTRAN && function->argument_count > 0 && LOAD(mpi_library);
    word *const error_code = &words[function->argument_count];
    if (has_error_code && *error_code == 0)
        *error_code = (word)&own_error_code;

    void *frame = runtime->open(&function->probe, site);
    if (UNLIKELY(function->effect == EFFECT_ENDS))
        setup_inside_finalize();
    if (UNLIKELY(function->effect == EFFECT_ABORTS))
        save_before_abort();
    const word result = pass_on(next, words);
    if (LIKELY(frame)) {
        const int64_t duration = runtime->close(frame);
        const bool has_succeeded = (has_error_code ? *(const int32_t *)*error_code : (int32_t)result) == 0;
        runtime->count_call(frame, site, duration,
                            describe(&(struct call){function, spelling->binding, words}, has_succeeded));
    }
    if (UNLIKELY(function->effect == EFFECT_BEGINS))
        setup_after_init(site);
    is_in_mpi = false;
    return result;
}
