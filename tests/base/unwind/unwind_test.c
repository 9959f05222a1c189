/* The unwinder on this program's own stacks, with glibc's backtrace as the oracle. */
#include "tests/support/check.h"

#include "base/constants.h"
#include "base/unwind/machine.h"
#include "runtime/process/modules.h"

#include <execinfo.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

#if (defined(__x86_64__) || defined(__aarch64__)) && defined(__LP64__)

/* After a call, this keeps it from becoming a jump. */
#define KEEP_FRAME() __asm__ volatile("" ::: "memory")

static struct unwinder *unwinder;
static struct unwound_stack latest;
static volatile uint32_t comparisons;

static void prepare(void) {
    backtrace((void *[1]){0}, 1); /* loads libgcc */
    unwinder = modules_unwinder();
    CHECK(unwinder);
}

static void take(const ucontext_t *context) {
    const struct unwound_stack *stack = unwind(unwinder, context);
    CHECK(stack);
    latest = *stack;
    unwind_release(stack);
}

static NEVER_INLINE void take_here(void) {
    ucontext_t context;
    getcontext(&context);
    take(&context);
    KEEP_FRAME();
}

static bool is_at(const struct unwound_frame *frame, uintptr_t address) {
    const struct place place = modules_locate(address);
    return frame->address == place.address && frame->file == place.module;
}

static uint32_t interrupted_frames; /* other than the first, that the next comparison should meet */

static void compare(int signal, siginfo_t *info, void *context) {
    void *expected[MAX_KEPT_FRAMES];
    const uint32_t count = (uint32_t)backtrace(expected, COUNT_OF(expected));
    uint32_t first = 0, exact = 0;
    while (first < count && (uintptr_t)expected[first] != machine_pc(context))
        first++;
    take(context);
    CHECK_EQUAL(latest.end, UNWIND_WHOLE);
    CHECK_EQUAL(latest.count, count - first);
    CHECK(is_at(&latest.frames[0], machine_pc(context)));
    for (uint32_t i = 1; i < latest.count; i++) {
        const uintptr_t address = (uintptr_t)expected[first + i];
        exact += is_at(&latest.frames[i], address);
        CHECK(is_at(&latest.frames[i], address) || is_at(&latest.frames[i], address - 1));
    }
    CHECK_EQUAL(exact, interrupted_frames);
    comparisons++;
}

static void handle(int signal, void (*handler)(int, siginfo_t *, void *), int flags) {
    CHECK(sigaction(signal, &(struct sigaction){.sa_sigaction = handler, .sa_flags = SA_SIGINFO | flags},
                    NULL) == 0);
}

static void *raise_often(void *unused) {
    for (int32_t i = 0; i < 20; i++) /* enough for the stack's bounds to be learned */
        raise(SIGUSR1);
    return unused;
}

TEST(stacks_reach_the_start_of_the_program_and_of_a_thread) {
    prepare();
    handle(SIGUSR1, compare, 0);
    raise_often(NULL);
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, raise_often, NULL) == 0 && pthread_join(thread, NULL) == 0);
    CHECK_EQUAL(comparisons, 40);
}

#ifndef PHASE_THREAD_SANITIZER /* which holds signals back, and cannot be interrupted itself */

static void raise_again(int signal, siginfo_t *info, void *context) {
    raise(SIGUSR1);
    KEEP_FRAME();
}

TEST(a_stack_leads_out_of_a_handler_on_an_alternate_stack) {
    static char alternate[256 << 10];
    prepare();
    CHECK(sigaltstack(&(stack_t){.ss_sp = alternate, .ss_size = sizeof alternate}, NULL) == 0);
    handle(SIGUSR1, compare, 0);
    handle(SIGUSR2, raise_again, SA_ONSTACK);
    interrupted_frames = 2; /* the code that a handler returns to, and what it interrupted */
    raise(SIGUSR2);
    CHECK_EQUAL(comparisons, 1);
}

static volatile size_t some_size = 100;

#if defined(__aarch64__) && !defined(__clang__) && __GNUC__ >= 9
#define SIGNS_RETURN_ADDRESS __attribute__((target("branch-protection=pac-ret+leaf")))
#else
#define SIGNS_RETURN_ADDRESS
#endif

static SIGNS_RETURN_ADDRESS NEVER_INLINE void use(void *first, void *second) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now); /* through the PLT into the vDSO */
    __asm__ volatile("" : : "r"(first), "r"(second) : "memory");
}

