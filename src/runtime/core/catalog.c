#include "runtime/core/catalog.h"

#include "base/lock.h"
#include "profile/profile.h"
#include "runtime/core/settings.h"

enum {
    USUAL_MAX_NAMES = 8000000,
    MOST_NAMES = 1 << 28, /* a node's key and a handle hold the id with bits to spare */
    MAX_TEXT_BYTES = 1 << 30,
    MAX_SPELLING_BYTES = 2 << 20,
    SPELLING_OVERHEAD = 32,
    MAX_ATTRIBUTE_SETS = 1 << (32 - REGION_FLAG_BITS),
};

_Static_assert(REGION_EXCLUDED < 1 << REGION_FLAG_BITS, "the flags must leave the index its bits");

#define LITERAL(string) \
    { (string), sizeof(string) - 1 }

struct names catalog_spellings;
struct names catalog_declarations;
struct shelf catalog_entries;
struct shelf catalog_words;
bool (*catalog_excludes)(struct text region, struct text path);

const struct region_traits named_region_traits = {LITERAL("TAU_USER"), 0, 0};
const struct region_traits handle_region_traits = {LITERAL("TAU_DEFAULT"), 0x80000000U, REGION_MASKED};

/* The first, so that a zeroed word has it. */
static const struct region_attributes no_attributes = {.group = NONE};
static struct shelf attribute_sets;
static struct names attribute_indexes; /* by the bytes of a set */
static bool has_dropped_index;
static uint64_t max_names;
static size_t text_bytes;
static size_t spelling_bytes;
/* Once one name is refused all are, or a stop could find room that its start did not. */
static uint64_t refused;

struct text catalog_clean(struct text raw) {
    raw.length = strnlen(raw.start, raw.length);
    while (raw.length >= 8 && load8(raw.start + raw.length - 8) == load8("        "))
        raw.length -= 8;
    return text_trim(raw, " ");
}

static const struct name *find_locked(struct text clean) {
    if (!has_dropped_index)
        return names_find(&catalog_spellings, clean.start, clean.length);
    for (uint32_t id = 0; id < catalog_entries.count; id++)
        if (name_is(catalog_name(id), clean.start, clean.length))
            return catalog_name(id);
    return NULL;
}

static const struct name *add(struct text clean) {
    const struct name **entry = shelf_prepare(&catalog_entries, sizeof(const struct name *));
    if (!entry || !shelf_prepare(&catalog_words, sizeof(uint32_t)))
        return NULL;
    *entry = names_add(&catalog_spellings, clean.start, clean.length, catalog_entries.count);
    if (*entry) {
        shelf_commit(&catalog_words);
        shelf_commit(&catalog_entries);
        text_bytes += clean.length;
    }
    return *entry;
}

static const struct name *find_or_add(struct text clean) {
    const struct name *name = find_locked(clean);
    if (!name && refused == 0 && catalog_entries.count < max_names && text_bytes < MAX_TEXT_BYTES)
        name = add(clean);
    if (name)
        return name;
    ADD(refused, 1);
    return NULL;
}

/* Spellings only save time, so there is a budget for them. Gives NULL past it. */
static const struct name *remember(struct names *table, struct text raw, uint32_t id) {
    if (id == OTHER_NAMES_ID || LOAD(spelling_bytes) >= MAX_SPELLING_BYTES)
        return NULL;
    shared_lock();
    const struct name *spelling = names_find(table, raw.start, raw.length);
    if (!spelling) {
        spelling = names_add(table, raw.start, raw.length, id);
        ADD(spelling_bytes, raw.length + SPELLING_OVERHEAD);
    }
    shared_unlock();
    return spelling;
}

/* A name becomes findable just before its entry is committed. */
static const struct name *find_complete(struct text text) {
    const struct name *name = names_find(&catalog_spellings, text.start, text.length);
    return name && name->id < shelf_count(&catalog_entries) ? name : NULL;
}

/* Needs the lock. NONE when memory has run out. */
static uint32_t index_of_attributes(struct region_attributes attributes) {
    const struct name *known = names_find(&attribute_indexes, (const char *)&attributes, sizeof attributes);
    if (known)
        return known->id;
    struct region_attributes *stored =
        attribute_sets.count < MAX_ATTRIBUTE_SETS ? shelf_prepare(&attribute_sets, sizeof attributes) : NULL;
    if (!stored ||
        !names_add(&attribute_indexes, (const char *)&attributes, sizeof attributes, attribute_sets.count))
        return NONE;
    *stored = attributes;
    shelf_commit(&attribute_sets);
    return attribute_sets.count - 1;
}

