#include "analysis/variables/source_form.h"

#include "instrument/scan/syntax.h"

enum { MARK_COLUMN = 5, CARD_WIDTH = 80, ANY_WIDTH = 1 << 20 };

/* How many lines make sense in only one form. */
struct signs {
    size_t of_free;
    size_t of_fixed;
    bool of_long_lines;
};

static bool is_fixed_comment(struct text line) {
    const char first = ascii_lower(first_of(line));
    const struct text rest = text_after(line, 1);
    return first == '*' || (first == 'c' && !is_letter(first_of(rest)) && !text_find(rest, "="));
}

/* Columns 73 to 80 may hold a card's number. */
static bool has_code_past_margin(struct text code) {
    const struct text beyond = text_after(code, USUAL_FIXED_WIDTH);
    for (size_t i = 0; i < beyond.length; i++)
        if (char_is_among(beyond.start[i], "(),="))
            return true;
    return code.length > CARD_WIDTH;
}

static void read_signs(struct signs *signs, struct text line, bool follows_ampersand) {
    signs->of_fixed += is_fixed_comment(line) && !follows_ampersand;
    if (char_is_among(ascii_lower(first_of(line)), "cd*#"))
        return;
    struct text code = text_split(&line, "!");
    const struct text visible = text_trim(code, " \t\r");
    if (visible.length == 0 || char_is_among(visible.start[0], "#/"))
        return;
    code.length = (size_t)(visible.start - code.start) + visible.length;
    const size_t indent = code.start[0] == '\t' ? MARK_COLUMN + 1 : (size_t)(visible.start - code.start);
    signs->of_free +=
        (indent < MARK_COLUMN && is_letter(visible.start[0])) ||
        (visible.length > 1 && code.length <= USUAL_FIXED_WIDTH && code.start[code.length - 1] == '&');
    signs->of_fixed += indent == MARK_COLUMN && !is_letter(visible.start[0]) && !follows_ampersand;
    signs->of_long_lines |= has_code_past_margin(code);
}

static bool ends_in(struct text line, char mark) {
    const struct text code = text_trim(text_split(&line, "!"), " \t\r");
    return code.length > 0 && code.start[code.length - 1] == mark;
}

void recognise_source_form(struct dialect *dialect, const char *path, const struct source_text *text) {
    struct signs signs = {0};
    for (uint32_t line = 1; line <= text->lines.count; line++) {
        const struct text before = source_text_line(text, line - 1);
        if (!ends_in(before, '\\'))
            read_signs(&signs, source_text_line(text, line), ends_in(before, '&'));
    }
    const struct file_type type = file_type_of(path);
    if (type.is_fortran && !type.is_fixed)
        dialect->is_fixed = signs.of_fixed > 0 && signs.of_free == 0;
    else
        dialect->is_fixed = signs.of_fixed + type.is_fixed > signs.of_free;
    dialect->width = signs.of_long_lines || !dialect->is_fixed ? ANY_WIDTH : USUAL_FIXED_WIDTH;
}
