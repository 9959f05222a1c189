#include "base/unwind/machine.h"

#include "base/unwind/memory.h"

#include <signal.h>
#include <sys/prctl.h>

uint64_t machine_pc(const ucontext_t *context) {
#if defined(__x86_64__)
    return (uint64_t)context->uc_mcontext.gregs[REG_RIP];
#elif defined(__aarch64__)
    return context->uc_mcontext.pc;
#elif defined(__powerpc64__)
    return context->uc_mcontext.regs->nip;
#elif defined(__riscv)
    return context->uc_mcontext.__gregs[REG_PC];
#else
    return 0;
#endif
}

#if defined(__x86_64__)

static const uint8_t signal_return[] = {0x48, 0xc7, 0xc0, 15,  0,
                                        0,    0,    0x0f, 0x05}; /* mov $15, %rax; syscall */
enum { FIRST_INSTRUCTION_SIZE = 7 };

static void take_registers(const greg_t *saved, struct registers *registers) {
    static const uint8_t order[] = {REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI, REG_RBP, REG_RSP,
                                    REG_R8,  REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15};
    for (size_t i = 0; i < COUNT_OF(order); i++)
        registers->values[i] = (uint64_t)saved[order[i]];
    registers->known = (1U << COUNT_OF(order)) - 1;
    registers->pc = (uint64_t)saved[REG_RIP];
}

void machine_registers(const ucontext_t *context, struct registers *registers) {
    take_registers(context->uc_mcontext.gregs, registers);
}

bool machine_registers_before_signal(uint64_t stack_pointer, struct registers *registers) {
    gregset_t saved;
    if (!memory_copy(stack_pointer + offsetof(ucontext_t, uc_mcontext.gregs), saved, sizeof saved))
        return false;
    take_registers(saved, registers);
    return true;
}

/* The rule of a PLT stub depends on the place within the stub. */
bool machine_constant(uint64_t number, uint64_t address, uint64_t *value) {
    *value = address;
    return number == RETURN_ADDRESS;
}

/* Of "call *operand", without prefixes; 0 for any other instruction. */
static size_t indirect_call_size(const uint8_t *code) {
    const uint8_t mode = code[1] >> 6, operation = code[1] >> 3 & 7, operand = code[1] & 7;
    if (code[0] != 0xff || operation != 2)
        return 0;
    const bool has_index = mode != 3 && operand == 4;
    const bool has_no_base = mode == 0 && (has_index ? code[2] & 7 : operand) == 5;
    return 2U + has_index + (mode == 2 || has_no_base ? 4U : mode == 1);
}

bool machine_follows_call(uint64_t return_address) {
    enum { LONGEST = 7, DIRECT_SIZE = 5, DIRECT = 0xe8 };
    uint8_t code[LONGEST + 1] = {0};
    if (!memory_copy(return_address - LONGEST, code, LONGEST))
        return false;
    for (size_t size = 2; size <= LONGEST; size++)
        if (indirect_call_size(code + LONGEST - size) == size)
            return true;
    return code[LONGEST - DIRECT_SIZE] == DIRECT;
}

#elif defined(__aarch64__)

static const uint32_t signal_return[] = {0xd2801168, 0xd4000001}; /* mov x8, #139; svc #0 */
enum { FIRST_INSTRUCTION_SIZE = 4 };

void machine_registers(const ucontext_t *context, struct registers *registers) {
    memcpy(registers->values, context->uc_mcontext.regs, sizeof context->uc_mcontext.regs);
    registers->values[STACK_POINTER] = context->uc_mcontext.sp;
    registers->known = UINT32_MAX;
    registers->pc = context->uc_mcontext.pc;
}

/* The kernel saves the stack pointer right after x30, which is DWARF's order too. */
bool machine_registers_before_signal(uint64_t stack_pointer, struct registers *registers) {
    const uint64_t context = stack_pointer + sizeof(siginfo_t);
    registers->known = UINT32_MAX;
    return memory_copy(context + offsetof(ucontext_t, uc_mcontext.regs), registers->values,
                       sizeof registers->values) &&
           memory_copy(context + offsetof(ucontext_t, uc_mcontext.pc), &registers->pc, sizeof registers->pc);
}

/* The size of a frame that holds SVE vectors depends on their length, which DWARF counts in 8 bytes. */
bool machine_constant(uint64_t number, uint64_t address, uint64_t *value) {
    enum { VECTOR_GRANULES = 46, GET_VECTOR_LENGTH = 51, LENGTH_MASK = 0xffff };
    const int length = number == VECTOR_GRANULES ? prctl(GET_VECTOR_LENGTH, 0, 0, 0, 0) : -1;
    *value = (uint64_t)(length & LENGTH_MASK) / 8;
    return length > 0;
}

/* BL, BLR, or one of BLR's forms that authenticate. */
bool machine_follows_call(uint64_t return_address) {
    uint32_t code;
    return return_address % sizeof code == 0 &&
           memory_copy(return_address - sizeof code, &code, sizeof code) &&
           ((code & 0xfc000000) == 0x94000000 || (code & 0xfefff000) == 0xd63f0000);
}

#else

static const uint8_t signal_return[1];
enum { FIRST_INSTRUCTION_SIZE = 0 };

void machine_registers(const ucontext_t *context, struct registers *registers) {
    *registers = (struct registers){machine_pc(context)};
}

bool machine_registers_before_signal(uint64_t stack_pointer, struct registers *registers) {
    return false;
}

bool machine_constant(uint64_t number, uint64_t address, uint64_t *value) {
    return false;
}

bool machine_follows_call(uint64_t return_address) {
    return false;
}

#endif

uint64_t machine_plain_address(uint64_t address) {
#if defined(__aarch64__)
    register uint64_t link __asm__("x30") = address;
    __asm__("hint #7" : "+r"(link)); /* xpaclri, which older processors pass over */
    return link;
#else
    return address;
#endif
}

static bool signal_return_starts_at(uint64_t address) {
    uint8_t code[sizeof signal_return];
    return memory_copy(address, code, sizeof code) && memcmp(code, signal_return, sizeof code) == 0;
}

bool machine_is_signal_return(uint64_t pc) {
    return signal_return_starts_at(pc) || signal_return_starts_at(pc - FIRST_INSTRUCTION_SIZE);
}
