#include "base/lines/callees.h"

#include "base/elf/cursor.h"

#include <elf.h>

/* AArch64's are missing from glibc 2.17. */
enum { ARM_GLOB_DAT = 1025, ARM_JUMP_SLOT = 1026, ARM_IRELATIVE = 1032 };

static const char *routine_starting_at(const struct elf_symbols *file, uint64_t address) {
    const struct elf_symbol *symbol = elf_symbols_find(file, address);
    return symbol && symbol->address == address ? symbol->name : NULL;
}

static void read_relocations(struct callees *callees, const char *section) {
    const struct text symbols = elf_section(callees->file, ".dynsym"),
                      names = elf_section(callees->file, ".dynstr");
    const bool has_names = names.length > 0 && names.start[names.length - 1] == '\0';
    for (struct section_cursor table = cursor_at(elf_section(callees->file, section), 0); table.left > 0;) {
        const uint64_t slot = take_number(&table, 8), info = take_number(&table, 8),
                       addend = take_number(&table, 8);
        const uint64_t type = ELF64_R_TYPE(info);
        const char *name = NULL;
        if (type == R_X86_64_IRELATIVE || type == ARM_IRELATIVE) {
            name = routine_starting_at(callees->file, addend);
        } else if (type == R_X86_64_JUMP_SLOT || type == R_X86_64_GLOB_DAT || type == ARM_JUMP_SLOT ||
                   type == ARM_GLOB_DAT) {
            struct section_cursor symbol = cursor_at(symbols, ELF64_R_SYM(info) * sizeof(Elf64_Sym));
            const uint64_t offset = take_number(&symbol, sizeof(Elf64_Word));
            name = has_names && offset < names.length ? names.start + offset : NULL;
        }
        if (name)
            map_put(&callees->by_slot, slot, (uintptr_t)name);
    }
}

static const char *name_in_slot(struct callees *callees, uint64_t slot) {
    if (!callees->has_slots) {
        read_relocations(callees, ".rela.plt");
        read_relocations(callees, ".rela.dyn");
        callees->has_slots = true;
    }
    return map_get_pointer(&callees->by_slot, slot);
}

/* 0 outside the section. */
static uint64_t number_at(const struct elf_code *code, uint64_t address, size_t size) {
    struct section_cursor bytes = cursor_at(code->bytes, address - code->address);
    return take_number(&bytes, size);
}

/* The opcodes are as they read in little-endian order. */
enum {
    X86_CALL = 0xe8,
    X86_JUMP = 0xe9,
    X86_JUMP_IF = 0x800f, /* with the condition in the second byte's low half */
    X86_CALL_SLOT = 0x15ff,
    X86_JUMP_SLOT = 0x25ff,
    X86_BND = 0xf2,
    X86_MOVE_R11 = 0xbb41
};
#define X86_ENDBR64 0xfa1e0ff3U

/* What the instruction that ends before `end` points at with its last four bytes. */
static uint64_t x86_target(const struct elf_code *code, uint64_t end) {
    return end + sign_extended(number_at(code, end - 4, 4), 32);
}

static const char *x86_stub_starting_at(struct callees *callees, const struct elf_code *code, uint64_t at) {
    at += number_at(code, at, 4) == X86_ENDBR64 ? 4 : 0;
    at += number_at(code, at, 2) == X86_MOVE_R11 ? 6 : 0; /* as mold's have */
    at += number_at(code, at, 1) == X86_BND ? 1 : 0;
    return number_at(code, at, 2) == X86_JUMP_SLOT ? name_in_slot(callees, x86_target(code, at + 6)) : NULL;
}

/* A stub takes 8 or 16 bytes. */
static const char *x86_stub_around(struct callees *callees, const struct elf_code *code, uint64_t address) {
    const uint64_t offset = address - code->address;
    const char *name = x86_stub_starting_at(callees, code, address - offset % 8);
    return name ? name : x86_stub_starting_at(callees, code, address - offset % 16);
}

#define ARM_BTI_C 0xd503245fU
#define ARM_BR_X17 0xd61f0220U

/* A stub loads its slot with "adrp x16, PAGE; ldr x17, [x16, OFFSET]". */
static const char *arm_stub_starting_at(struct callees *callees, const struct elf_code *code, uint64_t at) {
    at += number_at(code, at, 4) == ARM_BTI_C ? 4 : 0;
    const uint64_t adrp = number_at(code, at, 4), load = number_at(code, at + 4, 4);
    if ((adrp & 0x9f00001f) != 0x90000010 || (load & 0xffc003ff) != 0xf9400211)
        return NULL;
    const uint64_t pages = sign_extended((adrp >> 5 & 0x7ffff) << 2 | (adrp >> 29 & 3), 21);
    return name_in_slot(callees, ((at >> 12) + pages) * 4096 + (load >> 10 & 0xfff) * 8);
}

