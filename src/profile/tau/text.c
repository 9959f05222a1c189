#include "profile/tau/text.h"

#include "base/calendar.h"
#include "base/checksum.h"
#include "base/clock.h"
#include "profile/tau/marks.h"

enum {
    NAME_LIMIT = 20000,
    GROUP_LIMIT = 200,
    ARROW_LENGTH = 4,
    CUT_MARK_LENGTH = 12, /* "...#" and a checksum */
    LONGEST_ESCAPE = 4,
    METADATA_VALUE_LIMIT = 8000,
    DIGITS = 16,
};

/* "=>" would split the row, pprof garbles a "}]" that closes no "[{", and the root has its name to itself. */
static bool needs_backslash(struct text name, size_t at, bool *in_location) {
    const char previous = (char)(at > 0 ? name.start[at - 1] : ' ');
    const char character = name.start[at];
    if (previous == '[' && character == '{')
        *in_location = true;
    if (previous == '}' && character == ']') {
        const bool closes_nothing = !*in_location;
        *in_location = false;
        return closes_nothing;
    }
    return (previous == '=' && character == '>') || (at == 0 && text_is(name, TAU_ROOT_NAME));
}

/* A user's backslash must not pass for one of ours. */
static bool mimics_escape(struct text rest) {
    return rest.start[0] == '\\' && rest.length > 1 && rest.start[1] != '\0' && strchr("x>].", rest.start[1]);
}

/* True for most names. The loop has no exit, so that it runs without branches. */
static bool is_harmless(struct text name) {
    static const bool needs_a_look[128] = {['\\'] = true, ['>'] = true, ['}'] = true, [0x7f] = true};
    bool is_suspect = name.length > 0 && name.start[0] == TAU_ROOT_NAME[0];
    for (size_t at = 0; at < name.length; at++)
        is_suspect |= ((int8_t)name.start[at] < ' ') | needs_a_look[name.start[at] & 0x7f];
    return !is_suspect;
}

size_t tau_put_safe_name(struct output *output, struct text name, size_t limit) {
    if (name.length + LONGEST_ESCAPE + CUT_MARK_LENGTH <= limit && is_harmless(name)) {
        put_bytes(output, name.start, name.length);
        return name.length;
    }
    bool in_location = false;
    size_t written = 0;
    for (size_t at = 0; at < name.length;) {
        if (written + LONGEST_ESCAPE + CUT_MARK_LENGTH > limit) {
            put_format(output, "...#%08x", checksum_add(CHECKSUM_OF_NOTHING, name.start, name.length));
            return written + CUT_MARK_LENGTH;
        }
        if (needs_backslash(name, at, &in_location)) {
            put_char(output, '\\');
            written++;
        }
        const struct text rest = {name.start + at, name.length - at};
        const bool is_ascii = rest.start[0] >= ' ' && rest.start[0] <= '~';
        const size_t length = is_ascii ? !mimics_escape(rest) : utf8_printable_length(rest);
        for (size_t i = 0; i < length; i++)
            put_char(output, rest.start[i]);
        if (length == 0)
            put_format(output, "\\x%02x", (uint8_t)rest.start[0]);
        at += MAX(length, 1);
        written += length > 0 ? length : LONGEST_ESCAPE;
    }
    return written;
}

static size_t put_names(struct output *output, const struct tau_rows *rows, size_t count, size_t name_limit) {
    size_t written = 0;
    for (size_t i = count; i > 0; i--) {
        const struct profile_node *node = &rows->profile->nodes.items[rows->path.items[i - 1]];
        if (node->parent == NONE)
            put_string(output, TAU_ROOT_NAME);
        written += ARROW_LENGTH +
                   (node->parent == NONE
                        ? strlen(TAU_ROOT_NAME)
                        : tau_put_safe_name(output, profile_text(rows->profile, node->name), name_limit));
        if ((node->flags & NODE_MPI) && !text_find(profile_text(rows->profile, node->name), "(")) {
            put_string(output, "()");
            written += strlen("()");
        }
        if (i > 1)
            put_string(output, " => ");
    }
    return written;
}

