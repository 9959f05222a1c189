#include "profile/files/subfolders.h"

#include "base/output.h"
#include "profile/files/file_set.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_NAMED = 5 };

/* Like "helper-4195" or "helper-4195.2". */
static int is_named_for_process(const struct dirent *entry) {
    const char *dash = strrchr(entry->d_name, '-');
    return dash && dash[1] && dash[1 + strspn(dash + 1, "0123456789.")] == '\0';
}

static bool has_profile_since(const char *folder, const char *name, uint64_t since_ns) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    struct file_set set = {0};
    struct read_error error;
    const bool has_one = file_set_find_native(&set, path) &&
                         file_set_read_head(&set, set.files.items, &error) &&
                         set.files.items[0].process.written_ns >= since_ns;
    file_set_free(&set);
    return has_one;
}

struct subfolders subfolders_find(const char *folder, uint64_t since_ns) {
    struct subfolders found = {0};
    struct output names = output_to_string(found.first_names, sizeof found.first_names);
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, is_named_for_process, versionsort);
    for (int i = 0; i < count; i++) {
        if (has_profile_since(folder, entries[i]->d_name, since_ns) && found.count++ <= MOST_NAMED)
            put_format(&names, "%s%s", found.count > 1 ? ", " : "",
                       found.count > MOST_NAMED ? "..." : entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    output_string(&names);
    return found;
}
