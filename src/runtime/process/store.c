#include "runtime/process/store.h"

#include "base/files.h"
#include "base/lines/by_symbol.h"
#include "base/lines/debug_info.h"
#include "base/message.h"
#include "profile/native.h"
#include "profile/tau/text.h"
#include "runtime/core/feature.h"
#include "runtime/core/settings.h"
#include "runtime/core/snapshot.h"
#include "runtime/process/aftermath.h"
#include "runtime/process/claim.h"
#include "runtime/process/journal.h"
#include "runtime/process/modules.h"
#include "runtime/process/neighbours.h"
#include "runtime/process/tenancy.h"

#include <errno.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static struct file_path path; /* of the file being written; static to spare a signal handler's stack */
static uint32_t tau_path_depth;
static bool writes_profile;
static bool writes_tau_files;
static bool is_verbose;
static int last_error;
static struct subfolder profile_subfolder; /* of the latest profile */
static bool is_gathered;
static off_t gathered_size; /* of the one file, on rank 0 */

struct request {
    const struct profile *profile;
    struct text text; /* a prefix or a label */
    uint32_t thread;
    struct tau_snapshot_ids *ids;
    struct tau_rows *rows; /* while one of TAU's files is being written */
    struct subfolder subfolder;
    const struct tau_row_filter *filter;
    file_writer *writer; /* these two for store_file */
    const void *contents;
    bool has_samples; /* in its TAU files. A dump has none, as naming them takes time. */
};

static int make_folder(const struct subfolder *subfolder, const char *metric) {
    path_of_folder(&path, subfolder, metric);
    return path.error ? path.error : make_directories(path.text);
}

static int set_tau_path(const struct request *request, const char *metric, struct text prefix,
                        uint32_t thread) {
    path_of_tau_file(&path, &request->subfolder, metric, prefix, &request->profile->process, thread);
    return path.error;
}

static int write_tau_snapshot(struct output *output, const void *context) {
    const struct request *file = context;
    return tau_write_snapshot(output, file->rows, file->thread, file->text, file->ids);
}

/* Debug information that is compressed or in a file of its own takes too long to read here. */
static void locate_in_module(const struct profile *profile, uint32_t module, struct locations *locations,
                             void *context) {
    struct elf_names names = {0};
    modules_load_symbols(module, &names.symbols);
    const struct dwarf dwarf = dwarf_of(&names.symbols);
    locations_take_symbols(&names, locations);
    debug_info_locate(&dwarf, &names, locations);
    locations_name_the_rest(&names, locations);
    elf_names_free(&names);
}

static int save_metric(const struct request *request, uint32_t metric) {
    const struct profile *profile = request->profile;
    const char *folder = paths_metric_folder(profile, metric);
    struct tau_rows rows = {.filter = request->filter};
    int error = tau_rows_prepare(&rows, profile, tau_layout_of(&profile->process), metric)
                    ? make_folder(&request->subfolder, folder)
                    : ENOMEM;
    struct tau_samples samples = {0};
    if (error == 0 && request->has_samples && metric == WALL_TIME)
        tau_samples_prepare(&samples, profile, locate_in_module, NULL);
    uint32_t thread = request->thread == NONE ? 0 : request->thread;
    const size_t end = request->thread == NONE ? tau_thread_count(profile, &samples) : thread + 1;
    for (; error == 0 && thread < end; thread++) {
        error = set_tau_path(request, folder, request->text, thread);
        if (error == 0)
            error = file_replace(path.text, tau_write_file, &(struct tau_file){&rows, thread, &samples});
    }
    tau_samples_free(&samples);
    tau_rows_free(&rows);
    /* pprof would add in the threads that this rank had in an earlier, larger run. */
    if (error == 0 && request->thread == NONE)
        while (set_tau_path(request, folder, request->text, thread) == 0 && unlink(path.text) == 0)
            thread++;
    return error;
}

