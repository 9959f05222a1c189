#include "base/elf/loaded.h"

#include <stdint.h>
#include <string.h>

struct exports {
    const ElfW(Sym) * symbols;
    const char *names;
    const uint32_t *gnu_hash;
    const uint32_t *hash;
    uint64_t flags;
    struct relocations {
        const ElfW(Rela) * items;
        size_t bytes;
    } of_calls, of_data;
};

/* The dynamic linker has relocated these addresses, unless the section is read-only. */
static const void *table_at(const struct dl_phdr_info *file, const ElfW(Dyn) * entry) {
    const uintptr_t address = entry->d_un.d_ptr;
    return (const void *)(address < file->dlpi_addr ? address + file->dlpi_addr : address);
}

static struct exports exports_of(const struct dl_phdr_info *file) {
    const ElfW(Dyn) *entry = NULL;
    for (size_t i = 0; i < file->dlpi_phnum; i++)
        if (file->dlpi_phdr[i].p_type == PT_DYNAMIC)
            entry = (const ElfW(Dyn) *)(file->dlpi_addr + file->dlpi_phdr[i].p_vaddr);
    struct exports exports = {0};
    for (; entry && entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == DT_SYMTAB)
            exports.symbols = table_at(file, entry);
        else if (entry->d_tag == DT_STRTAB)
            exports.names = table_at(file, entry);
        else if (entry->d_tag == DT_GNU_HASH)
            exports.gnu_hash = table_at(file, entry);
        else if (entry->d_tag == DT_HASH)
            exports.hash = table_at(file, entry);
        else if (entry->d_tag == DT_FLAGS_1)
            exports.flags = entry->d_un.d_val;
        else if (entry->d_tag == DT_JMPREL)
            exports.of_calls.items = table_at(file, entry);
        else if (entry->d_tag == DT_PLTRELSZ)
            exports.of_calls.bytes = entry->d_un.d_val;
        else if (entry->d_tag == DT_RELA)
            exports.of_data.items = table_at(file, entry);
        else if (entry->d_tag == DT_RELASZ)
            exports.of_data.bytes = entry->d_un.d_val;
    }
    return exports;
}

static bool defines(const struct exports *exports, uint32_t index, const char *name) {
    const ElfW(Sym) *symbol = &exports->symbols[index];
    return symbol->st_shndx != SHN_UNDEF && ELF64_ST_TYPE(symbol->st_info) == STT_FUNC &&
           strcmp(exports->names + symbol->st_name, name) == 0;
}

/* These two give the symbol's index, or 0. */
static uint32_t find_by_gnu_hash(const struct exports *exports, const char *name) {
    const uint32_t bucket_count = exports->gnu_hash[0], first_hashed = exports->gnu_hash[1];
    const ElfW(Addr) *filter = (const ElfW(Addr) *)(exports->gnu_hash + 4);
    const uint32_t *buckets = (const uint32_t *)(filter + exports->gnu_hash[2]);
    const uint32_t *chains = buckets + bucket_count;
    uint32_t hash = 5381;
    for (const char *letter = name; *letter; letter++)
        hash = hash * 33 + (uint8_t)*letter;
    for (uint32_t index = bucket_count > 0 ? buckets[hash % bucket_count] : 0; index != 0; index++) {
        if (defines(exports, index, name))
            return index;
        if (chains[index - first_hashed] & 1) /* the last of its bucket */
            break;
    }
    return 0;
}

/* Only old files lack the GNU table. Theirs tells how many symbols there are. */
static uint32_t find_among_all(const struct exports *exports, const char *name) {
    for (uint32_t index = 1; exports->hash && index < exports->hash[1]; index++)
        if (defines(exports, index, name))
            return index;
    return 0;
}

elf_function elf_loaded_function(const struct dl_phdr_info *file, const char *name) {
    const struct exports exports = exports_of(file);
    if (!exports.symbols || !exports.names)
        return NULL;
    const uint32_t index =
        exports.gnu_hash ? find_by_gnu_hash(&exports, name) : find_among_all(&exports, name);
    return index == 0 ? NULL : (elf_function)(file->dlpi_addr + exports.symbols[index].st_value);
}

bool elf_loaded_imports(const struct dl_phdr_info *file, elf_import_visitor *visit, void *context) {
    const struct exports exports = exports_of(file);
    const struct relocations tables[] = {exports.of_calls, exports.of_data};
    if (sizeof(void *) != sizeof(Elf64_Addr) || !exports.symbols || !exports.names)
        return false;
    for (size_t table = 0; table < sizeof tables / sizeof *tables; table++) {
        for (size_t i = 0; tables[table].items && i < tables[table].bytes / sizeof(ElfW(Rela)); i++) {
            const ElfW(Rela) *relocation = &tables[table].items[i];
            const ElfW(Sym) *symbol = &exports.symbols[ELF64_R_SYM((uint64_t)relocation->r_info)];
            if (symbol->st_name == 0 || symbol->st_shndx != SHN_UNDEF)
                continue;
            struct elf_import import = {.name = exports.names + symbol->st_name,
                                        .slot = (void *)(file->dlpi_addr + relocation->r_offset),
                                        .is_weak = ELF64_ST_BIND(symbol->st_info) == STB_WEAK};
            memcpy(&import.target, import.slot, sizeof import.target);
            if (visit(&import, context))
                return true;
        }
    }
    return false;
}

bool elf_loaded_is_permanent(const struct dl_phdr_info *file) {
    return exports_of(file).flags & DF_1_NODELETE;
}
