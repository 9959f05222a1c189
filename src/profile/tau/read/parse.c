#include "profile/tau/read/parse.h"

#include <math.h>

#define FORMAT "templated_functions"
#define FAIL(parser, ...) ((parser)->has_failed = true, read_failed((parser)->lines.error, __VA_ARGS__))

bool tau_metric_is_time(struct text metric) {
    for (size_t at = 0; at + 4 <= metric.length; at++)
        if (text_is_any_case((struct text){metric.start + at, 4}, "TIME"))
            return true;
    return false;
}

static bool read_first_line(struct tau_parser *parser) {
    if (!lines_next(&parser->lines))
        return FAIL(parser, "the file is empty");
    struct text words = parser->lines.line;
    const bool has_count = text_to_number(take_word(&words), 10, &parser->timers);
    parser->format = take_word(&words);
    if (!has_count || !text_begins(parser->format, FORMAT))
        return FAIL(parser, "this is not a TAU profile: it does not begin with a count and '" FORMAT "'");
    const struct text kind = text_from(parser->format, parser->format.start + strlen(FORMAT));
    if (text_begins(kind, "_MULTI_"))
        parser->metric = text_from(kind, kind.start + strlen("_MULTI_"));
    else if (text_is(kind, "_hw_counters"))
        parser->metric = text_of("hardware counters");
    else if (kind.length > 0)
        return FAIL(parser, "'" FORMAT "%.*s' is an unknown kind of TAU profile", QUOTED(kind));
    parser->is_time = kind.length == 0 || tau_metric_is_time(parser->metric);
    return true;
}

/* A value with a raw newline in it carries the metadata on into further lines. */
static void take_metadata(struct tau_parser *parser, const char *start) {
    struct lines *lines = &parser->lines;
    const char *end = lines->line.start + lines->line.length;
    if (end[-1] != '>') {
        const char *closing = text_find(lines->rest, "</metadata>");
        while (closing && lines->rest.start <= closing && lines_next(lines))
            end = lines->line.start + lines->line.length;
    }
    parser->metadata = text_between(start, end);
}

static bool read_column_line(struct tau_parser *parser) {
    static const char *const columns[] = {"Name", "Calls", "Subrs", "Excl", "Incl"};
    struct text words = text_from(parser->lines.line, parser->lines.line.start + 1);
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        if (!text_is_any_case(take_word(&words), columns[i]))
            return FAIL(parser, "the columns are not 'Name Calls Subrs Excl Incl'");
    parser->has_squares = text_is_any_case(take_word(&words), "SumExclSqr");
    const char *metadata = text_find(words, "<metadata>");
    if (metadata)
        take_metadata(parser, metadata);
    return true;
}

/* Moves on only if the next line begins with '#'. */
static bool take_comment_line(struct tau_parser *parser) {
    const struct lines before = parser->lines;
    const uint64_t number = before.error->line;
    if (lines_next(&parser->lines) && parser->lines.line.start[0] == '#')
        return true;
    parser->lines = before;
    before.error->line = number;
    return false;
}

bool tau_parse_head(struct tau_parser *parser, struct text file, struct read_error *error) {
    *parser = (struct tau_parser){.lines = lines_of(file, error), .metric = {""}, .metadata = {""}};
    return read_first_line(parser) && (!take_comment_line(parser) || read_column_line(parser));
}

static const char *last_quote(struct text text) {
    return memrchr(text.start, '"', text.length);
}

/* Names are not escaped, so the last quote ends one. Leaves the figures in `row`. */
static bool take_name(struct tau_parser *parser, struct text *row, struct text *name) {
    const char *end = last_quote(*row);
    if (!end || end == row->start)
        return FAIL(parser, "the name has no closing quote");
    *name = text_between(row->start + 1, end);
    *row = text_from(*row, end + 1);
    return true;
}

static bool take_figure(struct tau_parser *parser, struct text *words, const char *what, double *figure) {
    if (take_plain_real(words, figure))
        return true;
    const struct text word = take_word(words);
    if (word.length == 0)
        return FAIL(parser, "the row ends before its %s", what);
    return read_real(word, figure) || FAIL(parser, "'%.*s' cannot be the %s", QUOTED(word), what);
}

static bool take_count(struct tau_parser *parser, struct text *words, const char *what, double *count) {
    return take_figure(parser, words, what, count) &&
           ((*count >= 0 && *count < 0x1p63) || FAIL(parser, "the %s is out of range", what));
}

static bool take_finite(struct tau_parser *parser, struct text *words, const char *what, double *figure) {
    return take_figure(parser, words, what, figure) &&
           (isfinite(*figure) || FAIL(parser, "the %s is not a finite number", what));
}

static bool ends_here(struct tau_parser *parser, struct text words) {
    const struct text word = take_word(&words);
    return word.length == 0 || FAIL(parser, "'%.*s' follows the last figure of the row", QUOTED(word));
}

