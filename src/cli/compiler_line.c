#include "cli/compiler_line.h"

#include "instrument/syntax.h"

/* The options of GCC and flang, and the like of other compilers, that take the next word as their value. */
static const char separate_values[] = "-o -I -J -D -U -L -l -x -B -T -u -z -MF -MT -MQ -include -imacros "
                                      "-isystem -idirafter -iquote -isysroot -iprefix "
                                      "-module -module-dir -fintrinsic-modules-path -Xlinker -Xassembler "
                                      "-Xpreprocessor -Xflang -mllvm -mmlir --param "
                                      "-target -dumpdir -dumpbase -dumpbase-ext -aux-info -wrapper -specs "
                                      "-align -assume -check -warn -fp-model -convert";

static enum word_role role_of_option(struct text option) {
    if (is_any(option, "-c -S"))
        return WORD_STAGE;
    if (is_any(option, "-MD -MMD -MP") || take_any(&option, "-MF -MT -MQ"))
        return WORD_DEPENDENCIES;
    if (is_any(
            option,
            "-cpp -nocpp -fpp -nofpp -Mpreprocess -fpreprocessed -P -C -include -imacros -Xpreprocessor") ||
        take_any(&option, "-D -U -Wp,"))
        return WORD_CPP;
    if (is_any(option, "-shared -rdynamic -Xlinker -T -u -z -s -r -pie -no-pie") ||
        take_any(&option, "-l -L -Wl, -static -fuse-ld="))
        return WORD_LINKER;
    if (take_any(&option, "--select="))
        return WORD_OURS;
    if (!is_any(option, "-openmp -onetrip") && take_any(&option, "-o"))
        return WORD_OUTPUT;
    return is_any(option, "-x") || take_any(&option, "-xf77 -xf95 -xnone") ? WORD_LANGUAGE : WORD_GENERAL;
}

static void read_form(struct source_options *source, struct text option) {
    if (is_any(option, "-ffixed-form -fixed -Mfixed"))
        source->form = FORM_FIXED;
    else if (is_any(option, "-ffree-form -free -Mfree -Mfreeform"))
        source->form = FORM_FREE;
    else if (is_any(option, "-132 -extend-source -Mextend"))
        source->fixed_width = 132;
    else if (take_any(&option, "-ffixed-line-length- -ffixed-line-length="))
        source->fixed_width = line_width_of(option.start);
    else if (take_any(&option, "-ffree-line-length-"))
        source->free_width = line_width_of(option.start);
    else if (is_any(option, "-fopenmp -qopenmp -fiopenmp -openmp -mp -homp") ||
             take_any(&option, "-fopenmp= -mp= -qsmp"))
        source->lacks_openmp = false;
    else if (is_any(option, "-fd-lines-as-code -d-lines -Mdlines"))
        source->has_debug_lines = true;
    else if (is_any(option, "-fno-openmp"))
        source->lacks_openmp = true;
}

/* `value` is the next word if the option takes it, else NULL. */
static void read_option(struct compiler_line *line, struct text option, const char *value) {
    read_form(&line->source, option);
    if (is_any(option, "-E -M -MM -fsyntax-only -###"))
        line->stage = STAGE_NO_CODE;
    else if (is_any(option, "-c -S"))
        line->stage = MAX(line->stage, text_is(option, "-c") ? STAGE_OBJECT : STAGE_ASSEMBLY);
    else if (is_any(option, "-cpp -fpp -Mpreprocess"))
        line->cpp = CPP_ALWAYS;
    else if (is_any(option, "-nocpp -nofpp -fpreprocessed"))
        line->cpp = CPP_NEVER;
    else if (is_any(option, "-MD -MMD"))
        line->writes_dependencies = true;
    else if (text_is(option, "-MP"))
        line->wants_phony_targets = true;
    else if (text_is(option, "-r"))
        line->is_partial_link = true;
    else if (take_any(&option, "-std= --std="))
        line->standard = option.start;
    else if (take_any(&option, "--select="))
        line->select_path = option.start;
    else if (take_any(&option, "-MF"))
        line->dependency_file = value ? value : option.start;
    else if (take_any(&option, "-I"))
        VEC_PUSH(line->source.include_folders, value ? value : option.start);
    else if (role_of_option(option) == WORD_OUTPUT)
        line->output = value ? value : option.start + strlen("-o");
}

static struct word read_input(const char *path, const char *language) {
    struct word word = {path, WORD_INPUT, file_type_of(path), language};
    struct text rest = text_of(language);
    if (language) {
        word.type.is_fixed = word.type.is_fixed || starts_with(rest, "f77");
        word.type.is_fortran = take_any(&rest, "f77 f95");
        word.type.needs_cpp = text_is(rest, "-cpp-input");
    }
    word.role = word.type.is_fortran && path[0] != '-' && path[0] != '@' ? WORD_FORTRAN : WORD_INPUT;
    return word;
}

void compiler_line_read(struct compiler_line *line, char **words, int count) {
    *line = (struct compiler_line){.source.lacks_openmp = true};
    const char *language = NULL;
    for (int i = 0; i < count; i++) {
        const struct text word = text_of(words[i]);
        if (first_of(word) != '-' || word.length == 1) {
            VEC_PUSH(line->words, read_input(words[i], language));
            line->input_count++;
            continue;
        }
        const char *value = i + 1 < count && is_any(word, separate_values) ? words[++i] : NULL;
        const enum word_role role = role_of_option(word);
        read_option(line, word, value);
        if (role == WORD_LANGUAGE)
            language = value ? value : word.start + strlen("-x");
        if (language && strcmp(language, "none") == 0)
            language = NULL;
        VEC_PUSH(line->words, {word.start, role});
        if (value)
            VEC_PUSH(line->words, {value, role});
    }
}
