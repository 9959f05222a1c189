/* Under TAU's scripts, a program's MPI calls are timed with no tau_exec. The library that does so must come
 * before MPI's in the link. But there it would also take the place of a serial build's own archive of dummy
 * MPI routines. So only a program that has turned out to call a shared MPI is linked again, with it. */
#include "cli/wrapper/build.h"

#include "base/elf/symbols.h"
#include "cli/common/prefix.h"

#include <elf.h>
#include <strings.h>

static bool calls_shared_mpi(const char *path) {
    enum { PREFIX_LENGTH = sizeof "mpi_" - 1 };
    struct elf_symbols file;
    elf_symbols_load(&file, path);
    const struct text symbols = elf_section(&file, ".dynsym"), names = elf_section(&file, ".dynstr");
    bool does = false;
    for (size_t at = 0; !does && at + sizeof(Elf64_Sym) <= symbols.length; at += sizeof(Elf64_Sym)) {
        Elf64_Sym symbol;
        memcpy(&symbol, symbols.start + at, sizeof symbol);
        does = symbol.st_shndx == SHN_UNDEF && (size_t)symbol.st_name + PREFIX_LENGTH <= names.length &&
               strncasecmp(names.start + symbol.st_name, "mpi_", PREFIX_LENGTH) == 0;
    }
    elf_symbols_free(&file);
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
