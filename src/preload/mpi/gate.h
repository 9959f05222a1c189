/* An exported name is a gate: a jump to its spelling's `entry`. A program may have a function of its own with
 * such a name, with any arguments and result, and only a jump passes all of those on untouched. */
#pragma once

#include "preload/mpi/call.h"

/* No optimiser sees those uses. */
#define USED_BY_ASSEMBLY INTERNAL __attribute__((used))

#if defined(__LP64__) && (defined(__x86_64__) || defined(__aarch64__))

#define HAS_GATES 1

/* Only a gate may enter these. The first keeps the argument registers, asks `resolve` where to go, and jumps
 * there. The second lays the arguments out as words for `intercept`, or jumps to the spelling's `inner`. */
INTERNAL void resolve_and_jump(void);
INTERNAL void enter_intercept(void);
#define FIRST_ENTRY resolve_and_jump
#define TIMED_ENTRY enter_intercept

/* A gate leaves its spelling in a register that carries no argument. LANDING_PAD marks the target of an
 * indirect branch, in a form that old assemblers take. */
#if defined(__x86_64__)
#define LANDING_PAD ".byte 0xf3, 0x0f, 0x1e, 0xfa\n"
#define JUMP_TO_ENTRY(spelling) "lea " spelling "(%rip), %r11\njmp *(%r11)\n"
#else
#define LANDING_PAD "hint 34\n"
#define JUMP_TO_ENTRY(spelling) \
    "adrp x16, " spelling "\nadd x16, x16, :lo12:" spelling "\nldr x17, [x16]\nbr x17\n"
#endif

/* clang-format off */
#define ASSEMBLY_FUNCTION(name, body)                                                   \
    __asm__(".pushsection .text\n.p2align 4\n.globl " name "\n.type " name ", %function\n" \
            name ":\n.cfi_startproc\n" LANDING_PAD body ".cfi_endproc\n"                \
            ".size " name ", . - " name "\n.popsection\n");
/* clang-format on */

#define GATE(symbol, spelling) ASSEMBLY_FUNCTION(#symbol, JUMP_TO_ENTRY(#spelling))

#else

/* On other processors a name is a function, which passes on integers and pointers only. */
#define FIRST_ENTRY NULL
#define TIMED_ENTRY NULL

#define PARAMETERS                                                                                          \
    word a, word b, word c, word d, word e, word f, word g, word h, word i, word j, word k, word l, word m, \
        word n, word o, word p

#define GATE(symbol, spelling)                                                     \
    EXPORTED word symbol(PARAMETERS);                                              \
    word symbol(PARAMETERS) {                                                      \
        word words[MOST_WORDS] = {a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p}; \
        return intercept(&spelling, words, __builtin_return_address(0));           \
    }

#endif
