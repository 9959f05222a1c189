/* What all records of a profile share, and the description of a record type that drives the native format's
 * writer and reader. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Records refer to names, nodes and modules by index. This one refers to nothing. */
#define NONE UINT32_MAX
/* A figure that could not be measured. */
#define UNAVAILABLE UINT64_MAX

/* A link-time address in a program or library. For a call, it lies inside the call instruction. */
struct place {
    uint64_t address;
    uint32_t module; /* or NONE */
};

#define NO_PLACE ((struct place){.module = NONE})

/* Any array whose items begin with a parent index and a name index, parents first. */
struct tree_shape {
    const void *nodes;
    size_t node_size;
    size_t node_count;
    size_t name_count;
};

#define TREE_SHAPE(owner)                                                                       \
    ((struct tree_shape){(owner).nodes.items, sizeof *(owner).nodes.items, (owner).nodes.count, \
                         (owner).names.count})

struct tree_link {
    uint32_t parent;
    uint32_t name;
};

static inline struct tree_link tree_link_at(struct tree_shape tree, uint32_t node) {
    return *(const struct tree_link *)((const char *)tree.nodes + node * tree.node_size);
}

enum field_type {
    FIELD_U32,
    FIELD_U64,
    FIELD_FIGURE, /* a uint64_t that may be UNAVAILABLE */
    FIELD_REAL,
    FIELD_NAME, /* this and the following are indexes */
    FIELD_NAME_OR_NONE,
    FIELD_NODE,
    FIELD_NODE_OR_NONE,
    FIELD_MODULE_OR_NONE,
    FIELD_STACK_OR_NONE,
    FIELD_MOMENT,
};

struct field {
    const char *name; /* NULL ends a list */
    enum field_type type;
    size_t offset;
};

#define FIELD(record, member, type) \
    { #member, FIELD_##type, offsetof(struct record, member) }
#define PLACE_FIELDS(record, member) \
    FIELD(record, member.module, MODULE_OR_NONE), FIELD(record, member.address, U64)

/* A stored profile must open in every later release, so add fields at the end only. A record that ends early
 * gets NONE or UNAVAILABLE where its field allows that, and else 0: a new field cannot be a FIELD_NAME or
 * FIELD_NODE. */
struct record_type {
    const char *keyword; /* NULL ends a list */
    const struct field *fields;
    size_t size;
    size_t vec_offset; /* in struct profile */
};

#define RECORD_TYPE(keyword, record, fields, member) \
    { keyword, fields, sizeof(struct record), offsetof(struct profile, member) }

enum { MAX_RECORD_TYPES = 48 };

/* The types in file order; NULL past the last. */
const struct record_type *record_type_at(size_t index);

/* True for nodes, threads and metric values, which only make sense together. */
bool record_type_is_tree(const struct record_type *type);
/* Gives a record's nodes their new indexes. False if it needs a node whose new index is NONE. */
bool record_renumber(const struct record_type *type, void *record, const uint32_t *new_index);

extern const struct field process_fields[];
