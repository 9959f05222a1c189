#include "base/unwind/image.h"

#include "base/elf/symbols.h"
#include "base/unwind/machine.h"

#include <elf.h>
#include <sys/auxv.h>

uint64_t image_linker_entry(void) {
    const uint64_t linker = getauxval(AT_BASE);
    Elf64_Ehdr header;
    return linker != 0 && memory_copy(linker, &header, sizeof header) ? linker + header.e_entry : 0;
}

static bool read_segment(const struct loaded_image *image, struct memory *memory, uint32_t index,
                         Elf64_Phdr *segment) {
    Elf64_Ehdr header;
    return memory_read(memory, image->header, &header, sizeof header) &&
           memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 && index < header.e_phnum &&
           memory_read(memory, image->header + header.e_phoff + index * sizeof *segment, segment,
                       sizeof *segment);
}

static struct address_range range_of(const struct loaded_image *image, const Elf64_Phdr *segment) {
    const uint64_t start = image->bias + segment->p_vaddr;
    return (struct address_range){start, start + segment->p_filesz};
}

/* Bounds the tables by the loaded segments, and gives the address of that offset in the file, or 0. */
static uint64_t settle_bounds(const struct loaded_image *image, struct memory *memory, uint64_t offset,
                              struct unwind_tables *tables) {
    uint64_t address = 0;
    Elf64_Phdr segment;
    *tables = (struct unwind_tables){.bounds = {image->header, image->header}};
    memory_begin(memory, tables->trusted);
    for (uint32_t i = 0; read_segment(image, memory, i, &segment); i++) {
        if (segment.p_type != PT_LOAD)
            continue;
        const struct address_range range = range_of(image, &segment);
        tables->bounds.end = MAX(tables->bounds.end, range.end);
        if (offset - segment.p_offset >= segment.p_filesz)
            continue;
        address = range.start + (offset - segment.p_offset);
        if (image->is_permanent && (segment.p_flags & PF_R))
            tables->trusted = range;
    }
    return address;
}

/* Section headers are not loaded, so this takes the file. */
static void index_section(const struct loaded_image *image, struct memory *memory,
                          struct unwind_tables *tables) {
    struct elf_symbols file;
    elf_symbols_load(&file, image->file);
    const struct text section = file.file ? elf_section(&file, ".eh_frame") : text_of("");
    if (section.length > 0) {
        const uint64_t start =
            settle_bounds(image, memory, (uintptr_t)section.start - (uintptr_t)file.file, tables);
        tables_make_index(tables, memory, (struct address_range){start, start + section.length});
    }
    elf_symbols_free(&file);
}

void image_find_tables(const struct loaded_image *image, struct memory *memory,
                       struct unwind_tables *tables) {
    *tables = (struct unwind_tables){0};
    memory_begin(memory, tables->trusted);
    Elf64_Phdr segment;
    if (!MACHINE_CAN_UNWIND || !read_segment(image, memory, 0, &segment))
        return;
    for (uint32_t i = 0; tables->count == 0 && read_segment(image, memory, i, &segment); i++)
        if (segment.p_type == PT_GNU_EH_FRAME)
            tables_use_header(tables, memory, settle_bounds(image, memory, segment.p_offset, tables));
    if (tables->count == 0)
        index_section(image, memory, tables);
}
