#include "profile/tau/names.h"

#define LOCATION_START " [{"

/* Gives the text before `mark`, and leaves what follows it. Without the mark, that is all and nothing. */
static struct text split_at(struct text *rest, const char *mark) {
    const char *found = text_find(*rest, mark);
    const struct text before = found ? text_between(rest->start, found) : *rest;
    *rest = text_from(*rest, rest->start + before.length);
    text_take(rest, mark);
    return before;
}

/* Takes up to the line in the next "{line,column}". */
static uint32_t take_line(struct text *rest) {
    uint64_t line;
    split_at(rest, "{");
    return text_to_number(text_split(rest, ",}"), 10, &line) && line <= UINT32_MAX ? (uint32_t)line : 0;
}

bool tau_name_has_location(struct text name) {
    return memchr(name.start, '{', name.length) && text_find(name, LOCATION_START); /* the first is quicker */
}

struct code_parts tau_name_parts(struct text name) {
    struct code_parts parts = {.title = text_trim(split_at(&name, LOCATION_START), " "),
                               .module = text_of("")};
    parts.file = split_at(&name, "}");
    struct text lines = split_at(&name, "]");
    parts.tail = name;
    parts.first_line = take_line(&lines);
    parts.last_line = take_line(&lines);
    /* "Loop: " and marks such as "[SAMPLE] " stand before the routine. A C or C++ signature stays whole. */
    parts.qualified = parts.routine = parts.title;
    if (memchr(parts.title.start, '(', parts.title.length))
        return parts;
    for (struct text rest = parts.title; rest.length > 0;)
        parts.qualified = parts.routine = text_split(&rest, " ");
    for (struct text rest = parts.routine; rest.length > 0;) {
        parts.routine = split_at(&rest, "::");
        if (rest.length > 0 && parts.module.length == 0)
            parts.module = parts.routine;
    }
    return parts;
}

bool tau_name_is_of_routine(struct text name, const char *routine) {
    struct text title = tau_name_parts(name).title, function = text_trim(text_split(&title, "("), " ");
    for (struct text rest = function; rest.length > 0;) /* past its type */
        function = text_split(&rest, " *&");
    const char *module_end = strchr(routine, '(') ? NULL : strrchr(routine, ':');
    return text_is_any_case(function, routine) || (module_end && text_is_any_case(function, module_end + 1));
}
