#include "profile/run/places.h"

#include "base/elf/names.h"
#include "base/elf/notes.h"
#include "base/files.h"

#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

const char *places_keep(struct places *places, struct text text) {
    return names_intern(&places->texts, text)->text;
}

static const char *add_hint(struct places *places, const char *subject, const char *words) {
    char sentence[PATH_MAX + 200];
    snprintf(sentence, sizeof sentence, "%s %s", subject, words);
    const size_t known = places->texts.count;
    const char *hint = places_keep(places, text_of(sentence));
    if (places->texts.count > known)
        VEC_PUSH(places->hints, hint);
    return hint;
}

void places_ask(struct places *places, struct place place) {
    if (place.module != NONE &&
        map_number(&places->index, place_hash(place), places->all.count) == places->all.count)
        VEC_PUSH(places->all, {.place = place, .offset = place.address});
}

/* NULL if the file is the one that ran. */
static const char *refuse_module(struct places *places, const struct module *module, const char *path) {
    struct elf_identity identity;
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    const bool is_readable = descriptor >= 0 && elf_identify(descriptor, 0, &identity);
    if (descriptor >= 0)
        close(descriptor);
    if (!is_readable)
        return add_hint(places, path, "cannot be read; put it back to get source lines");
    if (!text_is(run_text(places->run, module->build_id), identity.build_id))
        return add_hint(places, path, "was rebuilt since the run; run it again to get source lines");
    return NULL;
}

/* Gives addr2line's answers, or NULL. Each place is asked twice: the first time that GNU addr2line meets an
 * inlined Fortran routine without a linkage name, it names the routine around it instead. */
static FILE *ask_addr2line(const struct places *places, const index_vec *asked, const char *path) {
    const int questions = memfd_create("addresses", MFD_CLOEXEC),
              answers = memfd_create("lines", MFD_CLOEXEC);
    for (size_t i = 0; i < asked->count; i++) {
        const uint64_t address = places->all.items[asked->items[i]].place.address;
        dprintf(questions, "0x%lx\n0x%lx\n", address, address);
    }
    lseek(questions, 0, SEEK_SET);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, questions, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, answers, STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    const char *const arguments[] = {"addr2line", "-f", "-C", "-e", path, NULL};
    pid_t child;
    int status = -1;
    if (posix_spawnp(&child, arguments[0], &actions, NULL, (char *const *)arguments, environ) == 0)
        waitpid(child, &status, 0);
    posix_spawn_file_actions_destroy(&actions);
    close(questions);
    if (status != 0) {
        close(answers);
        return NULL;
    }
    lseek(answers, 0, SEEK_SET);
    return fdopen(answers, "r");
}

struct answer {
    char *routine;
    char *line; /* "file:line", perhaps with " (discriminator N)"; unknown parts are "??", "?" or 0 */
    size_t routine_capacity;
    size_t line_capacity;
};

static bool read_answer(FILE *answers, struct answer *answer) {
    if (getline(&answer->routine, &answer->routine_capacity, answers) <= 0 ||
        getline(&answer->line, &answer->line_capacity, answers) <= 0)
        return false;
    answer->routine[strcspn(answer->routine, "\n")] = '\0';
    return true;
}

/* False if there is no debug information for the place. Code that the compiler made up has a file but no
 * line. */
static bool take_answer(struct places *places, struct source_place *source, const struct answer *answer,
                        struct elf_names *names, const struct elf_symbol *symbol) {
    const char *colon = strrchr(answer->line, ':');
    source->line = colon ? (uint32_t)strtoul(colon + 1, NULL, 10) : 0;
    if (source->line == 0)
        return answer->line[0] == '/';
    source->file = places_keep(places, (struct text){answer->line, (size_t)(colon - answer->line)});
    if (answer->routine[0] != '?' && !(symbol && strcmp(symbol->name, answer->routine) == 0))
        source->routine =
            places_keep(places, text_of(elf_name_in_source(names, answer->routine, source->file).text));
    return true;
}

bool is_system_library(const char *path) {
    return strncmp(path, "/usr/lib", strlen("/usr/lib")) == 0 || strncmp(path, "/lib", strlen("/lib")) == 0;
}

static const char *explain_missing_line(struct places *places, const char *path,
                                        const struct elf_symbols *symbols) {
    if (is_system_library(path))
        return add_hint(places, "System libraries",
                        "have no line tables; their debug packages give more routines");
    return add_hint(places, path,
                    symbols->is_stripped
                        ? "is stripped; build it with -g and do not strip it to get routines and source lines"
                        : "has code without a line table; compile with -g to get source lines");
}

