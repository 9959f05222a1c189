#include "runtime/features/heap/callers.h"

#include "base/unwind/own_stack.h"
#include "runtime/features/heap/authors.h"
#include "runtime/process/modules.h"

#include <errno.h>

enum { MAX_OWN_FRAMES = 8, MAX_FRAMES = 200 };

/* The dynamic linker allocates whenever it loads a library, which may take the addresses of another. */
static uint32_t generation = 1;

static NEVER_INLINE void learn(struct known_frame *frame, uint64_t pc, bool is_interrupted) {
    const int saved_errno = errno;
    struct unwinder *unwinder = modules_unwinder();
    struct step step;
    *frame = (struct known_frame){pc, NO_PLACE, LOAD(generation), AUTHOR_LIBRARY};
    if (unwinder && unwind_describe(unwinder, pc, is_interrupted, &step)) {
        frame->place = (struct place){step.link_address, step.file};
        frame->generation = step.is_permanent ? 0 : frame->generation;
        if (step.kind == STEP_BY_RULE) {
            frame->frame_address = step.rule.frame_address;
            frame->frame_pointer =
                step.rule.preserved[__builtin_popcount(PRESERVED & ((1U << FRAME_POINTER) - 1))];
            frame->return_address = step.rule.preserved[PRESERVED_COUNT - 1];
        }
    } else {
        frame->place = modules_locate(pc - 1);
    }
    if (frame->place.module != NONE)
        frame->author = (uint8_t)author_of(frame->place);
    errno = saved_errno;
}

ALWAYS_INLINE const struct known_frame *frame_at(struct callers *callers, uint64_t pc, bool is_interrupted) {
    struct known_frame *frame = &callers->frames[hash_mix(pc) >> (64 - KNOWN_FRAME_BITS)];
    if (UNLIKELY(frame->pc != pc || (frame->generation != 0 && frame->generation != LOAD(generation))))
        learn(frame, pc, is_interrupted);
    return frame;
}

static NEVER_INLINE bool read_with_care(struct callers *callers, uint64_t stack_pointer, uint64_t address,
                                        uint64_t *word) {
    const int saved_errno = errno;
    if (!range_holds(callers->stack, stack_pointer, 1))
        callers->stack = own_stack(stack_pointer, callers->lines, sizeof callers->lines);
    const bool is_read = memory_copy(address, word, sizeof *word);
    errno = saved_errno;
    return is_read;
}

/* A formula that needs any other register fails. */
ALWAYS_INLINE bool evaluate(struct callers *callers, const struct frame_registers *registers,
                            struct formula formula, uint64_t frame_address, uint64_t *value) {
    if (formula.base == BASE_FRAME_ADDRESS)
        *value = frame_address;
    else if (formula.base == STACK_POINTER || formula.base == FRAME_POINTER)
        *value = formula.base == STACK_POINTER ? registers->stack_pointer : registers->frame_pointer;
    else
        return false;
    *value += (uint64_t)formula.offset;
    if (formula.kind != FORMULA_STORED)
        return formula.kind == FORMULA_SUM;
    if (LIKELY(range_holds(callers->stack, *value, sizeof *value)))
        *value = load8((const char *)(uintptr_t)*value); /* NOLINT(performance-no-int-to-ptr) */
    else if (!read_with_care(callers, registers->stack_pointer, *value, value))
        return false;
    *value += (uint64_t)formula.addend;
    return true;
}

ALWAYS_INLINE bool leave_frame(struct callers *callers, const struct known_frame *frame,
                               struct frame_registers *registers) {
    uint64_t frame_address, pc, frame_pointer = registers->frame_pointer;
    if (!evaluate(callers, registers, frame->frame_address, 0, &frame_address) ||
        frame_address <= registers->stack_pointer ||
        !evaluate(callers, registers, frame->return_address, frame_address, &pc))
        return false;
    if (frame->frame_pointer.kind != FORMULA_UNCHANGED &&
        !evaluate(callers, registers, frame->frame_pointer, frame_address, &frame_pointer))
        frame_pointer = 0;
    *registers = (struct frame_registers){machine_plain_address(pc), frame_address, frame_pointer};
    return pc != 0;
}

/* What libphase asks of the C library is its own. What it passes on to MPI or OpenMP is not. */
ALWAYS_INLINE struct found_site search(struct callers *callers, struct frame_registers registers) {
    struct found_site fallback = {{NO_PLACE, NO_PLACE}};
    struct place inner = NO_PLACE;
    bool is_in_c_library = true;
    for (uint32_t depth = 0; depth < MAX_FRAMES; depth++) {
        const struct known_frame *frame = frame_at(callers, registers.pc, false);
        if (frame->author == AUTHOR_USER)
            return (struct found_site){{frame->place, inner}};
        if (frame->author == AUTHOR_LIBPHASE && is_in_c_library)
            return (struct found_site){.is_libphases = true};
        if (frame->author == AUTHOR_DYNAMIC_LINKER && depth == 0)
            SHARED_ADD(generation, 1);
        const bool is_of_c = frame->author == AUTHOR_C_LIBRARY || frame->author == AUTHOR_DYNAMIC_LINKER;
        is_in_c_library &= is_of_c || frame->author == AUTHOR_WRAPPER;
        if (fallback.site.call.module == NONE && frame->author == AUTHOR_UNCERTAIN)
            fallback.site = (struct heap_site){frame->place, inner};
        else if (fallback.site.call.module == NONE && (frame->author == AUTHOR_LIBRARY || depth == 0))
            fallback.site.inner = frame->place;
        if (frame->author != AUTHOR_LIBPHASE && frame->author != AUTHOR_WRAPPER)
            inner = frame->place;
        if (!leave_frame(callers, frame, &registers))
            break;
    }
    return fallback;
}

struct found_site callers_find(struct callers *callers, const void *caller) {
    const uint64_t pc = machine_plain_address((uintptr_t)caller);
    const struct known_frame *nearest = frame_at(callers, pc, false);
    if (nearest->author == AUTHOR_USER)
        return (struct found_site){{nearest->place, NO_PLACE},
                                   .follows_from_caller = nearest->generation == 0};
    struct frame_registers registers = machine_here();
    for (uint32_t depth = 0; registers.pc != pc; depth++)
        if (!MACHINE_CAN_UNWIND || depth == MAX_OWN_FRAMES ||
            !leave_frame(callers, frame_at(callers, registers.pc, depth == 0), &registers))
            registers = (struct frame_registers){pc, UINT64_MAX}; /* so the search ends after that frame */
    return search(callers, registers);
}
