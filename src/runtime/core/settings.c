#include "runtime/core/settings.h"

#include "base/arena.h"
#include "base/clock.h"
#include "base/files.h"
#include "base/message.h"
#include "base/names.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

struct configured {
    struct configured *earlier;
    const struct name *key;
    const struct name *value;
};

static struct arena storage;
static struct configured *last_configured;

static bool read_assignment(struct text line, void *context) {
    static const char blanks[] = " \t\r";
    const struct text key = text_trim(text_split(&line, "="), " \t\xef\xbb\xbf"); /* and a byte-order mark */
    const struct text value = text_trim(line, blanks);
    if (key.length == 0 || key.start[0] == '#')
        return true;
    struct configured *entry = arena_alloc(&storage, sizeof *entry);
    if (!entry)
        return false;
    *entry = (struct configured){last_configured, name_new(&storage, key.start, key.length, 0),
                                 name_new(&storage, value.start, value.length, 0)};
    if (entry->key && entry->value)
        last_configured = entry;
    return true;
}

void settings_load(void) {
    static const char usual_name[] = "tau.conf";
    static bool was_done;
    if (was_done)
        return;
    was_done = true;
    const char *named = setting_text("TAU_CONF");
    const int error = file_each_line(named ? named : usual_name, read_assignment, NULL);
    if (error != 0 && named)
        message("cannot read TAU_CONF=%s: %s", named, error_text(error));
    if (error == 0 || named)
        return;
    char path[PATH_MAX + sizeof usual_name];
    const ssize_t length = readlink("/proc/self/exe", path, PATH_MAX);
    char *slash = length > 0 ? memrchr(path, '/', (size_t)length) : NULL;
    if (slash) {
        memcpy(slash + 1, usual_name, sizeof usual_name);
        file_each_line(path, read_assignment, NULL);
    }
}

const char *setting_text(const char *name) {
    const struct configured *entry = last_configured;
    while (entry && !text_is_any_case(text_of(name), entry->key->text))
        entry = entry->earlier;
    const char *value = entry ? entry->value->text : getenv(name);
    return value && *value ? value : NULL;
}

static struct text trimmed(const char *value) {
    return text_trim(text_of(value), " \t\r\n");
}

bool setting_flag(const char *name, bool usual) {
    static const char *const words[] = {"0", "1", "no", "yes", "false", "true", "off", "on"};
    const char *value = setting_text(name);
    if (!value)
        return usual;
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (text_is_any_case(trimmed(value), words[i]))
            return i % 2 == 1;
    if (strncmp(name, "TAU_", strlen("TAU_")) == 0)
        return false;
    message("%s=%s is neither 1 nor 0; using %d", name, value, usual);
    return usual;
}

uint64_t setting_number(const char *name, uint64_t usual, uint64_t least, uint64_t most) {
    const char *value = setting_text(name);
    uint64_t number = usual;
    if (!value || (text_to_number(trimmed(value), 10, &number) && number >= least && number <= most))
        return number;
    message("%s=%s is not a whole number from %lu to %lu; using %lu", name, value, least, most, usual);
    return usual;
}

int64_t setting_duration(const char *name) {
    enum { MOST_SECONDS = 366 * 24 * 3600, LEAST_NS = 1000000, NS_DIGITS = 9 };
    const char *value = setting_text(name);
    if (!value)
        return 0;
    struct text fraction = trimmed(value);
    const struct text whole = text_split(&fraction, ".");
    uint64_t seconds = 0, ns = 0;
    if (whole.length + fraction.length > 0 && (whole.length == 0 || text_to_number(whole, 10, &seconds)) &&
        (fraction.length == 0 || text_to_number(fraction, 10, &ns)) && fraction.length <= NS_DIGITS &&
        seconds <= MOST_SECONDS) {
        for (size_t digits = fraction.length; digits < NS_DIGITS; digits++)
            ns *= 10;
        ns += seconds * NS_PER_SECOND;
        if (ns == 0 || ns >= LEAST_NS)
            return (int64_t)ns;
    }
    message("%s=%s is not a number of seconds from 0.001 to %d; ignoring it", name, value, MOST_SECONDS);
    return 0;
}
