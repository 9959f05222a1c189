/* What the programs under 'phase run' have told of themselves: see profile/journal.h. */
#pragma once

#include "base/arena.h"
#include "base/vec.h"
#include "profile/journal.h"

struct journal_program {
    uint32_t pid;
    const char *name;
    const char *folder; /* NULL if it never came as far as writing */
    uint32_t ancestors[16];
    bool is_stranded; /* it wrote, but a program that started it did not */
};

struct journal {
    char path[PATH_MAX];
    VEC(struct journal_program) programs; /* in the order of their first calls */
    struct arena storage;
};

/* Makes the file and names it in the environment. If that fails, the journal just stays empty. */
void journal_begin(struct journal *journal);
/* Reads the file and removes it. */
void journal_end(struct journal *journal);
void journal_free(struct journal *journal);

/* `usual` if that may have the run's profile, and else the last other folder that got one. NULL if there are
 * only the profiles of helpers whose program left none. */
const char *journal_choose_folder(const struct journal *journal, const char *usual);
bool journal_has_losses(const struct journal *journal);
/* Names the programs that left no profile, and the folders with profiles other than `shown`, which may be
 * NULL. */
void journal_tell_the_rest(const struct journal *journal, const char *shown);
