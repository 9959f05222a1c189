#include "profile/tau/read/frames.h"

#include "base/compiler.h"
#include "profile/tau/marks.h"
#include "profile/tau/names.h"
#include "profile/tau/rows.h"

/* With a line for each sample, the name of a call begins with the place that it leads to. */
#define CALLEE_END " [@] "

enum tau_frame_kind tau_take_frame_mark(struct text *name) {
    static const struct {
        const char *mark;
        enum tau_frame_kind kind;
    } marks[] = {
        {TAU_SAMPLE_MARK, FRAME_SAMPLE},   {TAU_UNWIND_MARK, FRAME_UNWIND},
        {TAU_CONTEXT_MARK, FRAME_CONTEXT}, {"[INTERMEDIATE] ", FRAME_CONTEXT},
        {"[SUMMARY] ", FRAME_SUMMARY},
    };
    struct text rest = text_trim(*name, " ");
    for (size_t i = 0; text_begins(rest, "[") && i < COUNT_OF(marks); i++) {
        if (text_take(&rest, marks[i].mark)) {
            *name = rest;
            return marks[i].kind;
        }
    }
    return FRAME_OF_TIMER;
}

static struct text before(struct text text, const char *mark) {
    const char *found = text_find(text, mark);
    return found ? text_between(text.start, found) : text;
}

static struct text last_part_of(struct text path) {
    const char *slash = memrchr(path.start, '/', path.length);
    return slash ? text_from(path, slash + 1) : path;
}

static bool is_library(struct text path) {
    const struct text name = last_part_of(path);
    return text_is(name, "[vdso]") || text_find(name, ".so.") ||
           (name.length > strlen(".so") && text_is(text_from(name, name.start + name.length - 3), ".so"));
}

/* Of "UNRESOLVED /lib/libm.so.6 ADDR 0x7f12", less the first word. The address was that of one process. */
static struct tau_frame unresolved(struct text rest) {
    const struct text none = text_of(""), module = text_trim(before(rest, " ADDR 0x"), " ");
    return (struct tau_frame){none, none, 0, text_is(module, TAU_UNKNOWN_MODULE) ? none : module};
}

/* Where TAU has a line, it does not name the library. The file tells if that is TAU's own, or one with a
 * debug package, whose folder then stands for it. Empty for any other file. */
static struct text library_of(struct text file) {
    if (text_find(file, "/src/Profile/"))
        return text_of(TAU_OWN_LIBRARY);
    return text_take(&file, "/usr/src/debug/") ? before(text_trim(file, "/"), "/") : text_of("");
}

static bool is_unknown(struct text text) {
    return text.length == 0 || text_is(text, "(unknown)") || text_is(text, "??");
}

struct tau_frame tau_frame_of(struct text name) {
    name = before(name, " " TAU_THROTTLED_MARK); /* a sample in a throttled timer has its mark */
    for (const char *end; (end = text_find(name, CALLEE_END));)
        name = text_from(name, end + strlen(CALLEE_END));
    if (text_is(name, TAU_UNRESOLVED) || text_begins(name, TAU_UNRESOLVED " "))
        return unresolved(text_from(name, name.start + strlen(TAU_UNRESOLVED)));
    const struct text none = text_of("");
    struct text by_file = name;
    if (text_take(&by_file, "[{")) /* TAU_EBS_RESOLUTION=file */
        return (struct tau_frame){last_part_of(before(by_file, "}")), none, 0, none, true};
    const struct code_parts parts = tau_name_parts(name);
    const struct text library = library_of(parts.file);
    if (library.length > 0)
        return (struct tau_frame){is_unknown(parts.title) ? none : parts.title, none, 0, library};
    const bool has_line = parts.first_line > 0 && !is_unknown(parts.file);
    const char *in_library = text_find(parts.title, TAU_IN_LIBRARY "/");
    const struct text routine = in_library ? text_between(parts.title.start, in_library) : parts.title;
    const struct text module = in_library ? text_from(parts.title, in_library + strlen(TAU_IN_LIBRARY))
                               : !has_line && is_library(parts.file) ? parts.file
                                                                     : none;
    return (struct tau_frame){is_unknown(routine) ? none : routine, has_line ? parts.file : none,
                              has_line ? parts.first_line : 0, module};
}