static bool take_groups(struct tau_parser *parser, struct text *row, struct tau_timer *timer) {
    static const char key[] = "GROUP=";
    const size_t key_length = sizeof key - 1;
    const char *end = row->start + row->length - 1;
    timer->groups = text_of("");
    timer->has_groups = *end == '"';
    if (!timer->has_groups)
        return true;
    const char *start = last_quote(text_between(row->start, end));
    if (!start || (size_t)(start - row->start) <= key_length ||
        memcmp(start - key_length, key, key_length) != 0)
        return FAIL(parser, "the row ends in neither figures nor a whole GROUP=\"...\"");
    timer->groups = text_between(start + 1, end);
    *row = text_between(row->start, start - key_length);
    return true;
}

/* Old versions could list single calls below a row. */
static bool skip_single_calls(struct tau_parser *parser, uint64_t count) {
    for (double self, total; count > 0; count--) {
        struct text words = lines_next(&parser->lines) ? parser->lines.line : text_of("");
        if (!read_real(take_word(&words), &self) || !read_real(take_word(&words), &total))
            return FAIL(parser, "a line for a single call is missing");
    }
    return true;
}

static bool read_timer(struct tau_parser *parser, struct tau_timer *timer) {
    struct text row = parser->lines.line;
    struct tau_figures *figures = &timer->figures;
    double squares = 0, single_calls = 0;
    if (!take_groups(parser, &row, timer) || !take_name(parser, &row, &timer->name) ||
        !take_count(parser, &row, "number of calls", &figures->calls) ||
        !take_count(parser, &row, "number of child calls", &figures->child_calls) ||
        !take_finite(parser, &row, "exclusive value", &figures->self) ||
        !take_finite(parser, &row, "inclusive value", &figures->total) ||
        (parser->has_squares && !take_finite(parser, &row, "sum of squares", &squares)) ||
        !take_count(parser, &row, "number of single calls", &single_calls) || !ends_here(parser, row))
        return false;
    figures->deviation = 0;
    if (parser->has_squares && figures->calls > 0)
        figures->deviation = sqrt(fabs(squares / figures->calls - pow(figures->self / figures->calls, 2)));
    return skip_single_calls(parser, (uint64_t)single_calls);
}

static bool next_row(struct tau_parser *parser, const char *kind, uint64_t *read, uint64_t announced) {
    if (!lines_next(&parser->lines))
        return FAIL(parser, "the file is cut short: it has %lu of its %lu %s", *read, announced, kind);
    if (parser->lines.line.start[0] != '"')
        return FAIL(parser, "%lu %s are announced, but after %lu comes '%.*s'", announced, kind, *read,
                    QUOTED(parser->lines.line));
    ++*read;
    return true;
}

bool tau_next_timer(struct tau_parser *parser, struct tau_timer *timer) {
    return !parser->has_failed && parser->timers_read < parser->timers &&
           next_row(parser, "timers", &parser->timers_read, parser->timers) && read_timer(parser, timer);
}

static bool is_count_of(struct text words, const char *keyword, uint64_t *count) {
    return text_to_number(take_word(&words), 10, count) && text_is_any_case(take_word(&words), keyword);
}

static bool begin_events(struct tau_parser *parser) {
    struct lines *lines = &parser->lines;
    uint64_t aggregates;
    if (!lines_next(lines))
        return FAIL(parser, "the file is cut short: '0 aggregates' does not follow the timers");
    if (lines->line.start[0] == '"')
        return FAIL(parser, "there are more timers than the %lu announced", parser->timers);
    if (!is_count_of(lines->line, "aggregates", &aggregates) || aggregates > 0)
        return FAIL(parser, "'0 aggregates' should follow the timers, not '%.*s'", QUOTED(lines->line));
    if (!lines_next(lines))
        return false;
    if (!is_count_of(lines->line, "userevents", &parser->events))
        return FAIL(parser, "the number of userevents should be here, not '%.*s'", QUOTED(lines->line));
    take_comment_line(parser);
    parser->has_event_part = true;
    return true;
}

/* Nothing marks the end of the file, but a sum of squares that lost digits is too small for its mean. */
static bool is_cut(const struct tau_parser *parser, const struct tau_event *event) {
    const struct lines *lines = &parser->lines;
    return lines->line.start + lines->line.length == lines->rest.start &&
           event->sum_of_squares < 0.999 * event->count * event->mean * event->mean;
}

static bool read_event(struct tau_parser *parser, struct tau_event *event) {
    struct text row = parser->lines.line;
    return take_name(parser, &row, &event->name) &&
           take_count(parser, &row, "number of samples", &event->count) &&
           take_figure(parser, &row, "maximum", &event->max) &&
           take_figure(parser, &row, "minimum", &event->min) &&
           take_figure(parser, &row, "mean", &event->mean) &&
           take_figure(parser, &row, "sum of squares", &event->sum_of_squares) && ends_here(parser, row) &&
           (!is_cut(parser, event) || FAIL(parser, "the file is cut short in the last figure"));
}

bool tau_next_event(struct tau_parser *parser, struct tau_event *event) {
    if (parser->has_failed || (!parser->has_event_part && !begin_events(parser)))
        return false;
    if (parser->events_read < parser->events)
        return next_row(parser, "events", &parser->events_read, parser->events) && read_event(parser, event);
    return lines_next(&parser->lines) &&
           FAIL(parser, "there is text after the %lu events announced", parser->events);
}
