#include "profile/run/load.h"

#include "base/message.h"
#include "profile/files/native_ranks.h"
#include "profile/files/progress.h"
#include "profile/files/roster.h"
#include "profile/files/subfolders.h"
#include "profile/run/places.h"
#include "profile/source/store_file.h"
#include "profile/tau/read/read.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

struct loader {
    const struct run_source *source;
    struct run *run;
    struct file_set set;
    struct profile profile;
    struct tau_reader *tau_reader;
    struct places places; /* of all ranks so far */
};

static void add_note(const char *words, uint64_t count, void *run) {
    run_add_note(run, text_of(words), count);
}

static bool find_tau_files(struct file_set *set, const char *folder, const char *prefix) {
    char stem[PATH_MAX];
    snprintf(stem, sizeof stem, "%s/%s", folder, prefix);
    return file_set_find_tau(set, stem);
}

static void explain_absence(const char *folder) {
    char stem[PATH_MAX];
    const struct subfolders below = subfolders_find(folder, 0);
    if (access(folder, R_OK | X_OK) != 0)
        message("cannot open %s: %s", folder, error_text(errno));
    else if (below.count > 0)
        message("no profile in %s itself; name one of its subfolders: %s", folder, below.first_names);
    else if (find_any_tau_stem(folder, stem))
        message("no profile in %s; to read the TAU files %s.N.C.T, name them as '%s'", folder, stem, stem);
    else
        message("no profile in %s; was the program linked with -lphase, and is that its PROFILEDIR?", folder);
}

static bool find_in_folder(struct loader *loader) {
    const char *folder = loader->source->directory;
    if (file_set_find_native(&loader->set, folder)) {
        if (!file_set_has_later_tau_run(&loader->set, folder))
            return true;
        add_note("stale libphase files, left out because TAU's files are from a later run",
                 loader->set.files.count, loader->run);
    }
    if (find_tau_files(&loader->set, folder, "profile"))
        return true;
    if (find_tau_files(&loader->set, folder, "dump")) {
        add_note("dump files, written before the end of the run: the folder has no profile",
                 loader->set.files.count, loader->run);
        return true;
    }
    explain_absence(folder);
    return false;
}

static bool find_files(struct loader *loader) {
    const char *path = loader->source->directory;
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    const int error = exists ? ENOTDIR : errno;
    if (exists && S_ISDIR(status.st_mode))
        return find_in_folder(loader);
    if (file_set_find_single(&loader->set, path) || file_set_find_tau(&loader->set, path))
        return true;
    message("cannot open %s: %s", path, error_text(error));
    return false;
}

/* Threads of further contexts are numbered on from those of the first. */
static bool read_tau_file(struct loader *loader, struct listed_file *file) {
    struct profile *profile = &loader->profile;
    const uint32_t number =
        MAX(file->thread, profile->threads.count > 0 ? VEC_LAST(profile->threads).number + 1 : 0);
    struct text text;
    struct read_error error;
    return file_set_read(&loader->set, file, &text) &&
           (tau_read_thread(loader->tau_reader, text, number, profile, &error) ||
            file_set_reject(&loader->set, file, &error));
}

/* A rank with a bad file is left out as a whole: without one of its threads, its figures would be wrong. */
static bool read_tau_rank(struct loader *loader, size_t first, size_t end) {
    struct listed_file *files = loader->set.files.items;
    bool is_whole = true;
    profile_clear(&loader->profile);
    for (size_t i = first; i < end; i++) {
        progress_set("reading", i, loader->set.files.count);
        if (!is_whole)
            profile_clear(&loader->profile);
        is_whole &=
            files[i].state != FILE_BAD && (files[i].state != FILE_GOOD || read_tau_file(loader, &files[i]));
    }
    file_set_drop_text(&loader->set);
    if (!is_whole && end - first > 1)
        add_note("ranks left out with all their threads, because the file of one could not be read", 1,
                 loader->run);
    loader->profile.process.rank = rank_of(&files[first]);
    /* TAU does not say how many ranks there were, which decides how a large run's are put in bands. */
    const uint32_t ranks = rank_of(&VEC_LAST(loader->set.files)) + 1;
    if (loader->profile.process.ranks == 0 && ranks > MOST_BANDS)
        loader->profile.process.ranks = ranks;
    return is_whole && loader->profile.threads.count > 0;
}

static void merge_rank(struct loader *loader, size_t first, size_t end) {
    struct file_set *set = &loader->set;
    progress_set("reading", first, set->files.count);
    if (set->is_native ? !native_rank_read(set, &set->files.items[first], end - first, &loader->profile)
                       : !read_tau_rank(loader, first, end))
        return;
    const struct merged_rank rank = run_merge(loader->run, &loader->profile);
    if (rank.profile && set->is_native)
        places_ask_all(&loader->places, &loader->profile, &rank);
    if (rank.profile && loader->source->visit)
        loader->source->visit(loader->run, &rank, loader->source->context);
}

/* The addresses are made up, so no binary may be asked for them, and this store is never written. */
static void store_tau_places(struct loader *loader) {
    const struct tau_places *places = tau_reader_places(loader->tau_reader);
    if (places->all.count == 0)
        return;
    struct store *store = loader->run->store = pages_map(sizeof *store);
    struct location_pool *pool = &store->pool;
    for (size_t i = 0; i < places->all.count; i++) {
        const struct tau_place *place = &places->all.items[i];
        const uint32_t build = store_add_build(store, text_of(place->module), text_of(""));
        store->builds.items[build].state = BINARY_UNREADABLE;
        store->builds.items[build].modified_ns = loader->profile.process.started_ns;
        const struct source_link link = {
            place->routine ? location_pool_keep(pool, text_of(place->routine)) : NULL,
            place->file ? location_pool_keep(pool, text_of(place->file)) : NULL, place->line};
        store_add_location(store, build,
                           &(struct location){place->address, place->offset, link, .is_glue = place->is_glue,
                                              .is_outlined = place->is_outlined,
                                              .lack = place->file ? LACKS_NOTHING : LACKS_LINE_IN_TAU});
    }
}

