#include "cli/wrapper/compiler_line.h"

#include "base/files.h"
#include "instrument/scan/syntax.h"

#include <sys/stat.h>

#define C_SUFFIXES ".c .C .cc .cpp .cxx .c++ .CPP"

/* For the options whose value matters here, or may look like a source or an option without being one. */
static bool takes_as_value(enum compiler_family family, struct text option, const char *next) {
    if (is_any(option, "-I -J -D -x -fintrinsic-modules-path")) /* to IBM's compiler, -D alone is an option */
        return !(file_type_of(next).is_fortran && is_regular_file(next));
    return is_any(option,
                  "-o -MF -MT -MQ -include -imacros -dumpbase -Xlinker -Xassembler -Xpreprocessor -Xflang") ||
           (family == FAMILY_F951 && is_any(option, "-MD -MMD"));
}

/* Cray's compiler takes the values of -f, -e and -d joined or apart. */
static struct text joined_option(struct text option, const char *next) {
    return next && is_any(option, "-f -e -d") ? text_of(word_of("%s%s", option.start, next)) : option;
}

static void read_gcc_option(struct compiler_line *line, struct text option) {
    struct source_options *source = &line->source;
    if (is_any(option, "-E -MM -fsyntax-only -###") ||
        (text_is(option, "-M") && line->family >= FAMILY_FLANG))
        line->stage = STAGE_NO_CODE;
    else if (is_any(option, "-c -S"))
        line->stage = MAX(line->stage, STAGE_COMPILE);
    else if (is_any(option, "-nocpp -fpreprocessed"))
        line->cpp = CPP_NEVER;
    else if (text_is(option, "-cpp") || take_any(&option, "-cpp="))
        line->cpp = CPP_ALWAYS;
    else if (is_any(option, "-ffixed-form -ffree-form"))
        source->form = text_is(option, "-ffixed-form") ? FORM_FIXED : FORM_FREE;
    else if (take_any(&option, "-ffixed-line-length- -ffixed-line-length="))
        source->fixed_width = line_width_of(option.start);
    else if (take_any(&option, "-ffree-line-length-"))
        source->free_width = line_width_of(option.start);
    else if (is_any(option, "-fd-lines-as-code -fd-lines-as-comments"))
        source->has_debug_lines = text_is(option, "-fd-lines-as-code");
    else if (is_any(option, "-fno-automatic -fmax-stack-var-size=0 -fautomatic"))
        source->saves_all = !text_is(option, "-fautomatic");
    else if (is_any(option, "-MD -MMD"))
        line->writes_dependencies = true;
    else if (take_any(&option, "-std= --std="))
        line->standard = option.start;
}

/* To Fujitsu's compiler, -M names the folder for modules, and to Cray's the numbers of messages to drop. */
static bool asks_for_rules_only(struct text option, const char *next) {
    struct stat status;
    return text_is(option, "-M") &&
           !(next && (stat(next, &status) == 0 ? S_ISDIR(status.st_mode) : is_digit(next[0])));
}

/* As Intel, NVIDIA, Cray, NAG, IBM and Fujitsu spell them. Line lengths need no list, since the compiler is
 * put to the test. */
static void read_vendors_option(struct compiler_line *line, struct text option, const char *next) {
    struct source_options *source = &line->source;
    if (is_any(option, "-P -F -EP -eP -preprocess-only -syntax-only -qnoobject -dryrun") ||
        asks_for_rules_only(option, next))
        line->stage = STAGE_NO_CODE;
    else if (is_any(option, "-nofpp -no-cpp -qnopreprocess -dT -dZ"))
        line->cpp = CPP_NEVER;
    else if (is_any(option, "-fpp -Cpp -Mpreprocess -qpreprocess -eT -eZ"))
        line->cpp = CPP_ALWAYS;
    else if (is_any(option, "-fixed -FI -nofree -Mfixed -Mnofree -Mnofreeform -ffixed -Fixed") ||
             take_any(&option, "-qfixed"))
        source->form = FORM_FIXED;
    else if (is_any(option, "-free -FR -nofixed -Mfree -Mfreeform -ffree -Free") ||
             take_any(&option, "-qfree"))
        source->form = FORM_FREE;
    else if (is_any(option, "-d-lines -Mdlines -qdlines -ed"))
        source->has_debug_lines = true;
    else if (is_any(option, "-save -noauto -Msave -qsave -qsave=all -ev"))
        source->saves_all = true;
    else if (take_any(&option, "-gen-dep"))
        line->writes_dependencies = true;
}

static enum word_role role_of_option(struct text option) {
    if (is_any(option, "-c -S"))
        return WORD_STAGE;
    if (text_is(option, "-P"))
        return WORD_NO_MARKERS;
    if (text_is(option, "-w"))
        return WORD_NO_WARNINGS;
    if (is_any(option, "-MD -MMD -MP -MG") || take_any(&option, "-MF -MT -MQ"))
        return WORD_DEPENDENCIES;
    if (take_any(&option, "-cpp=") || is_any(option, "-C -CC -H -dD -dI -dM -dN -dU"))
        return WORD_GCC_CPP;
    /* Vendors' options such as -openmp and -otype= start the same way. */
    return text_is(option, "-o") ||
                   (take_any(&option, "-o") && strpbrk(option.start, "./") && !strchr(option.start, '='))
               ? WORD_OUTPUT
               : WORD_OTHER;
}

