#include "cli/response_file.h"

#include "base/whole_file.h"

#include <ctype.h>

enum { MAX_RESPONSE_FILES = 100 }; /* for one word, since they may name each other */

struct expansion {
    struct arguments *arguments;
    struct arena *storage;
    uint32_t files;
};

/* As in GCC, either quote groups, and a backslash protects the next character everywhere. Writes the word
 * over its own spelling, and gives what follows it. */
static char *unquote_word(char *word) {
    char *from = word, *to = word;
    for (char quote = '\0'; *from && (quote || !isspace((uint8_t)*from)); from++) {
        if (*from == '\\' && from[1])
            *to++ = *++from;
        else if (*from == quote)
            quote = '\0';
        else if (!quote && (*from == '"' || *from == '\''))
            quote = *from;
        else
            *to++ = *from;
    }
    from += *from != '\0';
    *to = '\0';
    return from;
}

static void expand(struct expansion *expansion, const char *word) {
    struct whole_file file = {0};
    if (word[0] != '@' || expansion->files++ >= MAX_RESPONSE_FILES ||
        whole_file_read(&file, word + 1, MAX_SOURCE_BYTES) != 0) {
        whole_file_free(&file);
        VEC_PUSH(expansion->arguments->words, word);
        return;
    }
    char *rest = arena_string(expansion->storage, whole_file_text(&file));
    whole_file_free(&file);
    while (*(rest += strspn(rest, " \t\n\v\f\r"))) {
        const char *next = rest;
        rest = unquote_word(rest);
        expand(expansion, next);
    }
}

void add_expanded(struct arguments *arguments, const char *word, struct arena *storage) {
    expand(&(struct expansion){arguments, storage}, word);
}
