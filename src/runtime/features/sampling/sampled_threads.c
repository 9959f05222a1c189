#include "runtime/features/sampling/sampled_threads.h"

#include "base/unwind/image.h"
#include "runtime/core/feature.h"
#include "runtime/process/modules.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MAX_GUESTS = 4096, TAG_VALUE_BITS = 24 };

enum tag_kind { KIND_OF_NODE = TAG_OF_NODE, KIND_NUMBER, KIND_SEAT, KIND_GUEST, KIND_UNKNOWN };

/* A guest is a thread with neither a seat nor an OpenMP number. A later one takes over when it has ended. */
static struct guest {
    uint32_t tid;       /* 0 if it was never used */
    uint32_t first_tid; /* gives the order of creation */
    uint32_t later_tag; /* what the thread turned out to be, or 0 */
} guests[MAX_GUESTS];

static THREAD_LOCAL uint32_t own_tag;

/* Asking libomp for a number may call the dynamic linker, and that may call malloc. */
static uint32_t unsafe_modules[3];

static uint32_t tag_of(enum tag_kind kind, uint32_t value) {
    return value >> TAG_VALUE_BITS ? (uint32_t)KIND_UNKNOWN << TAG_VALUE_BITS
                                   : (uint32_t)kind << TAG_VALUE_BITS | value;
}

static enum tag_kind kind_of(uint64_t tag) {
    return (enum tag_kind)(tag >> TAG_VALUE_BITS);
}

static uint32_t value_of(uint64_t tag) {
    return tag & ((1U << TAG_VALUE_BITS) - 1);
}

void sampled_threads_start(void) {
    for (size_t i = 0; i < MAX_GUESTS && guests[i].tid != 0; i++)
        guests[i] = (struct guest){0};
    own_tag = 0;
    const uintptr_t linker = image_linker_entry();
    const uintptr_t code[] = {(uintptr_t)malloc, (uintptr_t)getauxval, linker};
    for (size_t i = 0; i < COUNT_OF(code); i++)
        unsafe_modules[i] = linker == 0 ? NONE : modules_locate(code[i]).module;
}

/* In the outermost team; 0 if the thread is no worker there, or cannot be asked just now. Only
 * get_thread_num may be called by a thread that the runtime does not know. */
static uint32_t openmp_number(const struct thread *leader, uint32_t module) {
    int (*const get_thread_num)(void) = LOAD(leader->openmp.get_thread_num);
    int (*const get_level)(void) = LOAD(leader->openmp.get_level);
    if (!get_thread_num || !get_level)
        return 0;
    for (size_t i = 0; i < COUNT_OF(unsafe_modules); i++)
        if (module == unsafe_modules[i])
            return 0;
    /* The runtime may be in the middle of changing the thread's team. */
    if (module == modules_locate((uintptr_t)get_thread_num).module)
        return 0;
    const int number = get_thread_num();
    return number > 0 && get_level() == 1 ? (uint32_t)number : 0;
}

static uint32_t first_tag(void) {
    const uint32_t tid = (uint32_t)syscall(SYS_gettid), pid = (uint32_t)getpid();
    if (tid == pid)
        return tag_of(KIND_NUMBER, 0);
    for (uint32_t i = 0; i < MAX_GUESTS; i++) {
        uint32_t holder = LOAD(guests[i].tid);
        const bool is_free =
            holder == 0 || holder == tid || (syscall(SYS_tgkill, pid, holder, 0) != 0 && errno == ESRCH);
        if (!is_free || !__atomic_compare_exchange_n(&guests[i].tid, &holder, tid, false, __ATOMIC_RELAXED,
                                                     __ATOMIC_RELAXED))
            continue;
        if (holder == 0)
            STORE(guests[i].first_tid, tid);
        STORE(guests[i].later_tag, 0);
        return tag_of(KIND_GUEST, i);
    }
    return tag_of(KIND_UNKNOWN, 0);
}

static uint32_t change_tag(uint32_t tag) {
    if (kind_of(own_tag) == KIND_GUEST && tag != own_tag)
        STORE(guests[value_of(own_tag)].later_tag, tag);
    return own_tag = tag;
}

void sampled_thread_note_seat(void) {
    if (kind_of(own_tag) == KIND_GUEST)
        change_tag(tag_of(KIND_SEAT, this_thread->number));
}

uint32_t sampled_thread_tag(const struct thread *leader, uint32_t module) {
    const uint32_t number = openmp_number(leader, module);
    if (number > 0)
        return change_tag(tag_of(KIND_NUMBER, number));
    if (this_thread->root && kind_of(own_tag) != KIND_NUMBER)
        return change_tag(tag_of(KIND_SEAT, this_thread->number));
    return own_tag ? own_tag : change_tag(first_tag());
}

static uint32_t thread_of_node(const struct profile *profile, uint32_t node) {
    size_t low = 0;
    for (size_t high = profile->threads.count; high - low > 1;) {
        const size_t middle = low + (high - low) / 2;
        *(profile->threads.items[middle].root <= node ? &low : &high) = middle;
    }
    return profile->threads.items[low].number;
}

/* Replaces the mark of each guest that has samples by its number. */
static void number_guests(index_vec *numbers, uint32_t next) {
    for (;; next++) {
        size_t oldest = numbers->count;
        for (size_t i = 0; i < numbers->count; i++)
            if (numbers->items[i] == NONE &&
                (oldest == numbers->count || LOAD(guests[i].first_tid) < LOAD(guests[oldest].first_tid)))
                oldest = i;
        if (oldest == numbers->count)
            return;
        numbers->items[oldest] = next;
    }
}

static uint64_t number_of(const struct snapshot *snapshot, const struct sample *sample,
                          const index_vec *guest_numbers) {
    const uint32_t value = value_of(sample->thread);
    switch (kind_of(sample->thread)) {
    case KIND_OF_NODE:
        return thread_of_node(snapshot->profile, sample->node);
    case KIND_NUMBER:
        return value;
    case KIND_SEAT:
        return value < snapshot->thread_count ? snapshot->numbers[value] : UNAVAILABLE;
    case KIND_GUEST:
        return guest_numbers->items[value];
    default:
        return UNAVAILABLE;
    }
}

/* Guests follow the threads of the profile and the workers of OpenMP. */
static bool replace_tags(struct snapshot *snapshot) {
    struct code_records *code = &snapshot->profile->code;
    SCOPED_VEC index_vec guest_numbers = {0};
    uint32_t next = (uint32_t)snapshot->profile->threads.count;
    for (size_t i = 0; i < code->samples.count; i++) {
        uint64_t *tag = &code->samples.items[i].thread;
        const uint32_t later_tag = kind_of(*tag) == KIND_GUEST ? LOAD(guests[value_of(*tag)].later_tag) : 0;
        *tag = later_tag ? later_tag : *tag;
        const uint32_t value = value_of(*tag);
        if (kind_of(*tag) == KIND_NUMBER)
            next = MAX(next, value + 1);
        if (kind_of(*tag) != KIND_GUEST)
            continue;
        if (value >= guest_numbers.count && !VEC_RESIZE(guest_numbers, value + 1))
            return false;
        guest_numbers.items[value] = NONE;
    }
    number_guests(&guest_numbers, next);
    for (size_t i = 0; i < code->samples.count; i++)
        code->samples.items[i].thread = number_of(snapshot, &code->samples.items[i], &guest_numbers);
    return true;
}

const struct feature sampled_threads_feature = {.snapshot = replace_tags};
