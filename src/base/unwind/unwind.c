#include "base/unwind/unwind.h"

#include "base/pages.h"
#include "base/unwind/image.h"
#include "base/unwind/lookahead.h"
#include "base/unwind/own_stack.h"

enum { WALK_BITS = 9, SEEN_BITS = 10, MAX_CHECKED_FILES = 16, LINKER_ENTRY_SIZE = 128 };

/* One unwinding under way. It is not on the stack, of which a thread may have little left. */
struct walk {
    struct unwound_stack stack; /* first, for unwind_release */
    bool is_taken;
    bool is_interrupted; /* the current frame is; otherwise its pc is a return address */
    struct registers registers;
    union step_words current;
    uint64_t seen[(1 << SEEN_BITS) / 64]; /* a bit for each call in the stack, by its hash */
    uint32_t checked_files[MAX_CHECKED_FILES];
    uint32_t checked_count;
    struct memory stack_memory;
    struct memory table_memory;
    struct rule_space rule_space;
    struct lookahead lookahead;
    char lines[2048];
};

struct unwinder {
    struct code_finder finder;
    uint64_t linker_entry; /* the code there runs the libraries' constructors, and has no table */
    struct step_cache cache;
    struct walk walks[1 << WALK_BITS];
};

struct unwinder *unwinder_new(struct code_finder finder) {
    struct unwinder *unwinder = pages_map(sizeof *unwinder);
    if (!unwinder)
        return NULL;
    unwinder->finder = finder;
    unwinder->linker_entry = image_linker_entry();
    return unwinder;
}

/* A thread starts at the same one each time, which is then likely to be free and in its processor's cache. */
static struct walk *take_walk(struct unwinder *unwinder) {
    static THREAD_LOCAL char of_this_thread;
    const uint64_t first = hash_mix((uintptr_t)&of_this_thread) >> (64 - WALK_BITS);
    for (size_t i = 0; i < COUNT_OF(unwinder->walks); i++) {
        struct walk *walk = &unwinder->walks[(first + i) % COUNT_OF(unwinder->walks)];
        if (__atomic_exchange_n(&walk->is_taken, true, __ATOMIC_ACQUIRE))
            continue;
        walk->checked_count = 0;
        return walk;
    }
    return NULL;
}

void unwind_release(const struct unwound_stack *stack) {
    PUBLISH(((struct walk *)stack)->is_taken, false);
}

/* A file with a frame on this thread's stack stays while the thread is here, so one look is enough. */
static bool is_still_loaded(const struct unwinder *unwinder, struct walk *walk, uint32_t file) {
    for (uint32_t i = 0; i < walk->checked_count; i++)
        if (walk->checked_files[i] == file)
            return true;
    if (!unwinder->finder.is_still_loaded(file))
        return false;
    if (walk->checked_count < MAX_CHECKED_FILES)
        walk->checked_files[walk->checked_count++] = file;
    return true;
}

/* The first routine of a program or thread says that it has no return address. */
static enum step_kind kind_of(const struct rule *rule) {
    return rule->preserved[PRESERVED_COUNT - 1].kind == FORMULA_UNDEFINED ? STEP_AT_START : STEP_BY_RULE;
}

/* False if no frame can have this pc. Wrong tables show in a return address that follows no call. */
static NEVER_INLINE bool work_out_step(const struct unwinder *unwinder, struct walk *walk) {
    const uint64_t pc = walk->registers.pc;
    const bool is_call = !walk->is_interrupted && machine_follows_call(pc);
    const uint64_t address = pc - is_call;
    struct code_file file;
    if ((!walk->is_interrupted && !is_call && !machine_is_signal_return(pc)) ||
        !unwinder->finder.find(address, &file))
        return false;
    struct step *step = &walk->current.step;
    *step = (struct step){address - file.bias, file.number, STEP_IMPOSSIBLE, file.is_permanent};
    struct table_entry entry;
    const bool has_entry =
        (is_call || walk->is_interrupted) && tables_find(file.tables, &walk->table_memory, address, &entry);
    if (has_entry && !entry.is_signal_frame)
        step->kind =
            (uint8_t)(rule_find(&entry, address, &walk->rule_space, &step->rule) ? kind_of(&step->rule)
                                                                                 : STEP_IMPOSSIBLE);
    else if (pc - unwinder->linker_entry < LINKER_ENTRY_SIZE)
        step->kind = STEP_AT_START;
    else if (MACHINE_CAN_UNWIND && machine_is_signal_return(pc))
        step->kind = STEP_OVER_SIGNAL;
    else if (MACHINE_CAN_UNWIND && walk->is_interrupted &&
             lookahead_find_rule(&walk->lookahead, &walk->table_memory, file.tables->bounds, pc, &step->rule))
        step->kind = STEP_BY_RULE;
    return true;
}

static bool find_step(struct unwinder *unwinder, struct walk *walk) {
    const uint64_t pc = walk->registers.pc, key = 2 * pc + walk->is_interrupted;
    const struct step *step = &walk->current.step;
    if (pc == 0 || pc > INT64_MAX)
        return false;
    if (cache_get(&unwinder->cache, key, &walk->current) &&
        (step->is_permanent || is_still_loaded(unwinder, walk, step->file)))
        return true;
    if (!work_out_step(unwinder, walk))
        return false;
    cache_put(&unwinder->cache, key, &walk->current);
    return true;
}

