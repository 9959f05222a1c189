#include "base/elf_notes.h"

#include "base/output.h"

#include <elf.h>
#include <string.h>
#include <unistd.h>

static bool read_at(int descriptor, uint64_t position, void *buffer, size_t size) {
    return pread(descriptor, buffer, size, (off_t)position) == (ssize_t)size;
}

static uint64_t aligned(uint64_t size, uint64_t alignment) {
    return (size + alignment - 1) / alignment * alignment;
}

static void find_build_id(int descriptor, uint64_t start, const Elf64_Phdr *segment,
                          struct elf_identity *identity) {
    const uint64_t alignment = segment->p_align == 8 ? 8 : 4;
    Elf64_Nhdr note;
    for (uint64_t at = 0; at < segment->p_filesz && read_at(descriptor, start + at, &note, sizeof note);) {
        const uint64_t content = aligned(at + sizeof note + note.n_namesz, alignment);
        uint8_t id[sizeof identity->build_id / 2];
        const size_t size = MIN(note.n_descsz, sizeof id);
        if (note.n_type == NT_GNU_BUILD_ID && note.n_namesz == sizeof ELF_NOTE_GNU &&
            read_at(descriptor, start + content, id, size)) {
            struct output text = output_to_string(identity->build_id, sizeof identity->build_id);
            for (size_t i = 0; i < size; i++)
                put_format(&text, "%02x", id[i]);
            output_string(&text);
            return;
        }
        at = aligned(content + note.n_descsz, alignment);
    }
}

bool elf_identify(int descriptor, uint64_t position, struct elf_identity *identity) {
    *identity = (struct elf_identity){0};
    Elf64_Ehdr header;
    if (!read_at(descriptor, position, &header, sizeof header) ||
        memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_ident[EI_CLASS] != ELFCLASS64)
        return false;
    bool is_loadable = false;
    for (uint32_t i = 0; i < header.e_phnum; i++) {
        Elf64_Phdr segment;
        if (!read_at(descriptor, position + header.e_phoff + i * sizeof segment, &segment, sizeof segment))
            return false;
        if (segment.p_type == PT_LOAD && !is_loadable) {
            identity->first_address = segment.p_vaddr - segment.p_offset;
            is_loadable = true;
        } else if (segment.p_type == PT_NOTE && is_loadable) {
            const uint64_t offset =
                position > 0 ? segment.p_vaddr - identity->first_address : segment.p_offset;
            find_build_id(descriptor, position + offset, &segment, identity);
        }
    }
    return is_loadable;
}