/* A stub takes up to six instructions, and ends in "br x17". */
static const char *arm_stub_around(struct callees *callees, const struct elf_code *code, uint64_t address) {
    uint64_t at = address - address % 4;
    const char *name = arm_stub_starting_at(callees, code, at);
    for (int32_t step = 0; !name && step < 5 && number_at(code, at - 4, 4) != ARM_BR_X17; step++) {
        at -= 4;
        name = arm_stub_starting_at(callees, code, at);
    }
    return name;
}

static const char *name_of_target(struct callees *callees, uint64_t target) {
    if (elf_symbols_find(callees->file, target))
        return routine_starting_at(callees->file, target);
    const struct elf_code code = elf_code_at(callees->file, target);
    return code.machine == EM_X86_64 ? x86_stub_starting_at(callees, &code, target)
                                     : arm_stub_starting_at(callees, &code, target);
}

/* 0 unless the address is in a call that holds its target. */
static uint64_t direct_target(const struct elf_code *code, uint64_t address) {
    if (code->machine == EM_AARCH64) {
        const uint64_t at = address - address % 4, instruction = number_at(code, at, 4);
        const bool is_bl = instruction >> 26 == 0x25;
        return is_bl ? at + sign_extended(instruction, 26) * 4 : 0;
    }
    const uint64_t end = address + 1;
    return code->machine == EM_X86_64 && number_at(code, end - 5, 1) == X86_CALL ? x86_target(code, end) : 0;
}

static const char *name_in_call(struct callees *callees, const struct elf_code *code, uint64_t address) {
    const uint64_t target = direct_target(code, address), end = address + 1;
    if (target != 0)
        return name_of_target(callees, target);
    return code->machine == EM_X86_64 && number_at(code, end - 6, 2) == X86_CALL_SLOT
               ? name_in_slot(callees, x86_target(code, end))
               : NULL;
}

const struct elf_symbol *own_callee_at(const struct elf_symbols *file, uint64_t address) {
    const struct elf_code code = elf_code_at(file, address);
    const uint64_t target = direct_target(&code, address);
    const struct elf_symbol *symbol = target != 0 ? elf_symbols_find(file, target) : NULL;
    return symbol && symbol->address == target ? symbol : NULL;
}

static bool holds_stubs(const struct elf_symbols *file, const struct elf_code *code) {
    static const char *const sections[] = {".plt", ".plt.sec", ".plt.got", ".iplt"};
    for (size_t i = 0; i < COUNT_OF(sections); i++)
        if (elf_section(file, sections[i]).start == code->bytes.start)
            return true;
    return false;
}

struct text callee_at(struct callees *callees, uint64_t address) {
    const struct elf_code code = elf_code_at(callees->file, address);
    if (code.machine != EM_X86_64 && code.machine != EM_AARCH64)
        return text_of("");
    const bool is_stub = !elf_symbols_find(callees->file, address) && holds_stubs(callees->file, &code);
    struct text name = text_of(!is_stub                    ? name_in_call(callees, &code, address)
                               : code.machine == EM_X86_64 ? x86_stub_around(callees, &code, address)
                                                           : arm_stub_around(callees, &code, address));
    return text_split(&name, "@");
}

static const char *name_in_jump(struct callees *callees, const struct elf_code *code, uint64_t address) {
    const uint64_t end = address + 1;
    if (code->machine == EM_AARCH64) {
        const uint64_t instruction = number_at(code, end - 4, 4);
        const bool is_b = instruction >> 26 == 0x05;
        return is_b ? name_of_target(callees, end - 4 + sign_extended(instruction, 26) * 4) : NULL;
    }
    if (number_at(code, end - 5, 1) == X86_JUMP || (number_at(code, end - 6, 2) & 0xf0ff) == X86_JUMP_IF)
        return name_of_target(callees, x86_target(code, end));
    return number_at(code, end - 6, 2) == X86_JUMP_SLOT ? name_in_slot(callees, x86_target(code, end)) : NULL;
}

void callees_each_in(struct callees *callees, const struct elf_symbol *routine, callee_visitor *visit,
                     void *context) {
    const struct elf_code code = elf_code_at(callees->file, routine->address);
    if (code.machine != EM_X86_64 && code.machine != EM_AARCH64)
        return;
    const uint64_t step = code.machine == EM_AARCH64 ? 4 : 1;
    const uint64_t size = MIN(routine->size, code.address + code.bytes.length - routine->address);
    for (uint64_t offset = step - 1; offset < size; offset += step) {
        const uint64_t address = routine->address + offset;
        const char *called = name_in_call(callees, &code, address);
        struct text name = text_of(called ? called : name_in_jump(callees, &code, address));
        if (name.length > 0)
            visit(address, text_split(&name, "@"), context);
    }
}

void callees_free(struct callees *callees) {
    map_free(&callees->by_slot);
}
