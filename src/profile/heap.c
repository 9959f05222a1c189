#include "profile/profile.h"

#define SITE_FIELDS(record) PLACE_FIELDS(record, site.call), PLACE_FIELDS(record, site.inner)

static const struct field overview_fields[] = {
    FIELD(heap_overview, flags, U32),
    FIELD(heap_overview, end_ns, U64),
    FIELD(heap_overview, peak_bytes, U64),
    FIELD(heap_overview, peak_ns, U64),
    FIELD(heap_overview, peak_node, NODE_OR_NONE),
    {0},
};

static const struct field origin_fields[] = {
    FIELD(heap_origin, node, NODE),
    SITE_FIELDS(heap_origin),
    TOTAL_FIELDS(heap_origin, all),
    TOTAL_FIELDS(heap_origin, live),
    TOTAL_FIELDS(heap_origin, at_peak),
    TOTAL_FIELDS(heap_origin, lost),
    {0},
};

static const struct field course_fields[] = {
    SITE_FIELDS(heap_course),
    FIELD(heap_course, order, U64),
    FIELD(heap_course, most_bytes, U64),
    FIELD(heap_course, rises, U64),
    FIELD(heap_course, first_rise_ns, U64),
    FIELD(heap_course, last_rise_ns, U64),
    FIELD(heap_course, rising_parts, U64),
    {0},
};

static const struct field level_fields[] = {
    FIELD(heap_level, node, NODE), FIELD(heap_level, bytes, U64), {0}};

static const struct field moment_fields[] = {
    FIELD(heap_moment, time_ns, U64), FIELD(heap_moment, bytes, U64), {0}};

static const struct field share_fields[] = {
    FIELD(heap_share, moment, MOMENT),
    SITE_FIELDS(heap_share),
    FIELD(heap_share, bytes, U64),
    {0},
};

static const struct field resident_fields[] = {
    FIELD(resident_part, kind, U32),
    FIELD(resident_part, symbol, NAME_OR_NONE),
    FIELD(resident_part, module, MODULE_OR_NONE),
    FIELD(resident_part, bytes, U64),
    FIELD(resident_part, declared_bytes, U64),
    {0},
};

const struct record_type heap_record_types[] = {
    RECORD_TYPE("heap-overview", heap_overview, overview_fields, heap.overviews),
    RECORD_TYPE("heap-origin", heap_origin, origin_fields, heap.origins),
    RECORD_TYPE("heap-course", heap_course, course_fields, heap.courses),
    RECORD_TYPE("heap-level", heap_level, level_fields, heap.levels),
    RECORD_TYPE("heap-moment", heap_moment, moment_fields, heap.moments),
    RECORD_TYPE("heap-share", heap_share, share_fields, heap.shares),
    RECORD_TYPE("resident-part", resident_part, resident_fields, heap.residents),
    {0},
};
