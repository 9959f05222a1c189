#include "report/places.h"

#include "base/elf_notes.h"
#include "base/elf_symbols.h"
#include "report/terminal.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *keep(struct places *places, struct text text) {
    return name_new(&places->storage, text.start, text.length, 0)->text;
}

static void add_hint(struct places *places, const char *path, const char *words) {
    char hint[1024];
    snprintf(hint, sizeof hint, "%s %s", path, words);
    for (size_t i = 0; i < places->hints.count; i++)
        if (strcmp(places->hints.items[i], hint) == 0)
            return;
    VEC_PUSH(places->hints, keep(places, text_of(hint)));
}

void places_ask(struct places *places, struct place place) {
    if (place.module != NONE &&
        map_number(&places->index, place_hash(place), places->all.count) == places->all.count)
        VEC_PUSH(places->all, {.place = place, .offset = place.address});
}

static bool is_as_it_ran(struct places *places, const struct module *module, const char *path) {
    struct elf_identity identity;
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    const bool is_readable = descriptor >= 0 && elf_identify(descriptor, 0, &identity);
    if (descriptor >= 0)
        close(descriptor);
    const bool is_same = is_readable && text_is(run_text(places->run, module->build_id), identity.build_id);
    if (!is_same)
        add_hint(places, path,
                 is_readable ? "was rebuilt since the run; run it again to get source lines"
                             : "cannot be read; put it back to get source lines");
    return is_same;
}

/* Gives addr2line's answers, one line for each place in the module, or NULL. */
static FILE *ask_addr2line(const struct places *places, uint32_t module, const char *path) {
    const int questions = memfd_create("addresses", MFD_CLOEXEC),
              answers = memfd_create("lines", MFD_CLOEXEC);
    for (size_t i = 0; i < places->all.count; i++)
        if (places->all.items[i].place.module == module)
            dprintf(questions, "0x%lx\n", places->all.items[i].place.address);
    lseek(questions, 0, SEEK_SET);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, questions, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, answers, STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    const char *const arguments[] = {"addr2line", "-e", path, NULL};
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

/* An answer is "file:line", perhaps with " (discriminator N)"; unknown parts are "??", "?" or 0. */
static bool take_answer(struct places *places, struct source_place *source, const char *answer) {
    const char *colon = strrchr(answer, ':');
    source->line = colon ? (uint32_t)strtoul(colon + 1, NULL, 10) : 0;
    if (source->line > 0)
        source->file = keep(places, (struct text){answer, (size_t)(colon - answer)});
    return source->line > 0;
}

static void resolve_module(struct places *places, uint32_t module) {
    const struct module *stored = &places->run->modules.items[module];
    const char *path = run_text(places->run, stored->path).start;
    if (!is_as_it_ran(places, stored, path))
        return;
    struct elf_symbols symbols;
    elf_symbols_load(&symbols, path);
    FILE *answers = ask_addr2line(places, module, path);
    char *answer = NULL;
    size_t capacity = 0;
    bool has_lines = false;
    for (size_t i = 0; i < places->all.count; i++) {
        struct source_place *source = &places->all.items[i];
        if (source->place.module != module)
            continue;
        const struct elf_symbol *symbol = elf_symbols_find(&symbols, source->place.address);
        if (symbol) {
            source->routine = keep(places, text_of(symbol->name));
            source->offset -= symbol->address;
        }
        if (answers && getline(&answer, &capacity, answers) > 0)
            has_lines |= take_answer(places, source, answer);
    }
    if (!answers)
        add_hint(places, "addr2line", "could not be run; install binutils to get source lines");
    else if (!has_lines)
        add_hint(places, path, "has no line table; compile with -g to get source lines");
    if (answers)
        fclose(answers);
    free(answer);
    elf_symbols_free(&symbols);
}

void places_resolve(struct places *places) {
    VEC(bool) is_resolved = {0};
    VEC_RESIZE(is_resolved, places->run->modules.count);
    for (size_t i = 0; i < places->all.count; i++) {
        const uint32_t module = places->all.items[i].place.module;
        if (!is_resolved.items[module])
            resolve_module(places, module);
        is_resolved.items[module] = true;
    }
    VEC_FREE(is_resolved);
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
    arena_free(&places->storage);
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

void places_print_hints(const struct places *places) {
    for (size_t i = 0; i < places->hints.count; i++)
        print_wrapped(text_of(places->hints.items[i]), 0);
}
