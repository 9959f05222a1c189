#include "runtime/process/writer.h"

#include "base/float_state.h"
#include "base/lock.h"
#include "base/message.h"
#include "base/pages.h"
#include "runtime/process/store.h"

#include <ucontext.h>

enum { PATIENCE_MS = 60000, STACK_SIZE = 256 << 10 };

/* What the holder of `writing` has to do. */
static struct order {
    enum ending ending;
    uint32_t signal;
    writer_job *job;
    const void *context;
} order;

static struct signal_lock writing;
static bool is_closed;

static NEVER_INLINE void run_job(void) {
    struct profile profile = {0};
    struct snapshot snapshot;
    pages_open_reserve();
    if (snapshot_take(&snapshot, &profile, order.ending, order.signal))
        order.job(&snapshot, order.context);
    else
        message("out of memory: cannot write the profile");
    profile_free(&profile);
    pages_close_reserve();
}

/* A host's signal stack may have as little as 8 KiB, of which the kernel takes up to half. */
static void run_job_with_room(void) {
    static _Alignas(16) char stack[STACK_SIZE];
    static ucontext_t caller, roomy;
    stack_t current;
    if (sigaltstack(NULL, &current) != 0 || !(current.ss_flags & SS_ONSTACK) ||
        current.ss_size >= STACK_SIZE || getcontext(&roomy) != 0) {
        run_job();
        return;
    }
    roomy.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    roomy.uc_link = &caller;
    makecontext(&roomy, run_job, 0);
    swapcontext(&caller, &roomy);
}

void writer_run(enum ending ending, uint32_t signal, bool is_last, writer_job *job, const void *context) {
    if (threads_count() == 0)
        return;
    struct signal_hold hold;
    if (!signal_lock(&writing, &hold, PATIENCE_MS)) {
        message("another thread has been writing the profile for over a minute; not waiting for it");
        return;
    }
    if (!is_closed) {
        const float_state host = float_enter();
        order = (struct order){ending, signal, job, context};
        run_job_with_room();
        float_leave(host);
        is_closed = is_last;
    }
    signal_unlock(&writing, &hold);
}

static void write_profile(const struct snapshot *snapshot, const void *context) {
    store_profile(snapshot->profile);
}

void writer_save(uint32_t signal, bool is_last) {
    writer_run(signal ? ENDING_SIGNAL : ENDING_RUNNING, signal, is_last, write_profile, NULL);
}
