/* Finds a binary's debug information, in itself or in a file of its own, and unpacks it. */
#pragma once

#include "base/arena.h"
#include "base/elf/dwarf.h"

enum debug_kind {
    DEBUG_NONE,
    DEBUG_NOT_FOUND, /* the binary names a file that is not there, or is of another build */
    DEBUG_READABLE,
    DEBUG_FOREIGN, /* compressed other than by zlib, shared by dwz, or in a file that no build id vouches for
                    */
};

struct debug_file {
    enum debug_kind kind;
    struct dwarf dwarf; /* if it is readable */
    struct elf_symbols separate;
    const struct elf_symbols *holder;
    struct arena unpacked;
};

/* A stripped binary gets the symbols of its debug file, which last until debug_file_free. */
void debug_file_open(struct debug_file *debug, struct elf_symbols *binary, const char *path,
                     const char *build_id);
void debug_file_free(struct debug_file *debug);
