#include "base/elf/symbols.h"

#include <elf.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#ifndef SHF_COMPRESSED /* before glibc 2.22 */
#define SHF_COMPRESSED (1 << 11)
#endif

/* NULL unless the whole array lies in the file, properly aligned. */
static const void *array_at(const struct elf_symbols *symbols, uint64_t offset, uint64_t count,
                            size_t item_size) {
    if (offset > symbols->file_size || count > (symbols->file_size - offset) / item_size ||
        (item_size > 1 && offset % sizeof(uint64_t) != 0))
        return NULL;
    return (const char *)symbols->file + offset;
}

/* Of several names for one address, the last is the one found: let it be malloc, not __libc_malloc. */
static bool comes_after(const struct elf_symbol *a, const struct elf_symbol *b) {
    return a->address != b->address ? a->address > b->address : strlen(a->name) < strlen(b->name);
}

static void sift_down(struct elf_symbol *heap, size_t at, size_t count) {
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && comes_after(&heap[child + 1], &heap[child]);
        if (!comes_after(&heap[child], &heap[at]))
            return;
        const struct elf_symbol larger = heap[child];
        heap[child] = heap[at];
        heap[at] = larger;
    }
}

/* Heapsort, since glibc's qsort calls malloc. */
static void sort_by_address(struct elf_symbol *items, size_t count) {
    for (size_t at = count / 2; at-- > 0;)
        sift_down(items, at, count);
    while (count-- > 1) {
        const struct elf_symbol largest = items[0];
        items[0] = items[count];
        items[count] = largest;
        sift_down(items, 0, count);
    }
}

/* NULL unless the file is a 64-bit ELF whose section headers are all there. */
static const Elf64_Shdr *sections_of(const struct elf_symbols *symbols) {
    const Elf64_Ehdr *header = array_at(symbols, 0, 1, sizeof *header);
    if (!header || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 || header->e_ident[EI_CLASS] != ELFCLASS64)
        return NULL;
    return array_at(symbols, header->e_shoff, header->e_shnum, sizeof(Elf64_Shdr));
}

/* The whole table, or else that of the exported symbols, or NULL. */
static const Elf64_Shdr *table_of(const struct elf_symbols *symbols) {
    const Elf64_Ehdr *header = symbols->file;
    const Elf64_Shdr *sections = sections_of(symbols), *table = NULL;
    for (uint32_t i = 0; sections && i < header->e_shnum; i++)
        if (sections[i].sh_type == SHT_SYMTAB || (sections[i].sh_type == SHT_DYNSYM && !table))
            table = &sections[i];
    return table;
}

/* `types` has a bit for each STT_* that is wanted. */
static void each_symbol(const struct elf_symbols *symbols, uint32_t types, elf_symbol_visitor *visit,
                        void *context) {
    const Elf64_Ehdr *header = symbols->file;
    const Elf64_Shdr *table = table_of(symbols);
    if (!table || table->sh_link >= header->e_shnum)
        return;
    const Elf64_Shdr *strings = &sections_of(symbols)[table->sh_link];
    const uint64_t count = table->sh_size / sizeof(Elf64_Sym);
    const Elf64_Sym *entries = array_at(symbols, table->sh_offset, count, sizeof *entries);
    const char *names = array_at(symbols, strings->sh_offset, strings->sh_size, 1);
    if (!entries || !names || strings->sh_size == 0 || names[strings->sh_size - 1] != '\0')
        return;
    for (const Elf64_Sym *entry = entries; entry < entries + count; entry++)
        if ((types >> ELF64_ST_TYPE(entry->st_info) & 1) && entry->st_shndx != SHN_UNDEF &&
            entry->st_size > 0 && entry->st_name < strings->sh_size)
            visit(&(struct elf_symbol){entry->st_value, entry->st_size, names + entry->st_name}, context);
}

void elf_each_variable(const struct elf_symbols *symbols, elf_symbol_visitor *visit, void *context) {
    each_symbol(symbols, 1U << STT_OBJECT, visit, context);
}

static void add_routine(const struct elf_symbol *routine, void *context) {
    struct elf_symbols *symbols = context;
    VEC_PUSH(symbols->by_address, *routine);
}

