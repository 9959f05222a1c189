#include "preload/mpi/message.h"
#include "preload/mpi/setup.h"

typedef word (*mpi_function)(word, word, word, word, word, word, word, word, word, word, word, word, word,
                             word, word, word);

/* An MPI may call its own functions, as MPICH's Fortran does its C. Those calls are not the program's. */
static THREAD_LOCAL bool is_in_mpi;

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

/* A process has one MPI, so what the first caller reaches holds for all. */
static NEVER_INLINE any_function resolve(struct spelling *spelling, const void *site) {
    bool is_global;
    const any_function next = next_function(spelling->symbol, site, &is_global);
    STORE(spelling->next, next);
    return next;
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

word intercept(struct spelling *spelling, word *words, const void *site) {
    any_function next = LOAD(spelling->next);
    if (UNLIKELY(!next))
        next = resolve(spelling, site);
    if (UNLIKELY(is_in_mpi))
        return pass_on(next, words);
    is_in_mpi = true;
    struct function *function = spelling->function;
    const struct probes *runtime = probes();
    if (UNLIKELY(function->effect == EFFECT_ENDS))
        setup_before_finalize();
    /* In mpi_f08 the error code is optional. Giving one changes nothing else. */
    int64_t own_error_code = 0;
    word *const error_code =
        spelling->binding & BINDING_FORTRAN && function->argument_count > 0 && LOAD(mpi_library)
            ? &words[function->argument_count]
            : NULL;
    if (error_code && *error_code == 0)
        *error_code = (word)&own_error_code;

    void *frame = runtime->open(&function->probe, site);
    if (UNLIKELY(function->effect == EFFECT_ENDS))
        setup_inside_finalize();
    if (UNLIKELY(function->effect == EFFECT_ABORTS))
        runtime->mpi_aborts();
    const word result = pass_on(next, words);
    if (LIKELY(frame)) {
        const int64_t duration = runtime->close(frame);
        const bool has_succeeded = (error_code ? *(const int32_t *)*error_code : (int32_t)result) == 0;
        runtime->count_call(frame, site, duration,
                            describe(&(struct call){function, spelling->binding, words}, has_succeeded));
    }
    if (UNLIKELY(function->effect == EFFECT_BEGINS))
        setup_after_init(site);
    is_in_mpi = false;
    return result;
}