static int save_tau_files(const struct request *request) {
    int error = save_metric(request, WALL_TIME);
    for (uint32_t metric = 0; error == 0 && metric < request->profile->metrics.count; metric++)
        error = save_metric(request, metric);
    return error;
}

static bool holds_gathered_run(const struct request *request) {
    const struct process *ours = &request->profile->process;
    struct process there;
    return gathered_size > 0 && neighbour_read_head(&request->subfolder, ours->rank, &there) &&
           neighbour_is(&there, ours) && (there.flags & PROCESS_GATHERED);
}

/* It takes the place of one that was added before, so that flushing does not let the file grow. */
static int add_to_gathered_run(const struct profile *profile) {
    return truncate(path.text, gathered_size) != 0 ? errno : file_append(path.text, native_write, profile);
}

static int save_native(const struct request *request) {
    path_of_profile(&path, &request->subfolder, request->profile->process.rank);
    const int error = path.error                    ? path.error
                      : holds_gathered_run(request) ? add_to_gathered_run(request->profile)
                                                    : file_replace(path.text, native_write, request->profile);
    if (error == 0 && is_verbose)
        message("wrote %s", path.text);
    return error;
}

static int save_profile(const struct request *request) {
    struct tenancy tenancy;
    tenancy_begin(&tenancy, request->profile);
    struct request placed = *request;
    placed.has_samples = true;
    placed.subfolder = profile_subfolder = tenancy.subfolder;
    int error = strcmp(placed.subfolder.name, request->subfolder.name) == 0
                    ? 0
                    : make_folder(&placed.subfolder, NULL);
    if (error == 0)
        error = save_native(&placed);
    if (error == 0 && writes_tau_files && !is_gathered)
        error = save_tau_files(&placed);
    tenancy_end(&tenancy, request->profile, error == 0);
    if (gathered_size > 0)
        tenancy_keep_written();
    return error;
}

static int save_tau_snapshot(const struct request *request) {
    struct tau_rows rows = {0};
    int error =
        tau_rows_prepare(&rows, request->profile, tau_layout_of(&request->profile->process), WALL_TIME)
            ? set_tau_path(request, NULL, text_of("snapshot"), request->thread)
            : ENOMEM;
    const struct request file = {NULL, request->text, request->thread, request->ids, &rows};
    if (error == 0)
        error = (request->ids->has_head ? file_append : file_replace)(path.text, write_tau_snapshot, &file);
    if (error != 0) { /* the file lacks definitions that `ids` counts on, so the next part begins it anew */
        names_free(&request->ids->rows);
        names_free(&request->ids->events);
        request->ids->has_head = false;
    }
    tau_rows_free(&rows);
    return error;
}

/* A program that leaks descriptors dies with none left. Its soft limit is mostly far below the hard one. */
static int save_past_descriptor_limit(int (*save)(const struct request *), const struct request *request) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0 ||
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max}) != 0)
        return EMFILE;
    const int error = save(request);
    setrlimit(RLIMIT_NOFILE, &limit);
    return error;
}

static void store(int (*save)(const struct request *), struct request *request) {
    request->subfolder = paths_home();
    int error = make_folder(&request->subfolder, NULL);
    if (error != 0 && paths_fall_back(error))
        error = make_folder(&request->subfolder, NULL);
    if (error == 0)
        error = save(request);
    if (error == EMFILE)
        error = save_past_descriptor_limit(save, request);
    if (error != 0 && error != last_error)
        message("cannot write %s: %s", path.text, error_text(error));
    last_error = error;
}

static void note_in_journal(bool has_written) {
    path_of_folder(&path, &(struct subfolder){""}, NULL);
    journal_note_written(has_written ? path.text : "", profile_subfolder.name);
}

void store_profile(const struct profile *profile) {
    int claim;
    const bool writes = writes_profile && claim_take(&claim, profile);
    if (writes) {
        if (!is_gathered || aftermath_matters(profile))
            store(save_profile, &(struct request){profile, text_of("profile"), NONE, NULL});
        else if (profile->process.ending == ENDING_EXIT)
            aftermath_tell(profile);
        claim_release(claim);
    }
    note_in_journal(writes);
}