/* Names are cut only as far as the path needs; a path too long even then loses its outer end. */
static void put_path(struct output *output, const struct tau_rows *rows, size_t limit) {
    enum { SHORTEST_NAME = 40 };
    const size_t count = MIN(rows->path.count, limit / (SHORTEST_NAME + ARROW_LENGTH));
    const size_t equal_share = limit / count - ARROW_LENGTH;
    char nowhere[1];
    struct output trial = output_to_string(nowhere, sizeof nowhere);
    size_t name_limit = NAME_LIMIT;
    while (name_limit > equal_share && put_names(&trial, rows, count, name_limit) > limit)
        name_limit = MAX(name_limit / 2, equal_share);
    put_names(output, rows, count, name_limit);
}

bool tau_put_path(struct output *output, struct tau_rows *rows, const struct tau_row *row, size_t limit) {
    if (!tau_rows_trace(rows, row))
        return false;
    put_path(output, rows, limit);
    return true;
}

bool tau_put_row_name(struct output *output, struct tau_rows *rows, const struct tau_row *row) {
    if (!tau_put_path(output, rows, row, TAU_TEXT_LIMIT))
        return false;
    if (row->is_throttled && !row->is_path)
        put_string(output, " " TAU_THROTTLED_MARK);
    return true;
}

bool tau_put_event_name(struct output *output, struct tau_rows *rows, const struct tau_event_row *row) {
    tau_put_safe_name(output, profile_text(rows->profile, row->name), NAME_LIMIT);
    if (row->node == NONE)
        return true;
    if (!tau_rows_trace_event(rows, row))
        return false;
    put_string(output, " : ");
    put_path(output, rows, TAU_TEXT_LIMIT - NAME_LIMIT - ARROW_LENGTH);
    return true;
}

/* Readers find the end of the name by counting quotes from the end of the line. */
static void put_group_names(struct output *output, struct text groups) {
    const size_t length = MIN(groups.length, GROUP_LIMIT);
    size_t plain = 0;
    for (size_t at = 0; at < length; at++) {
        const char character = groups.start[at];
        if (LIKELY(character != '"' && character >= ' ' && character <= '~'))
            continue;
        put_bytes(output, groups.start + plain, at - plain);
        put_char(output, '_');
        plain = at + 1;
    }
    put_bytes(output, groups.start + plain, length - plain);
}

static struct text first_group(struct text groups) {
    const char *bar = memchr(groups.start, '|', groups.length);
    return bar ? text_trim((struct text){groups.start, (size_t)(bar - groups.start)}, " ") : groups;
}

void tau_put_groups(struct output *output, const struct tau_rows *rows, const struct tau_row *row) {
    const struct profile_node *node = &rows->profile->nodes.items[row->node];
    const struct text groups =
        node->parent == NONE ? text_of("TAU_UTILITY") : profile_text(rows->profile, node->group);
    const bool is_phase = row->is_phase && rows->layout.paths == TAU_PATHS_PHASE;
    if (row->is_path) {
        put_string(output, "TAU_CALLPATH|");
        put_group_names(output, groups.length == 0 && is_phase ? text_of("TAU_PHASE") : first_group(groups));
        return;
    }
    put_group_names(output, row->is_throttled ? text_of("TAU_DISABLE") : groups);
    if (is_phase)
        put_string(output, "|TAU_PHASE");
    if (row->is_estimated)
        put_string(output, "|" TAU_ESTIMATED_GROUP);
}

/* With no zeros at the end of the fraction. */
static void put_microseconds(struct output *output, uint64_t ns) {
    const uint32_t fraction = (uint32_t)(ns % 1000);
    put_unsigned(output, ns / 1000);
    if (fraction == 0)
        return;
    put_char(output, '.');
    put_char(output, (char)('0' + fraction / 100));
    if (fraction % 100 > 0)
        put_char(output, (char)('0' + fraction / 10 % 10));
    if (fraction % 10 > 0)
        put_char(output, (char)('0' + fraction % 10));
}

