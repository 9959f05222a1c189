/* What is known of the binaries that ran and of their source text. It outlives them in a file beside the
 * profile: see store_file.h. */
#pragma once

#include "base/lines/location.h"
#include "base/map.h"

enum { LAST_STORED_LINE = 1 << 22 };

enum binary_state { BINARY_UNCHECKED, BINARY_PRESENT, BINARY_UNREADABLE, BINARY_REBUILT };

/* A program or library, as one link made it. Its texts, like all here, are of the store's pool. */
struct stored_build {
    const char *path;
    const char *id;
    uint64_t modified_ns; /* of the binary when it was first found; or 0 */
    bool is_in_run;
    enum binary_state state;
};

struct stored_location {
    uint32_t build;
    bool is_fresh; /* this command has asked the binary */
    struct location location;
};

/* A source file as it was for one build. */
struct stored_text {
    uint32_t build;
    const char *path;
    uint32_t checksum;  /* of all its bytes */
    uint32_t last_line; /* of those that are stored; or 0 */
    bool is_whole;
};

/* A zeroed one is empty. */
struct store {
    VEC(struct stored_build) builds;
    VEC(struct stored_location) locations;
    VEC(struct stored_text) texts;
    struct map build_index;
    struct map location_index;
    struct map text_index;
    struct map lines;    /* a struct name, by the index of a text and a line's number */
    uint64_t text_bytes; /* in all those lines */
    struct location_pool pool;
    uint64_t run_stamp;   /* tells the run from others in the same folder */
    bool is_of_other_run; /* it was read from the file that another run left */
    bool holds_no_text;   /* the user has asked for that, and later commands keep to it */
    bool has_news;        /* it knows more than its file */
};

/* These three give an index, and add what is new. */
uint32_t store_add_build(struct store *store, struct text path, struct text id);
uint32_t store_add_location(struct store *store, uint32_t build, const struct location *location);
uint32_t store_add_text(struct store *store, uint32_t build, const char *path, uint32_t checksum);
void store_add_line(struct store *store, uint32_t text, uint32_t line, struct text content);

/* Whether the file at a build's path is that build. */
enum binary_state store_check_binary(struct store *store, uint32_t build);
/* Asks the binary, if it is there, for those of the rising addresses that are unknown or lack a line. */
void store_locate(struct store *store, uint32_t build, const uint64_t *addresses, size_t count);
/* For calls that allocated, once they are located. Adds the other calls that take or free memory in their
 * routines, which tell what else a line's code may do. */
void store_locate_memory_calls(struct store *store, uint32_t build, const uint64_t *addresses, size_t count);

/* These three give NULL for what is not stored. The first two results move when more is added. */
const struct location *store_location(const struct store *store, uint32_t build, uint64_t address);
const struct stored_text *store_text(const struct store *store, uint32_t build, const char *path);
const struct name *store_line(const struct store *store, const struct stored_text *text, uint32_t line);

void store_free(struct store *store);
