#include "runtime/features/heap/stacks.h"

#include "base/files.h"
#include "runtime/features/heap/accounts.h"
#include "runtime/features/heap/authors.h"
#include "runtime/process/modules.h"
#include "runtime/process/proc.h"

#include <sys/syscall.h>
#include <unistd.h>

enum { RED_ZONE = 128, MOST_PAUSES = 20, PAUSE_NS = 1000000 };

struct exit_search {
    struct own_frames *frames;
    bool has_met_c_library;
};

/* The first frame after exit that is no runtime's. libphase's own may look like the user's, but come before.
 */
static bool visit_frame(const struct step *step, const struct registers *registers, void *context) {
    struct exit_search *search = context;
    const enum author author = author_of((struct place){step->link_address, step->file});
    if (search->has_met_c_library && author != AUTHOR_C_LIBRARY && author != AUTHOR_DYNAMIC_LINKER) {
        *search->frames = (struct own_frames){registers->values[STACK_POINTER], *registers};
        return false;
    }
    search->has_met_c_library |= author == AUTHOR_C_LIBRARY;
    if (step->kind == STEP_AT_START)
        *search->frames = (struct own_frames){registers->values[STACK_POINTER]};
    return true;
}

struct own_frames stacks_own_frames(const ucontext_t *here, bool is_exiting, uint64_t main_frame) {
    if (main_frame != 0 && thread_caller_is_initial())
        return (struct own_frames){main_frame};
    struct own_frames frames = {(uintptr_t)here};
    machine_registers(here, &frames.registers);
    struct unwinder *unwinder = modules_unwinder();
    if (is_exiting && unwinder)
        unwind_visit(unwinder, here, visit_frame, &(struct exit_search){&frames});
    return frames;
}

/* Without a guard below it, a stack may share its mapping with other memory. */
static bool is_whole_stack(const struct address_space *space, const struct mapping *mapping) {
    const struct mapping *below = mapping > space->mappings.items ? mapping - 1 : NULL;
    return mapping->is_stack || (!mapping->is_file && !mapping->is_break && below && !below->is_readable &&
                                 !below->is_file && below->range.end == mapping->range.start);
}

static void mark(struct address_space *space, uint64_t in_use) {
    struct mapping *mapping = mapping_at(space, in_use);
    if (!mapping || !is_whole_stack(space, mapping))
        return;
    mapping->is_stack = true;
    mapping->in_use = mapping->in_use != 0 ? MIN(mapping->in_use, in_use) : in_use;
}

/* The file ends with the stack pointer and the program counter, unless the thread is running. Then this gives
 * 0.
 */
static uint64_t stack_pointer_of(uint32_t tid) {
    char path[64], line[256];
    struct output text = output_to_string(path, sizeof path);
    put_format(&text, "/proc/self/task/%u/syscall", tid);
    struct text rest = {line, file_read_start(output_string(&text), line, sizeof line)}, word = {"", 0};
    for (struct text next = text_split(&rest, " "); rest.length > 0; next = text_split(&rest, " "))
        word = next;
    uint64_t address;
    return text_take(&word, "0x") && text_to_number(word, 16, &address) ? address : 0;
}

struct marking {
    struct address_space *space;
    uint32_t pauses;
    struct map is_running; /* by thread id */
};

static void mark_other_thread(uint32_t tid, void *context) {
    struct marking *marking = context;
    if (tid == (uint32_t)syscall(SYS_gettid))
        return;
    uint64_t stack_pointer;
    for (; (stack_pointer = stack_pointer_of(tid)) == 0 && marking->pauses < MOST_PAUSES; marking->pauses++)
        nanosleep(&(struct timespec){.tv_nsec = PAUSE_NS}, NULL);
    if (stack_pointer != 0)
        mark(marking->space, stack_pointer - RED_ZONE);
    else
        map_put(&marking->is_running, tid, 1);
}

/* A thread's own variables are at the top of its stack, except the initial thread's. glibc keeps the stacks
 * of threads that have ended. */
void stacks_mark(struct address_space *space, const struct own_frames *own) {
    struct marking marking = {space};
    mark(space, own->lowest);
    proc_each_thread(mark_other_thread, &marking);
    for (const struct account *account = accounts_first(); account; account = account->next) {
        const uint64_t variables = LOAD(account->thread_variables);
        const struct mapping *mapping = mapping_at(space, variables);
        const uint32_t tid = LOAD(account->tid);
        if (mapping && tid != (uint32_t)getpid())
            mark(space, map_get(&marking.is_running, tid) ? mapping->range.start : variables);
    }
    map_free(&marking.is_running);
}
