/* What the programs under 'phase run' have told of themselves: see profile/contracts/journal.h. */
#pragma once

#include "base/arena.h"
#include "base/vec.h"
#include "profile/contracts/journal.h"
#include "profile/run/load.h"

struct journal_program {
    uint32_t pid;
    const char *name;
    const char *folder;     /* NULL if it never came as far as writing */
    const char *own_folder; /* that, or the subfolder of it that it wrote into */
    uint64_t run_id;
    uint32_t ancestors[16];
    bool is_helper;   /* another of them started it */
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

/* `usual` if that has the run's profile, or nothing is known; else the last other folder that got one. NULL
 * if a program was lost, and no other ranks of it nor any program but its helpers left a profile. */
const char *journal_choose_folder(const struct journal *journal, const struct run_source *usual);
bool journal_has_losses(const struct journal *journal);
/* Names the programs that left no profile, and the folders with profiles other than `shown`, which may be
 * NULL. */
void journal_tell_the_rest(const struct journal *journal, const char *shown);
