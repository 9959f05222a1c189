#include "cli/wrapper/tau_options.h"

#include "base/files.h"
#include "base/message.h"
#include "cli/wrapper/response_file.h"
#include "instrument/scan/syntax.h"

#include <ctype.h>

/* The first line of src/packaging/tau/Makefile.in has it. */
#define STUB_MARK "libphase's stub Makefile"

static const struct switch_option {
    const char *name;
    uint32_t sets, clears;
} switch_options[] = {
    {"-optVerbose", SWITCH_VERBOSE, SWITCH_QUIET},
    {"-optQuiet", SWITCH_QUIET, SWITCH_VERBOSE},
    {"-optKeepFiles", SWITCH_KEEP_FILES},
    {"-optNoRevert", SWITCH_NO_REVERT},
    {"-optRevert", 0, SWITCH_NO_REVERT},
    {"-optMemDbg", SWITCH_MEMORY},
    {"-optDetectMemoryLeaks", SWITCH_MEMORY},
    {"-optLinkOnly", SWITCH_LINK_ONLY},
    {"-optDisable", SWITCH_DISABLE},
    {"-tau:verbose", SWITCH_VERBOSE, SWITCH_QUIET},
    {"-tau:keepfiles", SWITCH_KEEP_FILES},
    /* These ask for what happens anyway. */
    {"-optCompInst"},
    {"-optPDTInst"},
    {"-optNoCompInst"},
    {"-optPreProcess"},
    {"-optShared"},
    {"-optMpi"},
    {"-tau:compinst"},
    {"-tau:pdtinst"},
};

/* Intel's compilers have -opt-report and the like, and to GCC -options.o names an output. The questions among
 * the -tau: words stay on the line, for the script to answer. */
static bool is_option(const char *word) {
    struct text name = text_of(word);
    if (text_take(&name, "-tau:"))
        return !is_any(name, "help show showcompiler showincludes showlibs showsharedlibs");
    return strncmp(word, "-opt", strlen("-opt")) == 0 && isupper((uint8_t)word[strlen("-opt")]);
}

/* Without its value, in which autoconf could find what it takes for a linker's option. */
static void ignore(struct tau_options *options, const char *word) {
    const char *name = word_of("%.*s", (int)strcspn(word, "="), word);
    for (size_t i = 0; i < options->ignored.words.count; i++)
        if (strcmp(options->ignored.words.items[i], name) == 0)
            return;
    ADD_WORDS(&options->ignored, name);
}

/* Of the options of TAU's instrumentor, only "-f FILE" has a meaning here. */
static void read_instrumentors_options(struct tau_options *options, const char *value) {
    struct arguments list = {0};
    add_split(&list, value);
    for (size_t i = 0; i < list.words.count; i++)
        if (strcmp(list.words.items[i], "-f") == 0 && i + 1 < list.words.count)
            options->select_path = list.words.items[++i];
        else
            ignore(options, "-optTau");
    VEC_FREE(list.words);
}

static void read_option(struct tau_options *options, const char *word) {
    for (size_t i = 0; i < COUNT_OF(switch_options); i++)
        if (strcmp(word, switch_options[i].name) == 0) {
            options->switches = (options->switches & ~switch_options[i].clears) | switch_options[i].sets;
            return;
        }
    struct text value = text_of(word);
    if (text_take(&value, "-optTauSelectFile="))
        options->select_path = word_of("%.*s", TEXT_ARGUMENTS(text_trim(value, " \"'")));
    else if (text_take(&value, "-optTau="))
        read_instrumentors_options(options, value.start);
    else if (text_take(&value, "-optCompile="))
        add_split(&options->for_compiling, value.start);
    else if (take_any(&value, "-optTauDefs= -optTauIncludes="))
        add_split(&options->for_c, value.start);
    else if (text_take(&value, "-optLinking="))
        add_split(&options->for_linking, value.start);
    else
        ignore(options, word);
}

static void read_list(struct tau_options *options, const char *text) {
    struct arguments list = {0};
    add_split(&list, text);
    for (size_t i = 0; i < list.words.count; i++)
        read_option(options, list.words.items[i]);
    VEC_FREE(list.words);
}

/* A caret stands for a blank, for builds that cannot quote. */
static const char *with_blanks(const char *value) {
    char *text = (char *)word_of("%s", value);
    for (char *caret = text; (caret = strchr(caret, '^'));)
        *caret = ' ';
    return text;
}

static bool begins_as_our_stub(const char *path) {
    char start[128];
    file_read_start(path, start, sizeof start);
    return strstr(start, STUB_MARK);
}

/* For make to include a path with blanks, the variable must have a backslash before each. */
static bool is_our_stub(const char *path) {
    struct arguments unescaped = {0};
    add_split(&unescaped, path);
    const bool is_ours = begins_as_our_stub(path) ||
                         (unescaped.words.count == 1 && begins_as_our_stub(unescaped.words.items[0]));
    VEC_FREE(unescaped.words);
    return is_ours;
}

static uint32_t tags_of(const char *stub_path) {
    uint32_t tags = 0;
    for (struct text rest = text_of(basename(stub_path)); rest.length > 0;) {
        const struct text tag = text_split(&rest, "-");
        tags |= text_is(tag, "serial")             ? TAG_SERIAL
                : is_any(tag, "openmp opari ompt") ? TAG_OPENMP
                : text_is(tag, "pthread")          ? TAG_PTHREAD
                                                   : 0U;
    }
    return tags;
}

void tau_options_take(struct tau_options *options, struct arguments *line, const char *defaults) {
    struct arguments direct = {0};
    size_t kept = 0;
    for (size_t i = 0; i < line->words.count; i++) {
        const char *word = line->words.items[i];
        struct text value = text_of(word);
        const bool has_next = i + 1 < line->words.count;
        if (has_next && text_is(value, "-tau:options"))
            defaults = line->words.items[++i];
        else if (has_next && text_is(value, "-tau:makefile"))
            options->stub_path = line->words.items[++i];
        else if (text_take(&value, "-tau_options="))
            defaults = with_blanks(value.start);
        else if (text_take(&value, "-tau_makefile="))
            options->stub_path = value.start;
        else if (is_option(word))
            ADD_WORDS(&direct, word);
        else
            line->words.items[kept++] = word;
    }
    line->words.count = kept;
    read_list(options, text_of(defaults).start);
    for (size_t i = 0; i < direct.words.count; i++)
        read_option(options, direct.words.items[i]);
    VEC_FREE(direct.words);
    options->tags = tags_of(text_of(options->stub_path).start);
}

void tau_options_tell(const struct tau_options *options) {
    const char *list = "";
    for (size_t i = 0; i < options->ignored.words.count; i++)
        list = word_of("%s%s%s", list, i > 0 ? ", " : "", options->ignored.words.items[i]);
    const char *stub = options->stub_path;
    if (stub && *stub && !is_our_stub(stub))
        list = word_of("%s%sthe contents of %s, which is not " STUB_MARK, list, *list ? " and " : "", stub);
    if (*list)
        message("ignoring %s", list);
}

const char *tau_options_for_step(const struct tau_options *options) {
    const uint32_t switches = options->switches;
    return word_of("%s%s%s", switches & SWITCH_KEEP_FILES ? ",-optKeepFiles" : "",
                   switches & SWITCH_NO_REVERT ? ",-optNoRevert" : "",
                   switches & SWITCH_MEMORY ? ",-optMemDbg" : "");
}