bool store_writes_profile(void) {
    return writes_profile;
}

static int put_draft_in_place(const struct tenancy *tenancy, const char *draft) {
    struct stat status;
    const int error = make_folder(&tenancy->subfolder, NULL);
    path_of_profile(&path, &tenancy->subfolder, 0);
    if (error != 0 || path.error != 0)
        return error != 0 ? error : path.error;
    if (stat(draft, &status) != 0 || rename(draft, path.text) != 0)
        return errno;
    if (is_verbose)
        message("wrote %s", path.text);
    gathered_size = status.st_size;
    profile_subfolder = tenancy->subfolder;
    return 0;
}

/* With no draft, the rank's place stays empty. The claim keeps a sampled shell or launcher from taking it. */
static int take_place_in_gathered_run(const struct profile *profile, const char *draft) {
    int claim, error = 0;
    const bool has_claim = claim_take(&claim, profile);
    if (draft || tenancy_may_have_files(&profile->process)) {
        struct tenancy tenancy;
        tenancy_begin(&tenancy, profile);
        tenancy_clear(&tenancy, &profile->process);
        error = draft ? put_draft_in_place(&tenancy, draft) : 0;
        tenancy_end(&tenancy, profile, error == 0);
    }
    if (has_claim)
        claim_release(claim);
    is_gathered = error == 0;
    if (is_gathered)
        tenancy_keep_written();
    return error;
}

int store_gathered_run(const struct profile *profile, const char *draft) {
    const int error = take_place_in_gathered_run(profile, draft);
    if (error == 0)
        note_in_journal(true);
    return error;
}

void store_leave_to_rank_zero(const struct profile *profile) {
    take_place_in_gathered_run(profile, NULL);
}

void store_dump(const struct profile *profile, struct text prefix, uint32_t thread,
                const struct tau_row_filter *filter) {
    store(save_tau_files, &(struct request){profile, prefix, thread, .filter = filter});
}

static int save_file(const struct request *request) {
    const int error = set_tau_path(request, NULL, request->text, request->thread);
    return error != 0 ? error : file_replace(path.text, request->writer, request->contents);
}

void store_file(const struct profile *profile, struct text prefix, uint32_t thread, file_writer *writer,
                const void *contents) {
    store(save_file, &(struct request){profile, prefix, thread, .writer = writer, .contents = contents});
}

void store_tau_snapshot(const struct profile *profile, uint32_t thread, struct text label,
                        struct tau_snapshot_ids *ids) {
    store(save_tau_snapshot, &(struct request){profile, label, thread, ids});
}

static void choose_formats(void) {
    is_verbose = setting_flag("TAU_VERBOSE", false);
    writes_profile = setting_flag("TAU_PROFILE", true);
    writes_tau_files = setting_flag("PHASE_TAU_FILES", true);
    const struct text format = text_of(setting_text("TAU_PROFILE_FORMAT"));
    if (text_is_any_case(format, "none"))
        writes_profile = false;
    else if (text_is_any_case(format, "snapshot"))
        message("TAU_PROFILE_FORMAT=%s is not supported; writing profile.N.C.T", format.start);
    if (setting_flag("TAU_TRACE", false))
        message("TAU_TRACE is not supported; writing a profile");
    const uint64_t depth = setting_number("TAU_CALLPATH_DEPTH", 2, 0, INT32_MAX);
    if (!setting_flag("TAU_CALLPATH", true))
        tau_path_depth = 1;
    else if (setting_text("TAU_CALLPATH_DEPTH"))
        tau_path_depth = (uint32_t)MAX(depth, 2);
}

static bool note_layout(struct snapshot *snapshot) {
    snapshot->profile->process.tau_path_depth = tau_path_depth;
    return true;
}

static void leave_gathered_run(void) {
    is_gathered = false;
    gathered_size = 0;
}

const struct feature store_feature = {
    .start = choose_formats, .after_fork = leave_gathered_run, .snapshot = note_layout};
