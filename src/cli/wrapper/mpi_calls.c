/* Under TAU's scripts, a program's MPI calls are timed with no tau_exec. The library that does so must come
 * before MPI's in the link. But there it would also take the place of a serial build's own archive of dummy
 * MPI routines. So only a program that has turned out to call a shared MPI is linked again, with it. */
#include "cli/wrapper/build.h"

#include "cli/common/prefix.h"

#include <elf.h>
#include <fcntl.h>
#include <strings.h>
#include <unistd.h>

static bool read_at(int file, void *into, size_t size, uint64_t offset) {
    return pread(file, into, size, (off_t)offset) == (ssize_t)size;
}

static bool read_section_header(int file, const Elf64_Ehdr *header, uint32_t index, Elf64_Shdr *section) {
    return read_at(file, section, sizeof *section, header->e_shoff + index * sizeof *section);
}

static bool imports_mpi(int file, const Elf64_Shdr *symbols, const Elf64_Shdr *names) {
    Elf64_Sym symbol;
    char start[sizeof "mpi_" - 1];
    for (uint64_t at = 0;
         at < symbols->sh_size && read_at(file, &symbol, sizeof symbol, symbols->sh_offset + at);
         at += sizeof symbol)
        if (symbol.st_shndx == SHN_UNDEF &&
            read_at(file, start, sizeof start, names->sh_offset + symbol.st_name) &&
            strncasecmp(start, "mpi_", sizeof start) == 0)
            return true;
    return false;
}

static bool calls_shared_mpi(const char *path) {
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return false;
    Elf64_Ehdr header;
    Elf64_Shdr symbols, names;
    const bool is_elf = read_at(file, &header, sizeof header, 0) &&
                        memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 &&
                        header.e_ident[EI_CLASS] == ELFCLASS64;
    bool does = false;
    for (uint32_t i = 0; is_elf && i < header.e_shnum && read_section_header(file, &header, i, &symbols); i++)
        if (symbols.sh_type == SHT_DYNSYM && read_section_header(file, &header, symbols.sh_link, &names))
            does = imports_mpi(file, &symbols, &names);
    close(file);
    return does;
}

bool should_link_with_mpi_timers(const struct compiler_line *line) {
    return line->stage == STAGE_LINK && line->has_inputs && !has_word(line, "-shared") &&
           !has_word(line, "-") && !has_word(line, "-lphase_mpi") &&
           calls_shared_mpi(line->output ? line->output : "a.out");
}

/* The program then seems to need nothing of MPI's own libraries, so the linker must keep what it is given. */
void add_mpi_timers(struct arguments *arguments) {
    ADD_WORDS(arguments, word_of("-L%s", library_folder()), word_of("-Wl,-rpath=%s", library_folder()),
              "-Wl,--no-as-needed", "-lphase_mpi");
}