/* Such as the stubs that call shared libraries, which have no lines however the program is compiled. */
static bool is_linker_code(const struct elf_symbols *symbols, const struct elf_symbol *symbol) {
    return !symbol && !symbols->is_stripped;
}

static void look_up(struct places *places, const index_vec *asked, const char *path) {
    struct elf_names names = {0};
    elf_symbols_load(&names.symbols, path);
    FILE *answers = ask_addr2line(places, asked, path);
    struct answer answer = {0};
    for (size_t i = 0; i < asked->count; i++) {
        struct source_place *source = &places->all.items[asked->items[i]];
        const struct elf_symbol *symbol = elf_symbols_find(&names.symbols, source->place.address);
        if (symbol) {
            source->routine = places_keep(places, text_of(elf_name_of(&names, symbol).text));
            source->offset -= symbol->address;
        }
        bool is_answered = answers != NULL;
        for (int32_t time = 0; is_answered && time < 2; time++)
            is_answered = read_answer(answers, &answer);
        if (!is_answered)
            source->hint =
                add_hint(places, "addr2line", "could not be run; install binutils to get source lines");
        else if (!take_answer(places, source, &answer, &names, symbol) &&
                 !is_linker_code(&names.symbols, symbol))
            source->hint = explain_missing_line(places, path, &names.symbols);
    }
    if (answers)
        fclose(answers);
    free(answer.routine);
    free(answer.line);
    elf_names_free(&names);
}

static void resolve_module(struct places *places, const index_vec *asked, const struct module *module) {
    const char *path = run_text(places->run, module->path).start;
    if (path[0] == '[') /* [vdso] and the like are no files */
        return;
    const char *refusal = refuse_module(places, module, path);
    for (size_t i = 0; i < asked->count; i++)
        places->all.items[asked->items[i]].hint = refusal;
    if (!refusal)
        look_up(places, asked, path);
}

static int by_module(const void *a, const void *b, void *context) {
    const struct source_place *all = context;
    const struct place ours = all[*(const uint32_t *)a].place, theirs = all[*(const uint32_t *)b].place;
    return ours.module != theirs.module ? ORDER(ours.module, theirs.module)
                                        : ORDER(ours.address, theirs.address);
}

void places_resolve(struct places *places) {
    SCOPED_VEC index_vec order = {0}, asked = {0};
    for (uint32_t i = 0; i < places->all.count; i++)
        VEC_PUSH(order, i);
    if (order.count > 0)
        qsort_r(order.items, order.count, sizeof *order.items, by_module, places->all.items);
    for (size_t i = 0; i < order.count; i++) {
        const uint32_t module = places->all.items[order.items[i]].place.module;
        VEC_PUSH(asked, order.items[i]);
        if (i + 1 < order.count && places->all.items[order.items[i + 1]].place.module == module)
            continue;
        resolve_module(places, &asked, &places->run->modules.items[module]);
        asked.count = 0;
    }
}

const struct source_place *places_find(const struct places *places, struct place place) {
    static const struct source_place unknown = {.place.module = NONE};
    const uint64_t found = map_get(&places->index, place_hash(place));
    return found ? &places->all.items[found - 1] : &unknown;
}

void places_free(struct places *places) {
    VEC_FREE(places->all);
    VEC_FREE(places->hints);
    map_free(&places->index);
    names_free(&places->texts);
}

struct place_label places_label(const struct places *places, struct place place, bool with_folder) {
    const struct source_place *source = places_find(places, place);
    struct place_label label = {"unknown"};
    if (source->place.module == NONE)
        return label;
    const char *module = basename(run_text(places->run, places->run->modules.items[place.module].path).start);
    if (source->file)
        snprintf(label.text, sizeof label.text, "%s:%u", with_folder ? source->file : basename(source->file),
                 source->line);
    else if (source->routine)
        snprintf(label.text, sizeof label.text, "%s+0x%lx in %s", source->routine, source->offset, module);
    else
        snprintf(label.text, sizeof label.text, "%s+0x%lx", module, source->offset);
    return label;
}

struct place_label code_place(const struct code_parts *code) {
    struct place_label label = {""};
    struct text file = code ? code->file : text_of("");
    for (struct text rest = file; rest.length > 0;)
        file = text_split(&rest, "/");
    if (file.length > 0 && code->first_line > 0)
        snprintf(label.text, sizeof label.text, "%.*s:%u", (int)MIN(file.length, NAME_MAX), file.start,
                 code->first_line);
    return label;
}
