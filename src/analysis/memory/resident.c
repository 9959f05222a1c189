#include "analysis/memory/resident.h"

#include "base/elf/names.h"

#include <stdio.h>
#include <stdlib.h>

/* Variables are spelt as routines are, and a COMMON block as an external one. */
static struct long_label name_of(const char *symbol) {
    struct elf_names no_binary = {.has_scopes = true};
    const struct routine_name name = elf_name_in_source(&no_binary, symbol, NULL);
    const size_t length = strlen(name.text);
    const bool is_common = strncmp(symbol, name.text, length) == 0 && symbol[length] == '_';
    struct long_label label;
    if (text_begins(text_of(symbol), "__BLNK__") || text_begins(text_of(symbol), "_BLNK__"))
        snprintf(label.text, sizeof label.text, "blank COMMON");
    else
        snprintf(label.text, sizeof label.text, is_common ? "COMMON /%s/" : "%s", name.text);
    return label;
}

static int largest_first(const void *a, const void *b) {
    const struct static_variable *ours = a, *theirs = b;
    return ours->bytes != theirs->bytes ? ORDER(theirs->bytes, ours->bytes)
                                        : strcmp(ours->name, theirs->name);
}

void resident_build(struct resident *resident, const struct run *run) {
    for (size_t i = 0; i < run->heap.residents.count; i++) {
        const struct resident_part *part = &run->heap.residents.items[i];
        if (part->kind >= RESIDENT_KINDS) /* of a later release */
            continue;
        resident->of[part->kind] += part->bytes;
        resident->bytes += part->bytes;
        if (part->kind != RESIDENT_STATIC || part->symbol == NONE)
            continue;
        const struct long_label name = name_of(run_text(run, part->symbol).start);
        VEC_PUSH(resident->statics, {name_new(&resident->names, name.text, strlen(name.text), 0)->text,
                                     part->bytes, part->declared_bytes});
    }
    if (resident->statics.count > 1)
        qsort(resident->statics.items, resident->statics.count, sizeof *resident->statics.items,
              largest_first);
}

void resident_free(struct resident *resident) {
    VEC_FREE(resident->statics);
    arena_free(&resident->names);
}

const char *resident_title(enum resident_kind kind) {
    static const char *const titles[RESIDENT_KINDS] = {
        [RESIDENT_STATIC] = "Static variables and COMMON blocks",
        [RESIDENT_STACKS] = "Stacks",
        [RESIDENT_SHARED] = "Shared with other processes, as MPI's buffers are",
        [RESIDENT_FILES] = "Code and constants",
        [RESIDENT_OWN] = "libphase's table of blocks"};
    return titles[kind];
}
