#include "profile/source/addr2line.h"

#include "base/files.h"
#include "base/whole_file.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NOT_FOUND_STATUS = 127 };

/* Each address is asked twice: the first time that GNU addr2line meets an inlined Fortran routine without a
 * linkage name, it names the routine around it instead. */
static int put_questions(const struct elf_names *names, const struct locations *locations,
                         bool (*is_wanted)(const struct elf_symbol *symbol)) {
    const int questions = memfd_create("addresses", MFD_CLOEXEC);
    char buffer[4096];
    struct output output = output_to_descriptor(questions, buffer, sizeof buffer);
    for (size_t i = 0; i < locations->all.count; i++) {
        const uint64_t address = locations->all.items[i].address;
        if (is_wanted(elf_symbols_find(&names->symbols, address)))
            put_format(&output, "0x%lx\n0x%lx\n", address, address);
    }
    output_flush(&output);
    lseek(questions, 0, SEEK_SET);
    return questions;
}

static enum lack run(const char *path, int questions, int answers, int complaints) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, questions, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, answers, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, complaints, STDERR_FILENO);
    const char *const arguments[] = {"addr2line", "-a", "-f", "-i", "-C", "-e", path, NULL};
    pid_t child;
    int status = -1;
    if (posix_spawnp(&child, arguments[0], &actions, NULL, (char *const *)arguments, environ) == 0)
        waitpid(child, &status, 0);
    posix_spawn_file_actions_destroy(&actions);
    if (status == -1 || (WIFEXITED(status) && WEXITSTATUS(status) == NOT_FOUND_STATUS))
        return LACKS_ADDR2LINE;
    /* It complains of DWARF that it does not know, and still ends with 0. */
    return status != 0 || lseek(complaints, 0, SEEK_END) > 0 ? LACKS_NEWER_ADDR2LINE : LACKS_NOTHING;
}

/* The answer is "file:line", perhaps with " (discriminator N)"; unknown parts are "??", "?" or 0. */
static void take_line(struct location_pool *pool, struct source_link *link, struct text answer) {
    const char *colon = memrchr(answer.start, ':', answer.length);
    struct text digits = colon ? text_from(answer, colon + 1) : text_of("");
    const bool is_file = !text_begins(answer, "??") && !text_find(answer, "<artificial>");
    link->line = is_file ? (uint32_t)text_take_digits(&digits) : 0;
    link->file = link->line > 0 ? location_pool_keep(pool, text_between(answer.start, colon)) : NULL;
}

/* Takes the pairs of routine and line that follow an address, innermost first. */
static void take_answer(struct elf_names *names, struct location_pool *pool, struct location *location,
                        struct text *answers) {
    const struct elf_symbol *symbol = elf_symbols_find(&names->symbols, location->address);
    struct source_link chain = {0}, *link = NULL;
    while (answers->length > 0 && !text_begins(*answers, "0x")) {
        link = link ? location_pool_link(pool, link) : &chain;
        const char *routine = location_pool_keep(pool, text_split(answers, "\n"));
        const struct text line = text_split(answers, "\n");
        take_line(pool, link, line);
        if (text_begins(line, "/")) /* code that the compiler made up has a file but no line */
            location->lack = LACKS_NOTHING;
        const bool is_outermost = answers->length == 0 || text_begins(*answers, "0x");
        if (symbol && is_outermost && !text_begins(text_of(symbol->name), "_Z"))
            link->routine = location_pool_keep(pool, text_of(elf_name_of(names, symbol).text));
        else if (routine[0] != '?')
            link->routine =
                location_pool_keep(pool, text_of(elf_name_in_source(names, routine, link->file).text));
    }
    if (chain.file) {
        location->innermost = chain;
        location->lack = LACKS_NOTHING;
    }
}

static void take_answers(struct elf_names *names, struct locations *locations, struct text answers) {
    while (answers.length > 0) {
        struct text line = text_split(&answers, "\n");
        uint64_t address;
        if (!text_take(&line, "0x") || !text_to_number(line, 16, &address))
            continue;
        const size_t index = locations_from(locations, address);
        if (index < locations->all.count && locations->all.items[index].address == address)
            take_answer(names, locations->pool, &locations->all.items[index], &answers);
    }
}

enum lack addr2line_locate(const char *path, struct elf_names *names, struct locations *locations,
                           bool (*is_wanted)(const struct elf_symbol *symbol)) {
    const int questions = put_questions(names, locations, is_wanted);
    const int answers = memfd_create("lines", MFD_CLOEXEC), complaints = memfd_create("errors", MFD_CLOEXEC);
    const enum lack lack = run(path, questions, answers, complaints);
    struct whole_file file = {0};
    const off_t size = lseek(answers, 0, SEEK_END);
    if (size > 0 && VEC_RESIZE(file.bytes, (size_t)size) &&
        pread(answers, file.bytes.items, (size_t)size, 0) == size)
        take_answers(names, locations, whole_file_text(&file));
    whole_file_free(&file);
    close(questions);
    close(answers);
    close(complaints);
    return lack;
}
