#include "profile/profile.h"

#define SOURCE_FIELDS(record)                                           \
    FIELD(record, source.cause, U32), FIELD(record, source.node, NODE), \
        FIELD(record, source.label, NAME_OR_NONE), PLACE_FIELDS(record, source.site)
#define RANGE_FIELDS(record, range) \
    FIELD(record, range.least, FIGURE), FIELD(record, range.mean, FIGURE), FIELD(record, range.most, FIGURE)

static const struct field sample_fields[] = {
    FIELD(memory_sample, number, U64),
    FIELD(memory_sample, time_ns, U64),
    SOURCE_FIELDS(memory_sample),
    FIELD(memory_sample, figures.heap, FIGURE),
    FIELD(memory_sample, figures.resident, FIGURE),
    FIELD(memory_sample, figures.peak_resident, FIGURE),
    {0},
};

static const struct field point_fields[] = {
    SOURCE_FIELDS(memory_point),
    FIELD(memory_point, count, U64),
    RANGE_FIELDS(memory_point, heap),
    RANGE_FIELDS(memory_point, resident),
    {0},
};

static const struct field growth_fields[] = {
    FIELD(memory_growth, node, NODE),     FIELD(memory_growth, measured, U64),
    FIELD(memory_growth, grew, U64),      FIELD(memory_growth, gained, U64),
    FIELD(memory_growth, lost, U64),      FIELD(memory_growth, first_heap, U64),
    FIELD(memory_growth, last_heap, U64), {0},
};

static const struct field allocation_fields[] = {
    FIELD(allocation, node, NODE),
    FIELD(allocation, site, NAME),
    FIELD(allocation, line, U32),
    TOTAL_FIELDS(allocation, all),
    TOTAL_FIELDS(allocation, live),
    TOTAL_FIELDS(allocation, at_peak),
    {0},
};

static const struct field peak_fields[] = {
    FIELD(allocation_peak, node, NODE),
    FIELD(allocation_peak, time_ns, U64),
    FIELD(allocation_peak, bytes, U64),
    {0},
};

static const struct field mistake_fields[] = {
    FIELD(allocation_mistake, fault, U32),
    FIELD(allocation_mistake, node, NODE),
    FIELD(allocation_mistake, site, NAME),
    FIELD(allocation_mistake, line, U32),
    FIELD(allocation_mistake, other_site, NAME_OR_NONE),
    FIELD(allocation_mistake, other_line, U32),
    FIELD(allocation_mistake, count, U64),
    {0},
};

const struct record_type memory_record_types[] = {
    RECORD_TYPE("memory-sample", memory_sample, sample_fields, memory.samples),
    RECORD_TYPE("memory-point", memory_point, point_fields, memory.points),
    RECORD_TYPE("memory-growth", memory_growth, growth_fields, memory.growth),
    RECORD_TYPE("allocation", allocation, allocation_fields, memory.allocations),
    RECORD_TYPE("allocation-peak", allocation_peak, peak_fields, memory.peaks),
    RECORD_TYPE("allocation-mistake", allocation_mistake, mistake_fields, memory.mistakes),
    {0},
};

void memory_growth_add(struct memory_growth *into, const struct memory_growth *other) {
    into->measured += other->measured;
    into->grew += other->grew;
    into->gained += other->gained;
    into->lost += other->lost;
    into->first_heap += other->first_heap;
    into->last_heap += other->last_heap;
}

struct allocation_site allocation_site_of(struct text site) {
    for (struct text rest = site; rest.length > 0;) {
        const struct text before = text_split(&rest, ",");
        struct text value = rest;
        const struct text key = text_trim(text_split(&value, "=,"), " ");
        if (value.length > 0 && (text_is_any_case(key, "var") || text_is_any_case(key, "variable"))) {
            const struct text file = {site.start, (size_t)(before.start - site.start) + before.length};
            return (struct allocation_site){text_trim(file, " "), text_trim(value, " ")};
        }
    }
    return (struct allocation_site){site, text_of("")};
}

static void put_excerpt(struct output *output, struct text text) {
    enum { LONGEST = 200 };
    put_printable(output, (struct text){text.start, MIN(text.length, LONGEST)});
    put_string(output, text.length > LONGEST ? "..." : "");
}

static void put_site(struct output *output, struct text text, uint32_t line) {
    const struct allocation_site site = allocation_site_of(text);
    if (site.variable.length > 0) {
        put_char(output, '\'');
        put_excerpt(output, site.variable);
        put_string(output, "' at ");
    }
    put_excerpt(output, site.file);
    put_format(output, ":%u", line);
}

void allocation_mistake_describe(struct output *output, const struct allocation_mistake *mistake,
                                 struct text site, struct text other_site) {
    static const struct {
        const char *title;
        const char *what; /* the other site follows this */
        const char *outcome;
    } words[] = {
        [FAULT_REUSED_ADDRESS] = {"reused address", "got the address of ",
                                  ", whose free was not recorded; took that block as freed"},
        [FAULT_DOUBLE_FREE] = {"double free", "was already freed as ", "; ignored"},
        [FAULT_UNKNOWN_ADDRESS] = {"unknown address", "was freed, but no such block is recorded",
                                   "; ignored"},
        [FAULT_NULL_ADDRESS] = {"null address", "has no memory, as after a failed allocation", "; ignored"},
        [FAULT_SIZE_RECOVERED] = {"size overflow", "has a size that overflowed 32 bits",
                                  "; took the true size from malloc (phase_alloc takes 64 bits)"},
        [FAULT_SIZE_WRAPPED] = {"size overflow", "has a negative size, as if it overflowed 32 bits",
                                "; added 4 GiB, which may be too little (phase_alloc takes 64 bits)"},
        [FAULT_SIZE_IMPOSSIBLE] = {"impossible size", "has a size that is negative or over 256 TiB",
                                   "; counted as 0 bytes"},
        [ALLOCATION_FAULTS] = {"mistake", "is at fault", " in a way that this release does not know"},
    };
    const uint32_t fault = MIN(mistake->fault, ALLOCATION_FAULTS);
    put_format(output, "%s: ", words[fault].title);
    put_site(output, site, mistake->line);
    put_format(output, " %s", words[fault].what);
    if (fault == FAULT_REUSED_ADDRESS || fault == FAULT_DOUBLE_FREE)
        put_site(output, other_site, mistake->other_line);
    put_string(output, words[fault].outcome);
}