/* `value` is the next word if the option takes it, else NULL. */
static void read_value(struct compiler_line *line, struct text option, const char *value,
                       const char **language) {
    if (text_is(option, "-r") && line->family >= FAMILY_FLANG)
        line->is_partial_link = true;
    else if (take_any(&option, "-l"))
        line->has_inputs = true;
    else if (take_any(&option, "-I -J -fintrinsic-modules-path= -fintrinsic-modules-path"))
        VEC_PUSH(line->source.include_folders, value ? value : option.start);
    else if (take_any(&option, "-D"))
        VEC_PUSH(line->macros, value ? value : option.start);
    else if (role_of_option(option) == WORD_OUTPUT)
        line->output = value ? value : option.start + strlen("-o");
    else if (take_any(&option, "-x") && line->family >= FAMILY_FLANG)
        *language = value ? value : option.start;
}

static void read_operand(struct compiler_line *line, const char *text, const char *language) {
    if (text[0] == '=' && strcmp(text, "=compiler") != 0) /* NAG's other modes */
        line->stage = STAGE_NO_CODE;
    struct word word = {text, WORD_OTHER, file_type_of(text)};
    struct text rest = text_of(language);
    if (language && strcmp(language, "none") != 0) {
        word.type.is_fixed = word.type.is_fixed || starts_with(rest, "f77");
        word.type.is_fortran = take_any(&rest, "f77 f95");
        word.type.needs_cpp = text_is(rest, "-cpp-input");
    }
    const bool is_file = is_regular_file(text);
    /* f951 is given its source first, and may be given it again. */
    if (line->family == FAMILY_F951)
        word.type = (struct file_type){line->words.count == 1, word.type.is_fixed};
    if (is_file && word.type.is_fortran)
        word.role = WORD_FORTRAN;
    else if (line->family == FAMILY_F951 && line->words.count > 1 &&
             strcmp(text, line->words.items[1].text) == 0)
        word.role = WORD_GCC_CPP;
    else if (is_file && is_any(text_of(strrchr(text, '.')), C_SUFFIXES " .cu .s .S .o .a .so"))
        word.role = WORD_FOREIGN_INPUT;
    line->source_count += word.role == WORD_FORTRAN;
    line->has_inputs |= is_file || text[0] == '@' || text[0] == '-';
    VEC_PUSH(line->words, word);
}

/* To gfortran, other vendors' directives are comments, and so are OpenMP and OpenACC unless it is asked for
 * them. Only its f951 shows every option, so any other compiler is taken to obey them all. */
static void read_gnu_directives(struct compiler_line *line) {
    const bool has_openmp = has_word(line, "-fopenmp") || has_word(line, "-fopenmp-simd");
    line->source.lacks_openmp = !has_openmp;
    line->source.tasks_see_own_thread = true;
    line->source.sentinels =
        word_of("gcc$%s%s", has_openmp ? " $omp" : "", has_word(line, "-fopenacc") ? " $acc" : "");
}

void compiler_line_read(struct compiler_line *line, const struct arguments *arguments,
                        enum compiler_family family) {
    const char *const *words = arguments->words.items;
    *line =
        (struct compiler_line){.family = family, .stage = family == FAMILY_F951 ? STAGE_COMPILE : STAGE_LINK};
    VEC_PUSH(line->words, {words[0], WORD_OTHER});
    const char *language = NULL;
    for (size_t i = 1; i < arguments->words.count; i++) {
        const struct text word = text_of(words[i]);
        const char *next = i + 1 < arguments->words.count ? words[i + 1] : NULL;
        if (first_of(word) != '-' || word.length == 1) {
            read_operand(line, word.start, language);
            continue;
        }
        const bool has_value = next && takes_as_value(family, word, next);
        read_gcc_option(line, word);
        if (family < FAMILY_FLANG)
            read_vendors_option(line, joined_option(word, next), next);
        read_value(line, word, has_value ? next : NULL, &language);
        VEC_PUSH(line->words, {word.start, role_of_option(word)});
        if (has_value)
            VEC_PUSH(line->words, {words[++i], role_of_option(word)});
    }
    if (family == FAMILY_F951)
        read_gnu_directives(line);
}

void compiler_line_free(struct compiler_line *line) {
    VEC_FREE(line->words);
    VEC_FREE(line->macros);
    VEC_FREE(line->source.include_folders);
}

bool has_word(const struct compiler_line *line, const char *text) {
    for (size_t i = 0; i < line->words.count; i++)
        if (strcmp(line->words.items[i].text, text) == 0)
            return true;
    return false;
}

bool is_c_source(const struct word *word) {
    return word->role == WORD_FOREIGN_INPUT && is_any(text_of(strrchr(word->text, '.')), C_SUFFIXES);
}

bool has_c_source(const struct compiler_line *line) {
    for (size_t i = 0; i < line->words.count; i++)
        if (is_c_source(&line->words.items[i]))
            return true;
    return false;
}

void add_line(struct arguments *arguments, const struct compiler_line *line, uint32_t dropped) {
    for (size_t i = 0; i < line->words.count; i++)
        if (!(line->words.items[i].role & dropped))
            ADD_WORDS(arguments, line->words.items[i].text);
}

void add_line_for(struct arguments *arguments, const struct compiler_line *line, uint32_t dropped,
                  const struct word *source, const char *path) {
    dropped |= WORD_FORTRAN | WORD_FOREIGN_INPUT | WORD_OUTPUT | WORD_STAGE;
    for (const struct word *word = line->words.items; word < line->words.items + line->words.count; word++)
        if (word == source || !(word->role & dropped))
            ADD_WORDS(arguments, word == source ? path : word->text);
}

size_t command_length(const struct compiler_line *line) {
    size_t count = 1;
    while (count < line->words.count && line->words.items[count].role == WORD_OTHER &&
           !strchr("-@", line->words.items[count].text[0]))
        count++;
    return count;
}
