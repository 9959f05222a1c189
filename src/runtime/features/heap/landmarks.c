#include "runtime/features/heap/landmarks.h"

#include "runtime/features/heap/authors.h"
#include "runtime/features/heap/level.h"
#include "runtime/features/heap/resident.h"
#include "runtime/process/modules.h"
#include "runtime/process/signals.h"

#include <errno.h>
#include <pthread.h>

enum { MOST_SEARCHES = 64, SETTLED_AFTER_NS = 50000000, BETWEEN_LOOKS_NS = 1000000 };

static bool visit_frame(const struct step *step, const struct registers *registers, void *lowest) {
    if (!author_is_main_program((struct place){step->link_address, step->file}))
        return true;
    *(uintptr_t *)lowest = registers->values[STACK_POINTER];
    return false;
}

static NEVER_INLINE uintptr_t find_main_frame(void) {
    struct unwinder *unwinder = modules_unwinder();
    ucontext_t here;
    uintptr_t lowest = 0;
    if (unwinder && getcontext(&here) == 0)
        unwind_visit(unwinder, &here, visit_frame, &lowest);
    return lowest;
}

/* MPI gives its shared memory back in MPI_Finalize, which allocates before it does. Handlers wait until the
 * program has set up its own, which a Fortran main program has done once it runs. */
static void note_on_initial_thread(struct heap_site site, struct heap_probes *probes) {
    static uint32_t searches;
    static uint64_t next_look_ns;
    if (probes->main_frame == 0 && site.call.module != NONE && searches++ < MOST_SEARCHES)
        STORE(probes->main_frame, find_main_frame());
    const uint64_t now_ns = clock_to_ns(clock_rate_so_far(), level_time());
    if (probes->main_frame != 0 || now_ns >= SETTLED_AFTER_NS)
        signals_install();
    if (site.inner.module != NONE && now_ns >= next_look_ns) {
        resident_note_shared();
        next_look_ns = now_ns + BETWEEN_LOOKS_NS;
    }
}

bool landmarks_note_site(struct heap_site site, struct heap_probes *probes) {
    const int saved_errno = errno;
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    if (this_thread->is_initial && !(ACQUIRE(runtime_gate) & (GATE_UNSTARTED | GATE_OFF)))
        note_on_initial_thread(site, probes);
    const bool has_lines = site.call.module != NONE && author_left_lines(site.call);
    pthread_setcancelstate(cancel_state, NULL);
    errno = saved_errno;
    return has_lines;
}