static void merge_ranks(struct loader *loader) {
    const struct file_set *set = &loader->set;
    loader->tau_reader = tau_reader_new();
    for (size_t first = 0, end = 0; first < set->files.count; first = end) {
        end = file_set_end_of_node(set, first);
        merge_rank(loader, first, end);
    }
    store_tau_places(loader);
    tau_reader_free(loader->tau_reader);
    profile_free(&loader->profile);
}

/* The reports speak of time without saying which. */
static void note_metric_folder(const struct loader *loader) {
    const char *folder = strstr(loader->set.stem, TAU_METRIC_FOLDER);
    if (!folder || loader->set.is_native)
        return;
    char words[NAME_MAX + 40];
    snprintf(words, sizeof words, "of TAU's metrics is shown, that in %.*s", (int)strcspn(folder, "/"),
             folder);
    add_note(words, 1, loader->run);
}

static void note_subfolders(const struct loader *loader, const struct roster *roster) {
    if (!loader->set.is_native || loader->set.is_single)
        return;
    uint64_t since_ns = process_began_ns(&roster->newest);
    for (size_t i = 0; i < loader->set.files.count; i++)
        if (loader->set.files.items[i].state == FILE_GOOD)
            since_ns = MIN(since_ns, process_began_ns(&loader->set.files.items[i].process));
    const struct subfolders found =
        subfolders_find(loader->source->directory, roster->not_before_ns ? roster->not_before_ns : since_ns);
    char words[sizeof found + 100];
    snprintf(words, sizeof words,
             "subfolders hold the profiles of other processes that ran at the same time: %s",
             found.first_names);
    if (found.count > 0)
        add_note(words, found.count, loader->run);
}

/* The start of the first rank tells runs apart. Its head is read whichever ranks are selected. */
static uint64_t stamp_of_run(const struct roster *roster) {
    const struct process *first = &roster->set->files.items[0].process;
    return first->started_ns != 0 && processes_share_run(first, &roster->newest) ? first->started_ns
                                                                                 : roster->newest.started_ns;
}

/* The store is opened first, since constructs are named as they are merged. The folder's store is that of its
 * latest run, so a file that is named on its own never replaces another run's. */
static void merge_with_store(struct loader *loader, const struct roster *roster) {
    const char *stem = loader->set.stem;
    char path[PATH_MAX + sizeof STORE_FILE_NAME];
    snprintf(path, sizeof path, "%.*s" STORE_FILE_NAME, (int)(basename(stem) - stem), stem);
    struct store *store = loader->run->store = pages_map(sizeof *store);
    store->run_stamp = stamp_of_run(roster);
    store_read(store, path);
    merge_ranks(loader);
    places_resolve(&loader->places);
    places_store_code(loader->run);
    if (loader->run->ranks == 0 || (store->is_of_other_run && loader->set.is_single))
        return;
    if (store->has_news)
        store_write(store, path);
    else if (store->is_of_other_run && loader->places.all.count == 0)
        unlink(path);
}

static void load_files(struct loader *loader) {
    const struct run_source *source = loader->source;
    struct roster roster = {&loader->set, &source->ranks, source->not_before_ns};
    progress_begin();
    if (loader->set.is_native)
        native_ranks_list(&loader->set);
    const bool has_files = roster_survey(&roster);
    if (has_files) {
        if (loader->set.is_native)
            merge_with_store(loader, &roster);
        else
            merge_ranks(loader);
        note_metric_folder(loader);
        roster_tell(&roster, add_note, loader->run);
        note_subfolders(loader, &roster);
    }
    progress_end();
    if (has_files || loader->set.bad_files > 0)
        return;
    if (source->ranks.count > 0)
        message("the latest run in %s has none of the selected ranks", source->directory);
    else
        message("no new profile in %s; was the program linked with -lphase, and is that its PROFILEDIR?",
                source->directory);
}

bool run_has_later_ranks(const struct run_source *source, uint64_t run_id) {
    struct file_set set = {0};
    struct read_error error;
    bool exists = false;
    file_set_find_native(&set, source->directory);
    for (size_t i = 0; !exists && i < set.files.count; i++)
        exists = set.files.items[i].node > 0 && file_set_read_head(&set, &set.files.items[i], &error) &&
                 set.files.items[i].process.run_id == run_id &&
                 set.files.items[i].process.written_ns >= source->not_before_ns;
    file_set_free(&set);
    return exists;
}

enum load_result run_load(struct run *run, const struct run_source *source) {
    struct loader loader = {source, run, .places.run = run};
    run->chosen_threads = source->threads;
    if (find_files(&loader))
        load_files(&loader);
    run_finish(run);
    file_set_free(&loader.set);
    places_free(&loader.places);
    return run->ranks == 0 ? LOAD_FAILED : loader.set.bad_files > 0 ? LOAD_PARTIAL : LOAD_WHOLE;
}

void run_store_first_rank(const struct run_source *source) {
    struct file_set set = {0};
    struct read_error error;
    const bool is_written = file_set_find_native(&set, source->directory) && set.files.items[0].node == 0 &&
                            file_set_read_head(&set, &set.files.items[0], &error) &&
                            set.files.items[0].process.written_ns >= source->not_before_ns;
    file_set_free(&set);
    if (!is_written)
        return;
    struct run run = {0};
    run_load(&run, &(struct run_source){source->directory, source->not_before_ns, .ranks = {1, {{0, 0}}}});
    run_free(&run);
}
