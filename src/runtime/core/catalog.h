/* Every text that the program has given: names of regions, events, groups and labels. Each has a 32-bit id
 * for good, which is also its index in a snapshot. Finding is lock-free. Adding takes the shared lock, and
 * needs the caller to be between thread_enter and thread_leave, or in a start hook. */
#pragma once

#include "base/names.h"
#include "base/shelf.h"
#include "base/text.h"
#include "profile/records.h"

enum {
    MAX_NAME_LENGTH = 65535,
    ROOT_ID = 0,
    OTHER_NAMES_ID = 1, /* stands for every new text once the catalog is full */
};

enum region_flag {
    REGION_DEFINED = 1,
    REGION_MASKED = 2,    /* TAU's group mask applies to it */
    REGION_AUTOMATIC = 4, /* no user wrote it, so it may cross the user's regions */
    REGION_EXCLUDED = 8,  /* never measured */
};

/* Whoever first uses a name as a region fixes these. */
struct region_traits {
    struct text group;
    uint32_t mask;
    uint32_t flags;
    struct text path; /* of its source file, if that is known */
};

/* What many regions have in common, stored once for all of them. Immutable. */
struct region_attributes {
    uint32_t mask;
    uint32_t group;    /* an id, or NONE */
    uint32_t shown_as; /* the id of the name that a renamed region has in the profile, or 0 */
};

enum { REGION_FLAG_BITS = 4 };

/* Both lead from bytes exactly as a caller passed them to an id, so that a padded name is cleaned only once.
 * They differ in that a declaration may be "GROUP>name". */
extern INTERNAL struct names catalog_spellings;
extern INTERNAL struct names catalog_declarations;
/* By id. A name that stands in the first has its word in the second. */
extern INTERNAL struct shelf catalog_entries; /* pointers to names */
extern INTERNAL struct shelf catalog_words; /* a region's flags, and above them the index of its attributes */

extern const struct region_traits named_region_traits;  /* TAU_USER */
extern const struct region_traits handle_region_traits; /* TAU_DEFAULT */

/* False when memory has run out. */
bool catalog_start(void);

static inline const struct name *catalog_name(uint32_t id) {
    return *(const struct name **)shelf_at(&catalog_entries, id, sizeof(const struct name *));
}

static inline uint32_t *catalog_word(uint32_t id) {
    return shelf_at(&catalog_words, id, sizeof(uint32_t));
}

static inline uint32_t region_flags(uint32_t id) {
    return ACQUIRE(*catalog_word(id)) & ((1U << REGION_FLAG_BITS) - 1);
}

const struct region_attributes *region_attributes(uint32_t id);

/* Ends at a NUL and drops the blanks at both ends. */
struct text catalog_clean(struct text raw);

/* Gives a name whose id is that of the cleaned text. Its own text is `raw` if there was room to remember that
 * spelling, else the cleaned one. Never NULL. */
const struct name *catalog_intern(struct text raw);
/* The id, or NONE for a blank text. */
uint32_t catalog_intern_optional(struct text raw);

/* Makes a name a region unless it is one. Gives the id. */
uint32_t catalog_define(uint32_t id, const struct region_traits *traits);
/* Interns and defines "name" or "GROUP>name". */
uint32_t catalog_declare(struct text raw, const struct region_traits *traits);

/* These change the attributes of a defined region, unless memory has run out. */
void catalog_rename(uint32_t id, uint32_t shown_as);
void catalog_regroup(uint32_t id, uint32_t group);
void catalog_remask(uint32_t id, uint32_t mask);

/* Gives back the memory that finds names by their bytes, for a process that measures no more. Calls that are
 * under way still get the right ids, only slowly. Never waits: it does nothing if the shared lock is taken.
 */
void catalog_drop_index(void);

/* How many calls got OTHER_NAMES_ID for their new name. */
uint64_t catalog_refusals(void);

/* Set in a start hook. Regions for which it gives true are never measured. It is called without the lock. */
extern bool (*catalog_excludes)(struct text region, struct text path);
/* PHASE_MAX_NAMES. What each thread may keep for every name has this limit too, for all threads together. */
uint64_t catalog_limit(void);
