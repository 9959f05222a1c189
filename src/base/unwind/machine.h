/* What unwinding needs to know of the processor. Registers have their DWARF numbers. */
#pragma once

#include "base/compiler.h"

#include <stdbool.h>
#include <stdint.h>
#include <ucontext.h>

/* PRESERVED has a bit for each register that a routine must restore, and for the return address. */
#if defined(__aarch64__)
enum {
    REGISTER_COUNT = 32,
    FRAME_POINTER = 29,
    STACK_POINTER = 31,
    RETURN_ADDRESS = 30,
    PRESERVED = 0xfff << 19,
    PRESERVED_COUNT = 12
};
#else
enum {
    REGISTER_COUNT = 17,
    FRAME_POINTER = 6,
    STACK_POINTER = 7,
    RETURN_ADDRESS = 16,
    PRESERVED = 0x1f048,
    PRESERVED_COUNT = 7
};
#endif

#if (defined(__x86_64__) || defined(__aarch64__)) && defined(__LP64__)
enum { MACHINE_CAN_UNWIND = true };
#else
enum { MACHINE_CAN_UNWIND = false };
#endif

struct registers {
    uint64_t pc;
    uint32_t known; /* a bit for each value */
    uint64_t values[REGISTER_COUNT];
};

/* The registers that find the caller of nearly any frame that has made a call. */
struct frame_registers {
    uint64_t pc;
    uint64_t stack_pointer;
    uint64_t frame_pointer;
};

/* Of the routine that this is inlined in, as if it were interrupted here. All 0 on other processors. */
ALWAYS_INLINE struct frame_registers machine_here(void) {
    struct frame_registers here = {0};
#if defined(__x86_64__) && defined(__LP64__)
    __asm__ volatile("mov %%rbp, %2; mov %%rsp, %1; lea 0(%%rip), %0"
                     : "=a"(here.pc), "=c"(here.stack_pointer), "=d"(here.frame_pointer));
#elif defined(__aarch64__) && defined(__LP64__)
    __asm__ volatile("mov %2, x29; mov %1, sp; adr %0, ."
                     : "=r"(here.pc), "=r"(here.stack_pointer), "=r"(here.frame_pointer));
#endif
    return here;
}

/* 0 on a processor that is not known here. */
uint64_t machine_pc(const ucontext_t *context);
/* On other processors only `pc` is set. */
void machine_registers(const ucontext_t *context, struct registers *registers);
/* Those that a signal interrupted, given the stack pointer with which its handler returns. */
bool machine_registers_before_signal(uint64_t stack_pointer, struct registers *registers);
/* True if the register's value follows from the address of the code alone. */
bool machine_constant(uint64_t number, uint64_t address, uint64_t *value);
/* Takes the signature of pointer authentication off a return address. */
uint64_t machine_plain_address(uint64_t address);

/* These two read code, and never fault. */
bool machine_follows_call(uint64_t return_address);
/* True in the two instructions to which a signal handler returns. */
bool machine_is_signal_return(uint64_t pc);