static void read_routines(struct elf_symbols *symbols) {
    const Elf64_Shdr *table = table_of(symbols);
    symbols->is_stripped = !table || table->sh_type != SHT_SYMTAB;
    each_symbol(symbols, 1U << STT_FUNC | 1U << STT_GNU_IFUNC, add_routine, symbols);
    sort_by_address(symbols->by_address.items, symbols->by_address.count);
}

static struct text bytes_of(const struct elf_symbols *symbols, const Elf64_Shdr *section) {
    const char *bytes = array_at(symbols, section->sh_offset, section->sh_size, 1);
    const bool is_plain = bytes && section->sh_type != SHT_NOBITS && !(section->sh_flags & SHF_COMPRESSED);
    return is_plain ? (struct text){bytes, section->sh_size} : text_of("");
}

static const Elf64_Shdr *section_named(const struct elf_symbols *symbols, const char *name) {
    const Elf64_Ehdr *header = symbols->file;
    const Elf64_Shdr *sections = sections_of(symbols);
    if (!sections || header->e_shstrndx >= header->e_shnum)
        return NULL;
    const struct text names = bytes_of(symbols, &sections[header->e_shstrndx]);
    const size_t size = strlen(name) + 1;
    for (uint32_t i = 0; i < header->e_shnum; i++)
        if (sections[i].sh_name + size <= names.length &&
            memcmp(names.start + sections[i].sh_name, name, size) == 0)
            return &sections[i];
    return NULL;
}

struct text elf_section(const struct elf_symbols *symbols, const char *name) {
    const Elf64_Shdr *section = section_named(symbols, name);
    return section ? bytes_of(symbols, section) : text_of("");
}

struct text elf_compressed_section(const struct elf_symbols *symbols, const char *name) {
    const Elf64_Shdr *section = section_named(symbols, name);
    const bool is_compressed = section && (section->sh_flags & SHF_COMPRESSED);
    const char *bytes = is_compressed ? array_at(symbols, section->sh_offset, section->sh_size, 1) : NULL;
    return bytes ? (struct text){bytes, section->sh_size} : text_of("");
}

bool elf_has_section(const struct elf_symbols *symbols, const char *name) {
    return section_named(symbols, name) != NULL;
}

struct elf_code elf_code_at(const struct elf_symbols *symbols, uint64_t address) {
    const Elf64_Ehdr *header = symbols->file;
    const Elf64_Shdr *sections = sections_of(symbols);
    for (uint32_t i = 0; sections && i < header->e_shnum; i++)
        if ((sections[i].sh_flags & SHF_EXECINSTR) && address - sections[i].sh_addr < sections[i].sh_size)
            return (struct elf_code){sections[i].sh_addr, bytes_of(symbols, &sections[i]), header->e_machine};
    return (struct elf_code){0, text_of(""), EM_NONE};
}

void elf_symbols_load(struct elf_symbols *symbols, const char *path) {
    *symbols = (struct elf_symbols){0};
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return;
    struct stat status;
    /* Shared, which tells it from a loaded image of the same file in /proc/self/maps. */
    void *file = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode)
                     ? mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_SHARED, descriptor, 0)
                     : MAP_FAILED;
    close(descriptor);
    if (file == MAP_FAILED)
        return;
    symbols->file = file;
    symbols->file_size = (size_t)status.st_size;
    read_routines(symbols);
}

const struct elf_symbol *elf_symbols_find(const struct elf_symbols *symbols, uint64_t address) {
    size_t after = 0;
    for (size_t end = symbols->by_address.count; after < end;) {
        const size_t middle = after + (end - after) / 2;
        if (symbols->by_address.items[middle].address <= address)
            after = middle + 1;
        else
            end = middle;
    }
    const struct elf_symbol *symbol = after > 0 ? &symbols->by_address.items[after - 1] : NULL;
    return symbol && address - symbol->address < symbol->size ? symbol : NULL;
}

void elf_symbols_free(struct elf_symbols *symbols) {
    if (symbols->file)
        munmap(symbols->file, symbols->file_size);
    VEC_FREE(symbols->by_address);
    *symbols = (struct elf_symbols){0};
}