/* False if there is no room. */
static bool keep_frame(const struct step *step, const struct registers *registers, void *context) {
    struct walk *walk = context;
    struct unwound_stack *stack = &walk->stack;
    struct unwound_frame frame = {step->link_address, step->file};
    const uint64_t hash = hash_mix(frame.address) >> (64 - SEEN_BITS), bit = UINT64_C(1) << hash % 64;
    bool are_all_repeats = true;
    for (uint32_t i = walk->seen[hash / 64] & bit ? stack->count : 0; i-- > 1 && !frame.is_repeat;) {
        frame.is_repeat = stack->frames[i].address == frame.address && stack->frames[i].file == frame.file;
        if (frame.is_repeat && are_all_repeats) {
            stack->count = i + 1;
            return true;
        }
        are_all_repeats &= stack->frames[i].is_repeat;
    }
    if (stack->count == MAX_KEPT_FRAMES)
        return false;
    walk->seen[hash / 64] |= bit;
    stack->frames[stack->count++] = frame;
    return true;
}

/* Sanitizers must not watch this: a wrong rule may point between the variables of a frame. */
__attribute__((no_sanitize_address, no_sanitize_thread)) static inline bool
read_word(struct memory *memory, uint64_t address, uint64_t *word) {
    if (!range_holds(memory->trusted, address, sizeof *word) || address % sizeof *word != 0)
        return memory_read_through_window(memory, address, word, sizeof *word);
    *word = *(const uint64_t *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr) */
    return true;
}

ALWAYS_INLINE bool evaluate(struct walk *walk, struct formula formula, uint64_t frame_address,
                            uint64_t *value) {
    const bool is_of_register = formula.base != BASE_FRAME_ADDRESS;
    if (formula.kind < FORMULA_SUM || (is_of_register && !(walk->registers.known >> formula.base & 1)))
        return false;
    *value =
        (is_of_register ? walk->registers.values[formula.base] : frame_address) + (uint64_t)formula.offset;
    if (formula.kind == FORMULA_STORED && !read_word(&walk->stack_memory, *value, value))
        return false;
    *value += (uint64_t)formula.addend;
    return true;
}

/* A caller's frame lies above its callee's. Only a routine that has made no call can do without a frame. */
static bool follow_rule(struct walk *walk, const struct rule *rule) {
    struct registers *registers = &walk->registers;
    uint64_t frame_address, values[PRESERVED_COUNT];
    if (!evaluate(walk, rule->frame_address, 0, &frame_address) ||
        frame_address < registers->values[STACK_POINTER] + !walk->is_interrupted)
        return false;
    uint32_t known = registers->known & PRESERVED;
    for (uint32_t i = 0, rest = PRESERVED; i < PRESERVED_COUNT; i++, rest &= rest - 1) {
        const uint32_t number = (uint32_t)__builtin_ctz(rest);
        values[i] = registers->values[number];
        if (rule->preserved[i].kind != FORMULA_UNCHANGED)
            known = evaluate(walk, rule->preserved[i], frame_address, &values[i]) ? known | 1U << number
                                                                                  : known & ~(1U << number);
    }
    for (uint32_t i = 0, rest = PRESERVED; i < PRESERVED_COUNT; i++, rest &= rest - 1)
        registers->values[__builtin_ctz(rest)] = values[i];
    registers->values[STACK_POINTER] = frame_address;
    registers->known = (known | 1U << STACK_POINTER) & ~(1U << RETURN_ADDRESS);
    registers->pc = machine_plain_address(values[PRESERVED_COUNT - 1]);
    walk->is_interrupted = false;
    return known >> RETURN_ADDRESS & 1;
}

static void begin_at_interruption(struct walk *walk) {
    walk->is_interrupted = true;
    memory_begin(&walk->stack_memory,
                 own_stack(walk->registers.values[STACK_POINTER], walk->lines, sizeof walk->lines));
}

ALWAYS_INLINE enum unwind_end follow_calls(struct unwinder *unwinder, struct walk *walk,
                                           const ucontext_t *from, frame_visitor *visit, void *context) {
    const struct step *step = &walk->current.step;
    machine_registers(from, &walk->registers);
    begin_at_interruption(walk);
    for (uint32_t i = 0; i < MAX_FOLLOWED_FRAMES; i++) {
        if (!find_step(unwinder, walk))
            return UNWIND_STOPPED;
        if (!visit(step, &walk->registers, context))
            return UNWIND_TOO_LONG;
        if (step->kind == STEP_AT_START)
            return UNWIND_WHOLE;
        if (step->kind == STEP_OVER_SIGNAL &&
            machine_registers_before_signal(walk->registers.values[STACK_POINTER], &walk->registers))
            begin_at_interruption(walk);
        else if (step->kind != STEP_BY_RULE || !follow_rule(walk, &step->rule))
            return UNWIND_STOPPED;
    }
    return UNWIND_TOO_LONG;
}

const struct unwound_stack *unwind(struct unwinder *unwinder, const ucontext_t *context) {
    struct walk *walk = take_walk(unwinder);
    if (!walk)
        return NULL;
    walk->stack.count = 0;
    memset(walk->seen, 0, sizeof walk->seen);
    const enum unwind_end end = follow_calls(unwinder, walk, context, keep_frame, walk);
    walk->stack.end = MACHINE_CAN_UNWIND ? end : UNWIND_UNSUPPORTED;
    return &walk->stack;
}

void unwind_visit(struct unwinder *unwinder, const ucontext_t *from, frame_visitor *visit, void *context) {
    struct walk *walk = take_walk(unwinder);
    if (!walk)
        return;
    follow_calls(unwinder, walk, from, visit, context);
    unwind_release(&walk->stack);
}

bool unwind_describe(struct unwinder *unwinder, uint64_t pc, bool is_interrupted, struct step *step) {
    struct walk *walk = take_walk(unwinder);
    if (!walk)
        return false;
    walk->registers.pc = pc;
    walk->is_interrupted = is_interrupted;
    const bool is_found = find_step(unwinder, walk);
    *step = walk->current.step;
    unwind_release(&walk->stack);
    return is_found;
}
