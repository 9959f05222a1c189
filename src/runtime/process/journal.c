#include "runtime/process/journal.h"

#include "base/output.h"
#include "profile/contracts/journal.h"
#include "runtime/core/feature.h"
#include "runtime/core/settings.h"
#include "runtime/process/proc.h"
#include "runtime/process/rank.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static char journal_path[PATH_MAX];
static struct journal_entry entry;
static bool has_begun;

/* On another host there is no such file. One write keeps the entry apart from those of others. */
static void add_entry(enum journal_step step) {
    static char buffer[sizeof entry];
    entry.step = step;
    const int descriptor = open(journal_path, O_WRONLY | O_APPEND | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return;
    struct output output = output_to_descriptor(descriptor, buffer, sizeof buffer);
    put_bytes(&output, (const char *)&entry, sizeof entry);
    output_flush(&output);
    close(descriptor);
}

void journal_note_written(const char *folder, const char *subfolder) {
    if (!ACQUIRE(has_begun) || (entry.step == JOURNAL_WROTE && strcmp(folder, entry.folder) == 0 &&
                                strcmp(subfolder, entry.subfolder) == 0))
        return;
    strncpy(entry.folder, folder, sizeof entry.folder - 1);
    strncpy(entry.subfolder, subfolder, sizeof entry.subfolder - 1);
    add_entry(JOURNAL_WROTE);
}

static void read_path(void) {
    const struct text path = text_of(rank_identity()->rank == 0 ? setting_text(JOURNAL_VARIABLE) : NULL);
    memcpy(journal_path, path.start, MIN(path.length, sizeof journal_path - 1));
}

static void note_beginning(void) {
    static bool was_done;
    if (!journal_path[0] || __atomic_exchange_n(&was_done, true, __ATOMIC_RELAXED))
        return;
    entry.started_ns = rank_identity()->started_ns;
    entry.run_id = rank_identity()->run_id;
    entry.pid = rank_identity()->pid;
    proc_list_ancestors(entry.ancestors, COUNT_OF(entry.ancestors));
    strncpy(entry.program, program_invocation_short_name, sizeof entry.program - 1);
    add_entry(JOURNAL_BEGAN);
    PUBLISH(has_begun, true);
}

/* The child of a fork writes into a subfolder, which the report names. */
static void forget_path(void) {
    journal_path[0] = '\0';
    has_begun = false;
}

const struct feature journal_feature = {
    .start = read_path, .first_call = note_beginning, .after_fork = forget_path};
