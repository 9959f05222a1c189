#include "base/unwind/own_stack.h"

#include "base/files.h"

#include <pthread.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { FIRST_PATIENCE = 8, MAX_DOUBLINGS = 20 };

static THREAD_LOCAL struct {
    struct address_range range;
    uint32_t misses;
    uint32_t vain_looks;
} known;

/* A line begins with "start-end ". Sets the start of a range whose end is given. */
static bool visit_mapping(struct text line, void *context) {
    struct address_range *stack = context, mapping;
    if (!text_to_number(text_split(&line, "-"), 16, &mapping.start) ||
        !text_to_number(text_split(&line, " "), 16, &mapping.end))
        return true;
    if (range_holds(mapping, stack->end, 1))
        stack->start = mapping.start;
    return mapping.end <= stack->end;
}

/* The kernel puts its random bytes above the initial thread's frames, and glibc puts another thread's own
 * variables above that one's. A mapping may go on beyond them, with memory that is somebody else's. */
static struct address_range look(char *lines, size_t size) {
    const bool is_initial = syscall(SYS_gettid) == getpid();
    const uint64_t top = is_initial ? getauxval(AT_RANDOM) : (uintptr_t)&known;
    struct address_range stack = {top, top};
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    file_each_line_with("/proc/self/maps", lines, size, visit_mapping, &stack);
    pthread_setcancelstate(cancel_state, NULL);
    return stack;
}

struct address_range own_stack(uint64_t stack_pointer, char *lines, size_t size) {
    if (!range_holds(known.range, stack_pointer, 1) &&
        ++known.misses >= (uint32_t)FIRST_PATIENCE << MIN(known.vain_looks, MAX_DOUBLINGS)) {
        known.range = look(lines, size);
        known.misses = 0;
        known.vain_looks += !range_holds(known.range, stack_pointer, 1);
    }
    /* A stack that the program supplied may share its mapping with memory that is freed later. */
    if (!range_holds(known.range, stack_pointer, 1))
        return (struct address_range){0};
    return (struct address_range){stack_pointer, known.range.end};
}
