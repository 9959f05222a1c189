#include "analysis/choice.h"

#include "profile/run/labels.h"
#include "profile/run/numbering.h"

#include <fnmatch.h>
#include <stdlib.h>

/* Brackets are part of names like "Step[7]", so only * and ? are special. */
static bool fits_pattern(const char *match, const char *name) {
    static char_vec pattern; /* kept, since this may run for a million names */
    pattern.count = 0;
    do {
        if (*match == '[' || *match == '\\')
            VEC_PUSH(pattern, '\\');
        VEC_PUSH(pattern, *match);
    } while (*match++);
    return fnmatch(pattern.items, name, FNM_CASEFOLD) == 0;
}

static bool text_matches(const char *match, const char *name) {
    return strcasestr(name, match) || (strpbrk(match, "*?") && fits_pattern(match, name));
}

static bool series_name_matches(const char *match, const char *name) {
    static char_vec buffer;
    struct text series;
    for (uint32_t i = 0; (series = numbered_pattern(text_of(name), i, &buffer)).length > 0; i++)
        if (text_matches(match, series.start))
            return true;
    return false;
}

static bool spelling_matches(const char *match, const char *name) {
    return text_matches(match, name) || (strchr(match, '#') && series_name_matches(match, name));
}

static bool label_matches(const char *match, struct text name) {
    if (!tau_name_has_location(name) && !text_find(name, "::"))
        return false;
    const struct code_parts code = tau_name_parts(name);
    for (enum label_detail detail = LABEL_ROUTINE; detail < LABEL_DETAILS; detail++) {
        char buffer[LABEL_SIZE];
        struct output label = output_to_string(buffer, sizeof buffer);
        put_code_label(&label, &code, detail);
        if (spelling_matches(match, output_string(&label)))
            return true;
    }
    return false;
}

bool name_matches(const struct view_options *options, const char *name) {
    return !options->match || spelling_matches(options->match, name) ||
           label_matches(options->match, text_of(name));
}

static int earliest_first(const void *a, const void *b) {
    const struct candidate *ours = a, *theirs = b;
    return ORDER(ours->first, theirs->first);
}

static int heaviest_first(const void *a, const void *b) {
    const struct candidate *ours = a, *theirs = b;
    return ours->weight != theirs->weight ? (ours->weight < theirs->weight ? 1 : -1) : earliest_first(a, b);
}

static int by_name(const void *a, const void *b) {
    const struct candidate *ours = a, *theirs = b;
    return strverscmp(ours->name->text, theirs->name->text);
}

void order_rows(struct candidate *rows, size_t count, enum sort_key key) {
    if (count > 1)
        qsort(rows, count, sizeof *rows,
              key == SORT_NAME    ? by_name
              : key == SORT_FIRST ? earliest_first
                                  : heaviest_first);
}

static void swap(struct candidate *a, struct candidate *b) {
    const struct candidate held = *a;
    *a = *b;
    *b = held;
}

/* Sorts only twice the wanted number at a time, so that most rows of a long list cost one comparison. */
static size_t gather_heaviest(struct candidate *rows, size_t count, size_t wanted) {
    size_t gathered = 0;
    for (size_t i = 0; i < count; i++) {
        if (i / 2 >= wanted && heaviest_first(&rows[i], &rows[wanted - 1]) > 0)
            continue;
        swap(&rows[gathered++], &rows[i]);
        if (gathered / 2 == wanted) {
            order_rows(rows, gathered, SORT_USUAL);
            gathered = wanted;
        }
    }
    order_rows(rows, gathered, SORT_USUAL);
    return MIN(gathered, wanted);
}

size_t choose_rows(candidate_vec *rows, const struct view_options *options, size_t usual_count) {
    size_t shown = 0;
    if (options->min_percent < 0)
        shown = gather_heaviest(rows->items, rows->count, usual_count);
    else
        for (size_t i = 0; i < rows->count; i++)
            if (rows->items[i].percent >= options->min_percent)
                swap(&rows->items[shown++], &rows->items[i]);
    order_rows(rows->items, shown, options->sort);
    return shown;
}
