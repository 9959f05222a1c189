#include "profile/profile.h"

static const struct field point_fields[] = {
    FIELD(memory_point, node, NODE),
    FIELD(memory_point, label, NAME_OR_NONE),
    PLACE_FIELDS(memory_point, site),
    FIELD(memory_point, count, U64),
    FIELD(memory_point, heap, FIGURE),
    FIELD(memory_point, resident, FIGURE),
    FIELD(memory_point, peak_resident, FIGURE),
    {0},
};

const struct record_type memory_record_types[] = {
    RECORD_TYPE("memory-point", memory_point, point_fields, memory.points),
    {0},
};
