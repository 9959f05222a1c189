/* The symbols, the debug information and the calls of a program. An input is cut at each "\xff\xfe\xff" into
 * the sections below, and is then laid over that small ELF file's headers too. It is also tried as zlib's
 * format. */
#include "base/elf/notes.h"
#include "base/files.h"
#include "base/lines/callees.h"
#include "base/lines/debug_info.h"
#include "profile/source/debug_file.h"
#include "profile/source/inflate.h"

#include <elf.h>
#include <stdio.h>
#include <unistd.h>

#define MARK "\xff\xfe\xff"

static const char *const section_names[] = {".debug_abbrev",
                                            ".debug_info",
                                            ".debug_line",
                                            ".debug_str",
                                            ".debug_line_str",
                                            ".debug_rnglists",
                                            ".debug_ranges",
                                            ".debug_addr",
                                            ".debug_str_offsets",
                                            ".text",
                                            ".plt",
                                            ".rela.plt",
                                            ".dynsym",
                                            ".dynstr",
                                            ".symtab"};

enum { SECTIONS = COUNT_OF(section_names), NAME_SIZE = 24, TEXT = 9, PLT, DYNSTR = 13, SYMTAB };
enum { CODE_START = 0x1000, CODE_SIZE = 0x200 };

struct headers {
    Elf64_Ehdr file;
    Elf64_Shdr sections[SECTIONS + 1];
    char names[SECTIONS][NAME_SIZE];
};

static void read_names(const char *path) {
    struct elf_names names = {0};
    elf_symbols_load(&names.symbols, path);
    elf_name_in_source(&names, "inner", "a.f90");
    for (size_t i = 0; i < names.symbols.by_address.count; i++) {
        const struct elf_symbol *symbol =
            elf_symbols_find(&names.symbols, names.symbols.by_address.items[i].address);
        if (symbol && !elf_name_is_glue(&names, symbol))
            elf_name_of(&names, symbol);
    }
    elf_names_free(&names);
}

static void read_places(const char *path) {
    struct elf_names names = {0};
    elf_symbols_load(&names.symbols, path);
    struct location_pool pool = {0};
    struct locations locations = {.pool = &pool};
    struct callees callees = {&names.symbols};
    for (uint64_t address = CODE_START; address < CODE_START + 2 * CODE_SIZE; address += 5) {
        VEC_PUSH(locations.all, {.address = address});
        callee_at(&callees, address);
    }
    struct debug_file debug;
    debug_file_open(&debug, &names.symbols, path, "");
    if (debug.kind == DEBUG_READABLE)
        debug_info_locate(&debug.dwarf, &names, &locations);
    debug_file_free(&debug);
    callees_free(&callees);
    VEC_FREE(locations.all);
    location_pool_free(&pool);
    elf_names_free(&names);
}

static void read_all(int descriptor) {
    char path[64];
    snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    struct elf_identity identity;
    elf_identify(descriptor, 0, &identity);
    read_names(path);
    read_places(path);
}

static bool write_file(int descriptor, struct text input) {
    struct headers headers = {.file = {.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64},
                                       .e_machine = input.length % 2 ? EM_X86_64 : EM_AARCH64,
                                       .e_shoff = sizeof headers.file,
                                       .e_shnum = SECTIONS + 1,
                                       .e_shstrndx = SECTIONS}};
    headers.sections[SECTIONS] = (Elf64_Shdr){.sh_name = sizeof headers.names,
                                              .sh_offset = offsetof(struct headers, names),
                                              .sh_size = sizeof headers.names};
    uint64_t offset = sizeof headers;
    for (uint32_t i = 0; i < SECTIONS; i++) {
        const char *mark = text_find(input, MARK);
        const struct text part = mark ? text_between(input.start, mark) : input;
        input = text_from(input, part.start + part.length + (mark ? strlen(MARK) : 0));
        snprintf(headers.names[i], NAME_SIZE, "%s", section_names[i]);
        headers.sections[i] =
            (Elf64_Shdr){.sh_name = i * NAME_SIZE, .sh_offset = offset, .sh_size = part.length};
        if (pwrite(descriptor, part.start, part.length, (off_t)offset) < 0)
            return false;
        offset += (part.length + 7) / 8 * 8;
    }
    headers.sections[TEXT].sh_flags = headers.sections[PLT].sh_flags = SHF_EXECINSTR;
    headers.sections[PLT].sh_addr = CODE_START;
    headers.sections[TEXT].sh_addr = CODE_START + CODE_SIZE;
    headers.sections[SYMTAB].sh_type = SHT_SYMTAB;
    headers.sections[SYMTAB].sh_link = DYNSTR;
    return pwrite(descriptor, &headers, sizeof headers, 0) > 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const int descriptor = memfd_create("elf", 0);
    const struct text input = size > 0 ? (struct text){(const char *)data, size} : text_of("");
    char unpacked[4096];
    inflate_into(unpacked, sizeof unpacked, input);
    if (write_file(descriptor, input))
        read_all(descriptor);
    if (pwrite(descriptor, data, size, EI_NIDENT) >= 0)
        read_all(descriptor);
    close(descriptor);
    return 0;
}
