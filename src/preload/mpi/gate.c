#include "preload/mpi/gate.h"

#if defined(HAS_GATES)

/* clang-format off */
#if defined(__x86_64__)
/* rax counts the vector arguments of a variadic function. */
#define EACH_ARGUMENT(INTEGER, VECTOR)                                                                  \
    VECTOR("xmm0", "0") VECTOR("xmm1", "16") VECTOR("xmm2", "32") VECTOR("xmm3", "48")                  \
    VECTOR("xmm4", "64") VECTOR("xmm5", "80") VECTOR("xmm6", "96") VECTOR("xmm7", "112")                \
    INTEGER("rdi", "128") INTEGER("rsi", "136") INTEGER("rdx", "144") INTEGER("rcx", "152")             \
    INTEGER("r8", "160") INTEGER("r9", "168") INTEGER("rax", "176") INTEGER("r11", "184")
#define SAVE_INTEGER(name, at) "mov %" name ", " at "(%rsp)\n"
#define SAVE_VECTOR(name, at) "movups %" name ", " at "(%rsp)\n"
#define RESTORE_INTEGER(name, at) "mov " at "(%rsp), %" name "\n"
#define RESTORE_VECTOR(name, at) "movups " at "(%rsp), %" name "\n"

ASSEMBLY_FUNCTION("resolve_and_jump",
    ".hidden resolve_and_jump\n"
    "sub $200, %rsp\n"
    ".cfi_adjust_cfa_offset 200\n"
    EACH_ARGUMENT(SAVE_INTEGER, SAVE_VECTOR)
    "mov %r11, %rdi\n"
    "mov 200(%rsp), %rsi\n"
    "call resolve\n"
    "mov %rax, %r10\n"
    EACH_ARGUMENT(RESTORE_INTEGER, RESTORE_VECTOR)
    "add $200, %rsp\n"
    ".cfi_adjust_cfa_offset -200\n"
    "jmp *%r10\n")

#define PUSH(operand) "pushq " operand "\n.cfi_adjust_cfa_offset 8\n"

/* The caller's stack has the last ten words. One more is pushed first, to keep the stack aligned. */
ASSEMBLY_FUNCTION("enter_intercept",
    ".hidden enter_intercept\n"
    "mov is_in_mpi@gottpoff(%rip), %r10\n"
    "cmpb $0, %fs:(%r10)\n"
    "je 1f\n"
    "mov 8(%r11), %r10\n"
    "test %r10, %r10\n"
    "je 1f\n"
    "jmp *%r10\n"
    "1:\n"
    PUSH("%rax")
    ".rept 10\n" PUSH("88(%rsp)") ".endr\n"
    PUSH("%r9") PUSH("%r8") PUSH("%rcx") PUSH("%rdx") PUSH("%rsi") PUSH("%rdi")
    "mov %r11, %rdi\n"
    "mov %rsp, %rsi\n"
    "mov 136(%rsp), %rdx\n"
    "call intercept\n"
    "add $136, %rsp\n"
    ".cfi_adjust_cfa_offset -136\n"
    "ret\n")
#else
/* x8 points to a large result, and x30 is the return address. */
#define EACH_PAIR(instruction)                                                                          \
    instruction " x30, x8, [sp]\n"                                                                      \
    instruction " x0, x1, [sp, 16]\n" instruction " x2, x3, [sp, 32]\n"                                 \
    instruction " x4, x5, [sp, 48]\n" instruction " x6, x7, [sp, 64]\n"                                 \
    instruction " q0, q1, [sp, 80]\n" instruction " q2, q3, [sp, 112]\n"                                \
    instruction " q4, q5, [sp, 144]\n" instruction " q6, q7, [sp, 176]\n"

ASSEMBLY_FUNCTION("resolve_and_jump",
    ".hidden resolve_and_jump\n"
    "sub sp, sp, 224\n"
    ".cfi_adjust_cfa_offset 224\n"
    EACH_PAIR("stp")
    ".cfi_offset x30, -224\n"
    "str x16, [sp, 208]\n"
    "mov x0, x16\n"
    "mov x1, x30\n"
    "bl resolve\n"
    "mov x17, x0\n"
    "ldr x16, [sp, 208]\n"
    EACH_PAIR("ldp")
    ".cfi_restore x30\n"
    "add sp, sp, 224\n"
    ".cfi_adjust_cfa_offset -224\n"
    "br x17\n")

/* The caller's stack has the last eight words. */
ASSEMBLY_FUNCTION("enter_intercept",
    ".hidden enter_intercept\n"
    "mrs x9, tpidr_el0\n"
    "adrp x10, :gottprel:is_in_mpi\n"
    "ldr x10, [x10, :gottprel_lo12:is_in_mpi]\n"
    "ldrb w9, [x9, x10]\n"
    "cbz w9, 1f\n"
    "ldr x17, [x16, 8]\n"
    "cbz x17, 1f\n"
    "br x17\n"
    "1:\n"
    "stp x29, x30, [sp, -144]!\n"
    ".cfi_adjust_cfa_offset 144\n.cfi_offset x29, -144\n.cfi_offset x30, -136\n"
    "mov x29, sp\n"
    "stp x0, x1, [sp, 16]\nstp x2, x3, [sp, 32]\nstp x4, x5, [sp, 48]\nstp x6, x7, [sp, 64]\n"
    "ldp q0, q1, [sp, 144]\nstp q0, q1, [sp, 80]\n"
    "ldp q0, q1, [sp, 176]\nstp q0, q1, [sp, 112]\n"
    "mov x0, x16\n"
    "add x1, sp, 16\n"
    "mov x2, x30\n"
    "bl intercept\n"
    "ldp x29, x30, [sp], 144\n"
    ".cfi_adjust_cfa_offset -144\n.cfi_restore x29\n.cfi_restore x30\n"
    "ret\n")
#endif
/* clang-format on */

_Static_assert(offsetof(struct spelling, entry) == 0 && offsetof(struct spelling, inner) == 8 &&
                   MOST_WORDS == 16,
               "the assembly has these numbers");

#endif
