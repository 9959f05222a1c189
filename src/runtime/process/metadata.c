#include "runtime/process/metadata.h"

#include "base/clock.h"
#include "base/files.h"
#include "base/lock.h"
#include "phase.h"
#include "runtime/core/entry.h"
#include "runtime/core/feature.h"
#include "runtime/core/settings.h"
#include "runtime/core/snapshot.h"
#include "runtime/teams/openmp_runtime.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>

static struct shelf entries;
static struct map names_given;

static void remember(struct text name, struct text value) {
    const uint32_t name_id = catalog_intern(name)->id;
    shared_lock();
    const bool is_new = !map_get(&names_given, name_id) && map_put(&names_given, name_id, 1);
    shared_unlock();
    if (!is_new)
        return;
    const uint32_t value_id = catalog_intern_optional(value);
    shared_lock();
    struct metadata *entry = shelf_prepare(&entries, sizeof *entry);
    if (entry) {
        *entry = (struct metadata){name_id, value_id};
        shelf_commit(&entries);
    }
    shared_unlock();
}

int metadata_set(struct text name, struct text value, const void *site) {
    if (thread_enter_with(name.length > value.length ? name : value, site)) {
        remember(name, value);
        thread_leave();
    }
    return 0;
}

static void describe_process(void) {
    char buffer[PATH_MAX];
    const ssize_t path_length = readlink("/proc/self/exe", buffer, sizeof buffer);
    remember(text_of("Executable"), (struct text){buffer, path_length > 0 ? (size_t)path_length : 0});
    const size_t length = file_read_start("/proc/self/cmdline", buffer, sizeof buffer);
    for (size_t i = 0; i < length; i++)
        if (buffer[i] == '\0')
            buffer[i] = ' ';
    remember(text_of("Command Line"), (struct text){buffer, length});
    remember(text_of("CWD"), text_of(getcwd(buffer, sizeof buffer)));

    struct utsname system = {0};
    uname(&system);
    const char *const facts[][2] = {
        {"Hostname", system.nodename},  {"OS Name", system.sysname}, {"OS Release", system.release},
        {"OS Machine", system.machine}, {"Clock", clock_name()},     {"libphase Version", PHASE_VERSION},
    };
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        remember(text_of(facts[i][0]), text_of(facts[i][1]));

    for (struct text rest = text_of(setting_text("TAU_METADATA")); rest.length > 0;) {
        struct text value = text_split(&rest, ":");
        const struct text name = text_split(&value, "=");
        if (name.length > 0)
            remember(name, value);
    }

    /* Workers that time no region leave no other trace. Asking the runtime would start one that is idle. */
    const char *const threads = getenv(THREADS_VARIABLE);
    if (threads && openmp_runtime_exists())
        remember(text_of(THREADS_VARIABLE), text_of(threads));
}

static bool add_metadata(struct snapshot *snapshot) {
    struct profile *profile = snapshot->profile;
    for (uint32_t i = 0; i < shelf_count(&entries); i++) {
        struct metadata entry = *(const struct metadata *)shelf_at(&entries, i, sizeof entry);
        if (!snapshot_has_name(snapshot, entry.name) || !snapshot_has_name(snapshot, entry.value))
            continue;
        if (entry.value == NONE)
            entry.value = profile_add_name(profile, text_of(""));
        if (entry.value == NONE || !VEC_PUSH(profile->metadata, entry))
            return false;
    }
    return true;
}

const struct feature metadata_feature = {.start = describe_process, .snapshot = add_metadata};
