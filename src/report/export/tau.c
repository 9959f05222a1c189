/* TAU's profile.N.C.T, as the program itself would have written them. */
#include "report/export.h"

#include "profile/files/file_set.h"
#include "profile/source/tau_locator.h"
#include "profile/tau/text.h"
#include "profile/tau/write.h"

struct state {
    size_t files; /* of wall time */
    char time_folder[PATH_MAX];
};

static int write_thread(const struct export_job *job, const char *folder, const struct tau_file *file) {
    const struct profile *profile = file->rows->profile;
    char path[PATH_MAX];
    struct output name = output_to_string(path, sizeof path);
    put_format(&name, "%s/profile.%u.%u.%u", folder, profile->process.rank, profile->process.context,
               tau_thread_number(profile, file->thread));
    return name.error ? name.error : job->write_file(output_string(&name), tau_write_file, file);
}

/* Gives 0 or an errno. */
static int write_metric(const struct export_job *job, const struct profile *profile, uint32_t metric,
                        struct tau_samples *samples) {
    struct state *state = job->state;
    char folder[PATH_MAX];
    struct output name = output_to_string(folder, sizeof folder);
    put_string(&name, job->folder);
    if (profile->metrics.count > 0)
        put_string(&name, "/" TAU_METRIC_FOLDER);
    for (const char *at = tau_metric_name(profile, metric); profile->metrics.count > 0 && *at; at++)
        put_bytes(&name, *at == '/' ? "_" : at, 1);
    output_string(&name);
    int error = name.error;
    struct tau_rows rows = {0};
    tau_rows_prepare(&rows, profile, tau_layout_of(&profile->process), metric);
    for (uint32_t thread = 0; error == 0 && thread < tau_thread_count(profile, samples); thread++)
        error = write_thread(job, folder, &(struct tau_file){&rows, thread, samples});
    tau_rows_free(&rows);
    if (metric == WALL_TIME) {
        state->files += tau_thread_count(profile, samples);
        memcpy(state->time_folder, folder, name.length + 1);
    }
    return error;
}

static void write_rank(const struct export_job *job, const struct run *run, const struct merged_rank *rank) {
    int *error = &job->output->error;
    if (*error == 0 && (rank->profile->process.flags & PROCESS_FROM_TAU)) {
        message("this run is in TAU's files already; the format 'tau' is made from phase.N.prof");
        *error = EXPORT_REFUSED;
    }
    if (*error != 0)
        return;
    struct tau_samples samples = {0};
    tau_samples_prepare(&samples, rank->profile, locate_in_store, run->store);
    *error = write_metric(job, rank->profile, WALL_TIME, &samples);
    tau_samples_free(&samples);
    for (uint32_t metric = 0; *error == 0 && metric < rank->profile->metrics.count; metric++)
        *error = write_metric(job, rank->profile, metric, NULL);
}

static void tell_of_other_files(const struct export_job *job, const struct run *run) {
    const struct state *state = job->state;
    char stem[PATH_MAX + 10];
    snprintf(stem, sizeof stem, "%s/profile", state->time_folder);
    struct file_set set = {0};
    if (job->output->error == 0 && file_set_find_tau(&set, stem) && set.files.count > state->files)
        message("%s also holds files profile.N.C.T that are not of this export, which TAU's tools would add "
                "in (%zu in all)",
                state->time_folder, set.files.count - state->files);
    file_set_free(&set);
}

static const struct export_format tau_format = {
    .name = "tau",
    .summary = "TAU's profile.N.C.T, for ParaProf; -o names a folder",
    .state_size = sizeof(struct state),
    .visit = write_rank,
    .finish = tell_of_other_files,
    .fills_folder = true,
};
REGISTER(export_format, tau_format);
