#include "report/text/terminal.h"

#include "profile/path.h"

#include <langinfo.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <wchar.h>

enum { USUAL_COLUMNS = 100, FEWEST_COLUMNS = 80, ESCAPE_COLUMNS = 4, DOTS = 3 };

const char *style(enum style which) {
    static const char *const sequences[] = {"\033[0m", "\033[1m", "\033[2m", "\033[33m"};
    static int has_colour = -1;
    if (has_colour < 0)
        has_colour = isatty(STDOUT_FILENO) && text_of(getenv("NO_COLOR")).length == 0 &&
                     !text_is(text_of(getenv("TERM")), "dumb");
    return has_colour ? sequences[which] : "";
}

size_t terminal_columns(void) {
    static uint64_t columns;
    struct winsize size;
    if (columns == 0 && (!text_to_number(text_of(getenv("COLUMNS")), 10, &columns) || columns == 0))
        columns =
            ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : USUAL_COLUMNS;
    return MIN(MAX(columns, FEWEST_COLUMNS), UINT16_MAX);
}

bool terminal_has_unicode(void) {
    return strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
}

/* Takes one character off `rest`, prints it if asked, and gives its columns. */
static size_t take_character(struct text *rest, bool prints) {
    size_t length = utf8_printable_length(*rest);
    size_t columns = ESCAPE_COLUMNS;
    if (length > 0) {
        uint32_t code;
        utf8_decode(*rest, &code);
        const int width = wcwidth((wchar_t)code);
        columns = width < 0 ? 1 : (size_t)width;
        if (prints)
            fwrite(rest->start, 1, length, stdout);
    } else {
        length = 1;
        if (prints)
            printf("\\x%02x", (uint8_t)rest->start[0]);
    }
    *rest = (struct text){rest->start + length, rest->length - length};
    return columns;
}

static size_t take_all(struct text text, bool prints) {
    size_t columns = 0;
    while (columns < text.length && text.start[columns] >= ' ' && text.start[columns] <= '~')
        columns++;
    if (columns > 0) {
        if (prints)
            fwrite(text.start, 1, columns, stdout);
        text = (struct text){text.start + columns, text.length - columns};
    }
    while (text.length > 0)
        columns += take_character(&text, prints);
    return columns;
}

size_t text_columns(struct text text) {
    return take_all(text, false);
}

/* The end is kept too: that is where names of a series differ. */
struct cut_text text_cut(struct text text, size_t columns) {
    size_t left = take_all(text, false), used = 0;
    if (left <= columns)
        return (struct cut_text){text, text_of("")};
    const size_t room = columns - MIN(columns, DOTS);
    struct text rest = text;
    for (struct text ahead = rest; used + take_character(&ahead, false) <= room - room / 3;)
        used += take_character(&rest, false);
    const struct text head = text_between(text.start, rest.start);
    for (left -= used; used + left > room;)
        left -= take_character(&rest, false);
    return (struct cut_text){head, rest, true};
}

size_t print_text(struct text text, size_t columns) {
    const struct cut_text cut = text_cut(text, columns);
    size_t used = take_all(cut.head, true);
    if (cut.is_cut)
        used += (size_t)printf("%.*s", (int)MIN(columns, DOTS), "...");
    return used + take_all(cut.tail, true);
}

size_t print_text_start(struct text *text, size_t columns) {
    size_t used = 0;
    for (struct text ahead = *text; ahead.length > 0 && used + take_character(&ahead, false) <= columns;)
        used += take_character(text, true);
    return used;
}

size_t print_path(const struct run *run, uint32_t node, size_t columns) {
    struct path path = path_to(TREE_SHAPE(*run), run_labels(run), RUN_ROOT, node, MAX_PATH_NAMES);
    size_t needed = text_columns(name_text(path.names[0]));
    for (uint32_t i = 1; i < path.count; i++) {
        needed += text_columns(name_text(path.names[i])) + strlen(PATH_SEPARATOR);
        if (needed + (i + 1 < path.count || path.is_cut ? strlen(PATH_CUT) : 0) > columns) {
            path.count = i;
            path.is_cut = true;
        }
    }
    size_t used = path.is_cut && columns > 2 * strlen(PATH_CUT) ? (size_t)printf(PATH_CUT) : 0;
    while (path.count-- > 0) {
        used += print_text(name_text(path.names[path.count]), columns - MIN(used, columns));
        used += path.count > 0 ? (size_t)printf(PATH_SEPARATOR) : 0;
    }
    return used;
}

struct label bar(double percent, size_t columns) {
    static const char *const eighths[] = {" ", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"};
    const bool has_unicode = terminal_has_unicode();
    struct label label;
    struct output text = output_to_string(label.text, sizeof label.text);
    size_t left = (size_t)(MAX(MIN(percent, 100), 0) / 100 * (double)columns * 8 + 0.5);
    for (size_t i = 0; i < columns; i++) {
        const size_t filled = MIN(left, 8);
        put_string(&text, has_unicode ? eighths[filled] : filled >= 4 ? "#" : " ");
        left -= filled;
    }
    output_string(&text);
    return label;
}

void print_heading(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    printf("\n%s", style(STYLE_BOLD));
    vprintf(format, arguments);
    printf("%s\n", style(STYLE_PLAIN));
    va_end(arguments);
}

void print_wrapped(struct text text, size_t indent) {
    const size_t room = terminal_columns() - indent;
    for (size_t used = 0; text.length > 0;) {
        const struct text word = text_split(&text, " ");
        if (used > 0 && used + 1 + take_all(word, false) > room) {
            printf("\n%*s", (int)indent, "");
            used = 0;
        } else if (used > 0) {
            used += (size_t)printf(" ");
        }
        used += print_text(word, room);
    }
    putchar('\n');
}

void print_paragraph(const char *format, ...) {
    char words[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(words, sizeof words, format, arguments);
    va_end(arguments);
    print_wrapped(text_of(words), 0);
}

void print_hints(const char *const *hints, size_t count) {
    for (size_t i = 0; i < count; i++)
        print_wrapped(text_of(hints[i]), 0);
}