/* GCC gives such a frame a register for its arguments, and describes that with expressions. */
static SIGNS_RETURN_ADDRESS NEVER_INLINE void realign_stack(void) {
    _Alignas(64) char aligned[64];
    use(aligned, __builtin_alloca(some_size));
    KEEP_FRAME();
}

/* On AArch64 a linker's stub has no table, so that backtrace ends there. */
static void compare_if_possible(int signal, siginfo_t *info, void *context) {
    enum { FRAMES_TO_MAIN = 6 };
    if (backtrace((void *[FRAMES_TO_MAIN]){0}, FRAMES_TO_MAIN) == FRAMES_TO_MAIN)
        compare(signal, info, context);
    take(context);
    CHECK_EQUAL(latest.end, UNWIND_WHOLE);
}

TEST(a_timer_may_interrupt_anywhere) {
    constants_find();
    prepare();
    realign_stack();
    handle(SIGPROF, compare_if_possible, 0);
    CHECK(setitimer(ITIMER_PROF, &(struct itimerval){{0, 1000}, {0, 1000}}, NULL) == 0);
    while (comparisons < 100)
        realign_stack();
    signal(SIGPROF, SIG_IGN);
}

#if defined(__x86_64__) && !defined(PHASE_ADDRESS_SANITIZER)

static volatile bool is_stepping = true;

static void step(int signal, siginfo_t *info, void *context) {
    enum { TRAP_FLAG = 0x100 };
    greg_t *flags = &((ucontext_t *)context)->uc_mcontext.gregs[REG_EFL];
    *flags = is_stepping ? *flags | TRAP_FLAG : *flags & ~TRAP_FLAG;
    compare(signal, info, context);
}

TEST(every_instruction_of_prologues_epilogues_stubs_and_lazy_binding_has_its_stack) {
    prepare();
    handle(SIGTRAP, step, 0);
    raise(SIGTRAP);
    realign_stack();
    getppid(); /* for the first time */
    is_stepping = false;
    CHECK(comparisons > 50);
}

#endif
#endif

/* A kernel in the manner of OpenBLAS: no table, a frame of its own making, and loops. */
void kernel_without_table(volatile uint32_t *until_nonzero);

#if defined(__x86_64__)
#define KERNEL                                                                               \
    "push %rbp\n sub $16, %rsp\n mov %rbx, 8(%rsp)\n mov %rsp, %rbx\n sub $5000, %rsp\n"     \
    "and $-4096, %rsp\n xor %ebp, %ebp\n 1: addpd %xmm0, %xmm1\n shufpd $1, %xmm0, %xmm0\n"  \
    "cmpl $0, (%rdi)\n je 2f\n jmp 3f\n 2: jmp 1b\n 3: mov %rbx, %rsp\n mov 8(%rsp), %rbx\n" \
    "add $16, %rsp\n pop %rbp\n ret\n"
#else
#define KERNEL                                                                    \
    "stp x29, x30, [sp, -32]!\n sub sp, sp, 64\n mov x29, 0\n mov x30, 0\n"       \
    "1: fmla v30.2d, v0.2d, v1.2d\n ldr w1, [x0]\n cbz w1, 2f\n b 3f\n 2: b 1b\n" \
    "3: add sp, sp, 64\n ldp x29, x30, [sp], 32\n ret\n"
#endif

__asm__(".pushsection .text\n .balign 16\n .globl kernel_without_table\n kernel_without_table:\n" KERNEL
        ".popsection");

#ifndef PHASE_THREAD_SANITIZER

static volatile uint32_t was_in_kernel;

static void take_in_kernel(int signal, siginfo_t *info, void *context) {
    if (was_in_kernel || machine_pc(context) - (uintptr_t)kernel_without_table >= 48)
        return;
    take(context);
    was_in_kernel = true;
}

/* Its caller's frame can be found only with the frame pointer that the kernel has saved. */
static NEVER_INLINE void call_kernel(struct unwound_stack *expected) {
    void *room = __builtin_alloca(some_size);
    take_here();
    *expected = latest;
    CHECK(setitimer(ITIMER_PROF, &(struct itimerval){{0, 1000}, {0, 1000}}, NULL) == 0);
    kernel_without_table(&was_in_kernel);
    __asm__ volatile("" : : "r"(room) : "memory");
}