/* Needs the lock. False, with nothing changed, when memory has run out. */
static bool describe(uint32_t id, uint32_t flags, struct region_attributes attributes) {
    const uint32_t index = index_of_attributes(attributes);
    if (index != NONE)
        PUBLISH(*catalog_word(id), index << REGION_FLAG_BITS | flags);
    return index != NONE;
}

const struct region_attributes *region_attributes(uint32_t id) {
    return shelf_at(&attribute_sets, ACQUIRE(*catalog_word(id)) >> REGION_FLAG_BITS,
                    sizeof(struct region_attributes));
}

bool catalog_start(void) {
    max_names = setting_number("PHASE_MAX_NAMES", USUAL_MAX_NAMES, 100, MOST_NAMES);
    return index_of_attributes(no_attributes) != NONE && find_or_add(text_of(ROOT_NAME)) &&
           find_or_add(text_of("<other names>")) && describe(OTHER_NAMES_ID, REGION_DEFINED, no_attributes);
}

const struct name *catalog_intern(struct text raw) {
    const struct name *name = find_complete(raw);
    if (name)
        return name;
    struct text clean = catalog_clean(raw);
    if (clean.length == 0)
        clean = text_of("<unnamed>");
    if (clean.length != raw.length)
        name = find_complete(clean);
    if (!name) {
        shared_lock();
        name = find_or_add(clean);
        shared_unlock();
    }
    if (!name)
        return catalog_name(OTHER_NAMES_ID);
    const struct name *spelling =
        clean.length != raw.length ? remember(&catalog_spellings, raw, name->id) : NULL;
    return spelling ? spelling : name;
}

uint32_t catalog_intern_optional(struct text raw) {
    return catalog_clean(raw).length > 0 ? catalog_intern(raw)->id : NONE;
}

uint32_t catalog_define(uint32_t id, const struct region_traits *traits) {
    if (region_flags(id) & REGION_DEFINED)
        return id;
    const uint32_t group = catalog_intern_optional(traits->group);
    const bool is_excluded =
        ((traits->flags & REGION_MASKED) && traits->mask == 0) ||
        (catalog_excludes && catalog_excludes(name_text(catalog_name(id)), traits->path));
    const uint32_t flags = traits->flags | REGION_DEFINED | (is_excluded ? REGION_EXCLUDED : 0U);
    shared_lock();
    if (!(region_flags(id) & REGION_DEFINED) &&
        !describe(id, flags, (struct region_attributes){traits->mask, group}))
        describe(id, flags & ~(uint32_t)REGION_MASKED, no_attributes);
    shared_unlock();
    return id;
}

void catalog_rename(uint32_t id, uint32_t shown_as) {
    shared_lock();
    struct region_attributes attributes = *region_attributes(id);
    attributes.shown_as = shown_as;
    describe(id, region_flags(id), attributes);
    shared_unlock();
}

void catalog_regroup(uint32_t id, uint32_t group) {
    shared_lock();
    struct region_attributes attributes = *region_attributes(id);
    attributes.group = group;
    describe(id, region_flags(id), attributes);
    shared_unlock();
}

void catalog_remask(uint32_t id, uint32_t mask) {
    shared_lock();
    struct region_attributes attributes = *region_attributes(id);
    attributes.mask = mask;
    describe(id, region_flags(id), attributes);
    shared_unlock();
}

static bool is_identifier(struct text text) {
    for (size_t i = 0; i < text.length; i++) {
        const char letter = ascii_lower(text.start[i]);
        if (!(letter >= 'a' && letter <= 'z') && letter != '_' && !(i > 0 && letter >= '0' && letter <= '9'))
            return false;
    }
    return text.length > 0;
}

uint32_t catalog_declare(struct text raw, const struct region_traits *traits) {
    const struct text clean = catalog_clean(raw);
    struct text name = clean;
    const struct region_traits grouped = {text_split(&name, ">"), 0,
                                          traits->flags & ~(uint32_t)REGION_MASKED};
    const bool has_group = name.length > 0 && is_identifier(grouped.group);
    const uint32_t id =
        catalog_define(catalog_intern(has_group ? name : clean)->id, has_group ? &grouped : traits);
    remember(&catalog_declarations, raw, id);
    return id;
}

void catalog_drop_index(void) {
    if (!shared_try_lock())
        return;
    has_dropped_index = true;
    names_drop_index(&catalog_spellings);
    shared_unlock();
}

uint64_t catalog_limit(void) {
    return max_names;
}

uint64_t catalog_refusals(void) {
    return LOAD(refused);
}
