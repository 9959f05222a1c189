#include "runtime/process/paths.h"

#include "base/message.h"
#include "profile/tau/text.h"
#include "runtime/core/feature.h"
#include "runtime/core/settings.h"

#include <unistd.h>

static char working_directory[PATH_MAX]; /* as it was at the start */
static char directory[PATH_MAX];
static struct subfolder home;

struct subfolder paths_home(void) {
    return home;
}

PRINTF_LIKE(4, 5)
static void set_path(struct file_path *path, const struct subfolder *subfolder, const char *metric,
                     const char *format, ...) {
    struct output text = output_to_string(path->text, sizeof path->text);
    put_string(&text, directory);
    if (subfolder->name[0])
        put_format(&text, "/%s", subfolder->name);
    if (metric)
        put_format(&text, "/MULTI__%s", metric);
    va_list arguments;
    va_start(arguments, format);
    put_format_list(&text, format, arguments);
    va_end(arguments);
    output_string(&text);
    path->error = text.error;
}

void path_of_folder(struct file_path *path, const struct subfolder *subfolder, const char *metric) {
    set_path(path, subfolder, metric, "%s", "");
}

void path_of_profile(struct file_path *path, const struct subfolder *subfolder, uint32_t rank) {
    set_path(path, subfolder, NULL, "/phase.%u.prof", rank);
}

void path_of_lock(struct file_path *path, uint32_t rank) {
    set_path(path, &home, NULL, "/.phase.%u.lock", rank);
}

void path_of_run_file(struct file_path *path, uint64_t run_id, uint32_t ranks, const char *suffix) {
    set_path(path, &home, NULL, "/.phase-%lx-%u.%s", run_id, ranks, suffix);
}

void path_of_tau_file(struct file_path *path, const struct subfolder *subfolder, const char *metric,
                      struct text prefix, const struct process *process, uint32_t thread) {
    set_path(path, subfolder, metric, "/%.*s.%u.%u.%u", (int)prefix.length, prefix.start, process->rank,
             process->context, thread);
}

const char *paths_metric_folder(const struct profile *profile, uint32_t metric) {
    return profile->metrics.count > 0 ? tau_metric_name(profile, metric) : NULL;
}

bool paths_fall_back(int error) {
    if (strcmp(directory, working_directory) == 0)
        return false;
    message("cannot use PROFILEDIR %s: %s; writing into %s instead", directory, error_text(error),
            working_directory);
    memcpy(directory, working_directory, sizeof directory);
    return true;
}

static void choose_directory(void) {
    if (!getcwd(working_directory, sizeof working_directory))
        memcpy(working_directory, ".", sizeof ".");
    const char *wanted = setting_text("PROFILEDIR");
    struct output text = output_to_string(directory, sizeof directory);
    if (!wanted || wanted[0] != '/')
        put_format(&text, wanted ? "%s/" : "%s", working_directory);
    put_string(&text, wanted ? wanted : "");
    output_string(&text);
    if (text.error)
        paths_fall_back(text.error);
}

static void use_fork_folder(void) {
    struct output text = output_to_string(home.name, sizeof home.name);
    put_format(&text, "fork-%d", getpid());
    output_string(&text);
}

void paths_leave_fork_folder(void) {
    STORE(home.name[0], '\0');
}

const struct feature paths_feature = {.start = choose_directory, .after_fork = use_fork_folder};
