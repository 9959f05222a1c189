#include "profile/tau/read/metadata.h"

#include "profile/tau/text.h"

#define CDATA_OPENING "<![CDATA["

/* Takes everything up to the end of the next such element off `xml`. */
static bool take_element(struct text *xml, const char *opening, const char *closing, struct text *content) {
    const char *start = text_find(*xml, opening);
    if (!start)
        return false;
    const struct text rest = text_from(*xml, start + strlen(opening));
    const char *from = text_begins(rest, CDATA_OPENING) ? text_find(rest, "]]>") : rest.start;
    const char *end = from ? text_find(text_from(rest, from), closing) : NULL;
    if (!end)
        return false;
    *content = text_between(rest.start, end);
    *xml = text_from(rest, end + strlen(closing));
    return true;
}

/* 0 if it is absent or no number. */
static uint64_t number_after(struct text xml, const char *opening) {
    struct text value;
    uint64_t number = 0;
    if (take_element(&xml, opening, "<", &value))
        text_to_number(value, 10, &number);
    return number;
}

#define NUMBER_NAMED(xml, name) number_after(xml, "<name>" name "</name><value>")

void tau_describe_process(struct text xml, struct process *process) {
    *process = (struct process){
        .ranks = (uint32_t)NUMBER_NAMED(xml, TAU_RANKS_ATTRIBUTE),
        .run_id = NUMBER_NAMED(xml, TAU_RUN_ATTRIBUTE),
        .pid = (uint32_t)NUMBER_NAMED(xml, "pid"),
        .started_ns = NUMBER_NAMED(xml, "Starting Timestamp") * 1000,
        .written_ns = NUMBER_NAMED(xml, "Ending Timestamp") * 1000,
        .flags = PROCESS_FROM_TAU | (text_find(xml, TAU_RUN_ATTRIBUTE) ? 0 : PROCESS_RAN_UNDER_TAU),
    };
}

/* Gives the length of the entity that starts `text`, or 1 if it is a character like any other. */
static size_t decode_entity(struct text text, char *character) {
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&apos;", "&#xa;"};
    *character = text.start[0];
    for (size_t i = 0; text.start[0] == '&' && i < COUNT_OF(entities); i++)
        if (text_begins(text, entities[i])) {
            *character = "&<>\"'\n"[i];
            return strlen(entities[i]);
        }
    return 1;
}

static uint32_t add_decoded(struct profile *profile, struct text text) {
    const size_t wrapping = strlen(CDATA_OPENING "]]>");
    if (text_begins(text, CDATA_OPENING) && text.length >= wrapping)
        return profile_add_name(profile,
                                (struct text){text.start + strlen(CDATA_OPENING), text.length - wrapping});
    const uint32_t index = profile_add_name(profile, text);
    if (!memchr(text.start, '&', text.length))
        return index;
    /* Entities only shrink, so the new copy has room. */
    struct name *name = (struct name *)profile->names.items[index];
    for (name->length = 0; text.length > 0; name->length++)
        text = text_from(text, text.start + decode_entity(text, &name->text[name->length]));
    name->text[name->length] = '\0';
    return index;
}

void tau_add_metadata(struct text xml, struct profile *profile) {
    struct text name, value;
    while (take_element(&xml, "<name>", "</name>", &name) &&
           take_element(&xml, "<value>", "</value>", &value)) {
        const uint32_t name_index = add_decoded(profile, name);
        VEC_PUSH(profile->metadata, {name_index, add_decoded(profile, value)});
    }
}
