/* Routines' names as the user wrote them: "solver::relax" for __solver_MOD_relax, _QMsolverPrelax and
 * solver_mp_relax_. Clones, cold parts and OpenMP bodies get the name of the routine that they came from.
 * Uses neither malloc nor stdio. */
#pragma once

#include "base/elf/scopes.h"

/* Zero it, and load `symbols`. */
struct elf_names {
    struct elf_symbols symbols;
    struct elf_scopes scopes; /* read when a name first needs them, unless has_scopes is set */
    bool has_scopes;
};

struct routine_name {
    char text[512];
};

/* A main program whose name is not recorded is MAIN. */
struct routine_name elf_name_of(struct elf_names *names, const struct elf_symbol *symbol);
/* The same if the source file of its unit is known, which tells contained procedures of one name apart. */
struct routine_name elf_name_in_unit(struct elf_names *names, const struct elf_symbol *symbol,
                                     const char *source);
/* For a routine that has no symbol, as when it was inlined. `name` is as addr2line gives it. */
struct routine_name elf_name_in_source(struct elf_names *names, const char *name, const char *source);
/* True for the glue that a Fortran compiler adds: the C main, and the shared body of a routine with ENTRY. */
bool elf_name_is_glue(const struct elf_names *names, const struct elf_symbol *symbol);
/* True for the linker's name of the body of an OpenMP construct. */
bool elf_name_is_outlined(const char *name);
void elf_names_free(struct elf_names *names);
