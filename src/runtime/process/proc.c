#include "runtime/process/proc.h"

#include "base/files.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

struct figure_list {
    struct keyed_figure *figures;
    size_t count;
};

static bool read_figure(struct text line, void *context) {
    const struct figure_list *list = context;
    const struct text key = text_split(&line, ": ");
    for (size_t i = 0; i < list->count; i++) {
        if (!text_is(key, list->figures[i].key))
            continue;
        struct text unit = text_trim(line, " \t");
        uint64_t value;
        if (text_to_number(text_split(&unit, " "), 10, &value))
            list->figures[i].value = text_is(unit, "kB") ? value * KIB : value;
    }
    return true;
}

void proc_read_figures(const char *path, struct keyed_figure *figures, size_t count) {
    for (size_t i = 0; i < count; i++)
        figures[i].value = UNAVAILABLE;
    file_each_line(path, read_figure, &(struct figure_list){figures, count});
}

/* The second field is the program's name in brackets, which may hold blanks and brackets of its own. */
uint64_t proc_stat_field(const char *path, enum stat_field field, char *state) {
    char line[1024];
    file_read_start(path, line, sizeof line);
    const char *name_end = strrchr(line, ')');
    struct text rest = text_trim(text_of(name_end ? name_end + 1 : ""), " ");
    if (state && rest.length > 0)
        *state = rest.start[0];
    for (uint32_t at = 3; at < field; at++)
        text_split(&rest, " ");
    uint64_t figure;
    return text_to_number(text_split(&rest, " "), 10, &figure) ? figure : UNAVAILABLE;
}

uint64_t proc_field_of(uint32_t pid, enum stat_field field, char *state) {
    char path[32];
    struct output text = output_to_string(path, sizeof path);
    put_format(&text, "/proc/%u/stat", pid);
    return proc_stat_field(output_string(&text), field, state);
}

size_t proc_list_ancestors(uint32_t *pids, size_t capacity) {
    size_t count = 0;
    for (uint64_t pid = (uint64_t)getppid(); count < capacity && pid > 1 && pid != UNAVAILABLE;
         pid = proc_field_of((uint32_t)pid, STAT_PARENT, NULL))
        pids[count++] = (uint32_t)pid;
    return count;
}

void proc_each_thread(void (*visit)(uint32_t tid, void *context), void *context) {
    _Alignas(struct dirent64) char entries[2048];
    const int folder = open("/proc/self/task", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return;
    for (long size; (size = syscall(SYS_getdents64, folder, entries, sizeof entries)) > 0;) {
        for (long at = 0; at < size;) {
            const struct dirent64 *entry = (const struct dirent64 *)(entries + at);
            uint64_t tid;
            if (text_to_number(text_of(entry->d_name), 10, &tid))
                visit((uint32_t)tid, context);
            at += entry->d_reclen;
        }
    }
    close(folder);
}
