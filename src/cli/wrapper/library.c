/* The words by which a compiler finds libphase. */
#include "cli/wrapper/build.h"

#include "cli/common/prefix.h"
#include "select/generated_code.h"

/* NAG's compiler hands -Wl to a C compiler, not to the linker. */
static void add_linker_word(struct arguments *arguments, const struct build *build, const char *word) {
    ADD_WORDS(arguments, word_of(build->line.family == FAMILY_NAG ? "-Wl,-Wl,,%s" : "-Wl,%s", word));
}

/* CMake and autoconf read a link made with -v to learn what Fortran objects need when another language does
 * the link. They keep -l options and archives, but no run path. So they are shown the archive, from which
 * this link takes nothing, and the library comes under an option that they pass over. */
static void add_library_itself(struct arguments *arguments, const struct build *build) {
    if (!has_word(&build->line, "-v")) {
        ADD_WORDS(arguments, "-lphase");
        return;
    }
    add_linker_word(arguments, build, "--library=phase");
    add_linker_word(arguments, build, word_of("%s/libphase.a", library_folder()));
}

/* The compiler's own modules come first, since those beside the headers may be another compiler's. */
void add_include_folders(struct arguments *arguments, const struct build *build) {
    if (build->module_folder)
        ADD_WORDS(arguments, word_of("-I%s", build->module_folder));
    ADD_WORDS(arguments, word_of("-I%s", include_folder()));
}

void add_library(struct arguments *arguments, const struct build *build) {
    const struct compiler_line *line = &build->line;
    if (!line->has_inputs || line->family == FAMILY_F951)
        return;
    if (line->stage != STAGE_LINK || line->source_count > 0 || (build->stands_for_tau && has_c_source(line)))
        add_include_folders(arguments, build);
    if (line->stage != STAGE_LINK || line->is_partial_link)
        return;
    ADD_WORDS(arguments, word_of("-L%s", library_folder()));
    add_linker_word(arguments, build, word_of("-rpath=%s", library_folder()));
    /* Not as a plain word, which after -x would be taken for a source. */
    add_linker_word(arguments, build, word_of("%s/libphase_keep.o", library_folder()));
    add_library_itself(arguments, build);
    if (build->stands_for_tau)
        add_system_libraries(arguments);
    else
        ADD_WORDS(arguments, "-lpthread");
    for (struct text rest = text_of(WRAPPED_FUNCTIONS);
         rest.length > 0 && rules_have(&build->rules, RULE_MEMORY);) {
        const struct text name = text_split(&rest, " ");
        add_linker_word(arguments, build, word_of("--wrap=%.*s", (int)name.length, name.start));
    }
}

int run_plain(const struct build *build, struct held_output *held) {
    struct arguments arguments = {0};
    add_line(&arguments, &build->line, 0);
    add_library(&arguments, build);
    return run_arguments(&arguments, held);
}
