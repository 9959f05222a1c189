/* The routines and variables in an ELF file's symbol table. Uses neither malloc nor stdio. */
#pragma once

#include "base/text.h"
#include "base/vec.h"

#include <stdint.h>

struct elf_symbol {
    uint64_t address; /* link-time */
    uint64_t size;
    const char *name; /* as the linker spells it; valid until elf_symbols_free */
};

struct elf_symbols {
    VEC(struct elf_symbol) by_address;
    bool is_stripped; /* only the exported routines are known */
    void *file;
    size_t file_size;
};

struct elf_code {
    uint64_t address;
    struct text bytes;
    uint32_t machine; /* EM_X86_64 and so on */
};

/* Leaves the table empty if the file is unreadable or no 64-bit ELF. */
void elf_symbols_load(struct elf_symbols *symbols, const char *path);
/* The routine that holds the address, or NULL. */
const struct elf_symbol *elf_symbols_find(const struct elf_symbols *symbols, uint64_t address);
/* Shows each variable that is not a thread's own, in no order. */
typedef void elf_symbol_visitor(const struct elf_symbol *symbol, void *context);
void elf_each_variable(const struct elf_symbols *symbols, elf_symbol_visitor *visit, void *context);
/* The bytes of a section; empty if it is missing or compressed. */
struct text elf_section(const struct elf_symbols *symbols, const char *name);
/* The same, with the header of its compression, for one that is compressed; else empty. */
struct text elf_compressed_section(const struct elf_symbols *symbols, const char *name);
bool elf_has_section(const struct elf_symbols *symbols, const char *name);
/* The section of code that holds the address; empty if none does. */
struct elf_code elf_code_at(const struct elf_symbols *symbols, uint64_t address);
void elf_symbols_free(struct elf_symbols *symbols);