void tau_put_row_figures(struct output *output, const struct tau_rows *rows, const struct tau_row *row) {
    void (*const put_amount)(struct output *, uint64_t) =
        tau_rows_are_times(rows) ? put_microseconds : put_unsigned;
    put_unsigned(output, row->calls);
    put_char(output, ' ');
    put_unsigned(output, row->child_calls);
    put_char(output, ' ');
    put_amount(output, row->self);
    put_char(output, ' ');
    put_amount(output, row->total);
}

void tau_put_event_figures(struct output *output, const struct tau_event_row *row) {
    const struct statistics *values = &row->values;
    const double figures[] = {values->max, values->min, statistics_mean(values), values->sum_of_squares};
    put_unsigned(output, values->count);
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        put_char(output, ' ');
        put_real(output, figures[i], DIGITS);
    }
}

const char *tau_metric_name(const struct profile *profile, uint32_t metric) {
    return metric == WALL_TIME ? "TIME" : profile_text(profile, profile->metrics.items[metric].name).start;
}

void tau_put_xml_text(struct output *output, struct text text) {
    static const char special[] = "&<>\"'\n";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&apos;", "&#xa;"};
    while (text.length > 0) {
        const char *found = memchr(special, text.start[0], sizeof special - 1);
        const size_t length = MAX(utf8_printable_length(text), 1);
        if (found)
            put_string(output, entities[found - special]);
        else
            put_printable(output, (struct text){text.start, length});
        text = (struct text){text.start + length, text.length - length};
    }
}

static void put_attribute(struct output *output, struct text name, struct text value) {
    put_string(output, "<attribute><name>");
    tau_put_xml_text(output, (struct text){name.start, MIN(name.length, METADATA_VALUE_LIMIT)});
    put_string(output, "</name><value>");
    tau_put_xml_text(output, (struct text){value.start, MIN(value.length, METADATA_VALUE_LIMIT)});
    put_string(output, "</value></attribute>");
}

static void put_number_attribute(struct output *output, const char *name, uint64_t value) {
    put_format(output, "<attribute><name>%s</name><value>%lu</value></attribute>", name, value);
}

/* ParaProf trusts these, so a user's metadata must not replace them. */
static bool is_reserved(struct text name) {
    return text_is(name, "Metric Name") || text_is(name, "Starting Timestamp") ||
           text_is(name, "Ending Timestamp");
}

void tau_put_metadata(struct output *output, const struct tau_rows *rows, uint32_t thread) {
    const struct profile *profile = rows->profile;
    const struct process *process = &profile->process;
    put_string(output, "<metadata>");
    put_attribute(output, text_of("Metric Name"), text_of(tau_metric_name(profile, rows->metric)));
    put_number_attribute(output, TAU_RANKS_ATTRIBUTE, process->ranks);
    put_number_attribute(output, TAU_RUN_ATTRIBUTE, process->run_id);
    put_number_attribute(output, "pid", process->pid);
    if (thread < profile->threads.count)
        put_number_attribute(output, "tid", profile->threads.items[thread].tid);
    if (profile->code.samplings.count > 0 && rows->metric == WALL_TIME) {
        const struct sampling *sampling = profile->code.samplings.items;
        put_number_attribute(output, TAU_PERIOD_ATTRIBUTE, sampling->period_ns);
        put_number_attribute(output, TAU_UNSAMPLED_ATTRIBUTE, sampling->unsampled_ns);
        put_number_attribute(output, TAU_SAMPLED_THREADS_ATTRIBUTE, sampling->threads);
    }
    put_number_attribute(output, "Starting Timestamp", process->started_ns / 1000);
    for (size_t i = 0; i < profile->metadata.count; i++) {
        const struct text name = profile_text(profile, profile->metadata.items[i].name);
        if (!is_reserved(name))
            put_attribute(output, name, profile_text(profile, profile->metadata.items[i].value));
    }
    const struct date date = date_of(process->started_ns / NS_PER_SECOND);
    put_format(output,
               "<attribute><name>UTC Time</name><value>%u-%02u-%02uT%02u:%02u:%02uZ</value></attribute>",
               date.year, date.month, date.day, date.hour, date.minute, date.second);
    put_number_attribute(output, "Ending Timestamp", process->written_ns / 1000);
    put_string(output, "</metadata>");
}