TEST(an_assembly_kernel_without_a_table_is_read_to_its_return) {
    static struct unwound_stack expected;
    prepare();
    handle(SIGPROF, take_in_kernel, 0);
    call_kernel(&expected);
    CHECK_EQUAL(latest.end, UNWIND_WHOLE);
    CHECK_EQUAL(latest.count, expected.count);
    for (uint32_t i = 2; i < latest.count; i++)
        CHECK_EQUAL(latest.frames[i].address, expected.frames[i].address);
}

#endif

static NEVER_INLINE void recurse(uint32_t depth);

static NEVER_INLINE void detour(uint32_t depth) {
    recurse(depth);
    KEEP_FRAME();
}

static void (*volatile const ways[])(uint32_t) = {recurse, detour};

static NEVER_INLINE void recurse(uint32_t depth) {
    if (depth == 0)
        take_here();
    else
        ways[depth == 1000](depth - 1);
    KEEP_FRAME();
}

TEST(a_deep_recursion_keeps_both_ends_and_every_call) {
    prepare();
    recurse(1);
    const uint32_t shallow = latest.count;
    recurse(3000);
    CHECK_EQUAL(latest.end, UNWIND_WHOLE);
    CHECK_EQUAL(latest.count, shallow + 2); /* the detour, and the call that leads to it */
    recurse(MAX_FOLLOWED_FRAMES);
    CHECK_EQUAL(latest.end, UNWIND_TOO_LONG);
}

/* Each calls its argument. The wrong table takes a word that points into code for the return address. */
void without_table(void (*callee)(void));
void with_wrong_table(void (*callee)(void));

#if defined(__x86_64__)
#define CALLS_ARGUMENT "push %rdi\n call *%rdi\n pop %rdi\n ret\n"
#define WRONG_RULE ""
#else
#define CALLS_ARGUMENT "stp x0, x30, [sp, -16]!\n blr x0\n ldp x0, x30, [sp], 16\n ret\n"
#define WRONG_RULE ".cfi_def_cfa_offset 16\n .cfi_offset 30, -16\n"
#endif

__asm__(".pushsection .text\n .balign 16\n .globl without_table, with_wrong_table\n"
        "without_table:\n" CALLS_ARGUMENT "with_wrong_table:\n .cfi_startproc\n" WRONG_RULE CALLS_ARGUMENT
        ".cfi_endproc\n .popsection");

static void (*volatile const bad_routines[])(void (*)(void)) = {without_table, with_wrong_table};

/* The padding before an aligned routine is no call. */
static __attribute__((aligned(256))) NEVER_INLINE void aligned_callee(void) {
    take_here();
    KEEP_FRAME();
}

TEST(a_stack_stops_at_a_missing_or_wrong_table) {
    prepare();
    for (size_t i = 0; i < COUNT_OF(bad_routines); i++) {
        bad_routines[i](aligned_callee);
        CHECK_EQUAL(latest.end, UNWIND_STOPPED);
        CHECK_EQUAL(latest.count, 3);
        CHECK(latest.frames[2].address - modules_locate((uintptr_t)bad_routines[i]).address < 16);
    }
}

static void set_registers(ucontext_t *context, uint64_t pc, uint64_t others) {
#if defined(__x86_64__)
    for (size_t i = 0; i < NGREG; i++)
        context->uc_mcontext.gregs[i] = (greg_t)(i == REG_RIP ? pc : others);
#else
    for (size_t i = 0; i < COUNT_OF(context->uc_mcontext.regs); i++)
        context->uc_mcontext.regs[i] = others;
    context->uc_mcontext.sp = others;
    context->uc_mcontext.pc = pc;
#endif
}

TEST(wild_registers_cause_no_fault) {
    prepare();
    const uintptr_t forbidden = (uintptr_t)mmap(NULL, 1 << 16, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    const uint64_t values[] = {0, 3, forbidden, forbidden + 4093, UINT64_C(1) << 63, UINT64_MAX - 7};
    ucontext_t context = {0};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        for (uint32_t offset = 0; offset < 64; offset += 4) {
            set_registers(&context, (uintptr_t)compare + offset, values[i]);
            take(&context);
            CHECK(latest.end == UNWIND_STOPPED && latest.count == 1);
        }
        set_registers(&context, values[i], values[i]);
        take(&context);
        CHECK(latest.end == UNWIND_STOPPED && latest.count == 0);
    }
}

#else

TEST(other_processors_give_no_stack) {
    CHECK_EQUAL(unwind(modules_unwinder(), &(ucontext_t){0})->end, UNWIND_UNSUPPORTED);
}

#endif
