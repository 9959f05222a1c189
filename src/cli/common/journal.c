#include "cli/common/journal.h"

#include "base/files.h"
#include "base/map.h"
#include "base/message.h"
#include "base/names.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_TOLD = 5 };

void journal_begin(struct journal *journal) {
    *journal = (struct journal){0};
    const char *folder = getenv("TMPDIR");
    snprintf(journal->path, sizeof journal->path, "%s/phase-run-XXXXXX",
             folder && *folder == '/' ? folder : "/tmp");
    const int descriptor = mkstemp(journal->path);
    if (descriptor < 0) {
        journal->path[0] = '\0';
        return;
    }
    close(descriptor);
    setenv(JOURNAL_VARIABLE, journal->path, 1);
}

static const char *copy_of(struct journal *journal, const char *text, size_t capacity) {
    return name_new(&journal->storage, text, strnlen(text, capacity), 0)->text;
}

static void read_entries(struct journal *journal, FILE *file) {
    SCOPED_MAP struct map by_identity = {0};
    for (struct journal_entry entry; fread(&entry, sizeof entry, 1, file) == 1;) {
        const uint32_t index =
            map_number(&by_identity, hash_pair(entry.started_ns, entry.pid), journal->programs.count);
        if (index == journal->programs.count)
            VEC_PUSH(journal->programs, {entry.pid, copy_of(journal, entry.program, sizeof entry.program)});
        struct journal_program *program = &journal->programs.items[index];
        memcpy(program->ancestors, entry.ancestors, sizeof program->ancestors);
        program->run_id = entry.run_id;
        if (entry.step != JOURNAL_WROTE)
            continue;
        program->folder = copy_of(journal, entry.folder, sizeof entry.folder);
        char own[sizeof entry.folder + sizeof entry.subfolder + 2];
        snprintf(own, sizeof own, "%s%s%.*s", program->folder, entry.subfolder[0] ? "/" : "",
                 (int)sizeof entry.subfolder, entry.subfolder);
        program->own_folder = copy_of(journal, own, sizeof own);
    }
}

static void find_helpers(struct journal *journal) {
    SCOPED_MAP struct map by_pid = {0};
    for (size_t i = 0; i < journal->programs.count; i++) {
        struct journal_program *program = &journal->programs.items[i];
        for (size_t j = 0; j < COUNT_OF(program->ancestors); j++) {
            const struct journal_program *driver = map_get_pointer(&by_pid, program->ancestors[j]);
            program->is_helper |= driver != NULL;
            program->is_stranded |= driver && !driver->folder;
        }
        map_put_pointer(&by_pid, program->pid, program);
    }
}

void journal_end(struct journal *journal) {
    FILE *file = fopen(journal->path, "rb");
    if (!file)
        return;
    read_entries(journal, file);
    find_helpers(journal);
    fclose(file);
    unlink(journal->path);
}

void journal_free(struct journal *journal) {
    VEC_FREE(journal->programs);
    arena_free(&journal->storage);
}

static bool has_profile(const struct journal_program *program) {
    return program->folder && program->folder[0];
}

const char *journal_choose_folder(const struct journal *journal, const struct run_source *usual) {
    const char *other = NULL;
    for (size_t i = 0; i < journal->programs.count; i++) {
        const struct journal_program *program = &journal->programs.items[i];
        if (program->is_helper)
            continue;
        if (has_profile(program) ? is_same_file(program->own_folder, usual->directory)
                                 : !program->folder && run_has_later_ranks(usual, program->run_id))
            return usual->directory;
        other = has_profile(program) ? program->own_folder : other;
    }
    return other || journal_has_losses(journal) ? other : usual->directory;
}

bool journal_has_losses(const struct journal *journal) {
    for (size_t i = 0; i < journal->programs.count; i++)
        if (!journal->programs.items[i].folder)
            return true;
    return false;
}

static void tell_losses(const struct journal *journal) {
    size_t count = 0;
    for (size_t i = 0; i < journal->programs.count; i++) {
        const struct journal_program *program = &journal->programs.items[i];
        if (!program->folder && count++ < MOST_TOLD)
            message("%s (pid %u) has left no profile: it was killed, called _exit or MPI_Abort, or is still "
                    "running",
                    program->name, program->pid);
    }
    if (count > MOST_TOLD)
        message("nor have %lu more programs", count - MOST_TOLD);
    if (count > 0)
        message("set PHASE_FLUSH_SECONDS=60, or less, to save the profile on the way");
}

/* The last program to write into a folder is mostly the one whose profile is there. */
static void tell_folders(const struct journal *journal, const char *shown) {
    SCOPED_MAP struct map told = {0};
    for (size_t i = journal->programs.count; i-- > 0;) {
        const struct journal_program *program = &journal->programs.items[i];
        if (!has_profile(program) ||
            (shown && (is_same_file(program->folder, shown) || is_same_file(program->own_folder, shown))))
            continue;
        const size_t before = told.count;
        map_put(&told, hash_bytes(program->folder, strlen(program->folder)), 1);
        if (told.count > before && before < MOST_TOLD)
            message("%s%s has a profile in %s", program->is_stranded ? "its helper " : "", program->name,
                    program->own_folder);
    }
    if (told.count > MOST_TOLD)
        message("%lu more folders have profiles", told.count - MOST_TOLD);
}

void journal_tell_the_rest(const struct journal *journal, const char *shown) {
    tell_losses(journal);
    tell_folders(journal, shown);
}
