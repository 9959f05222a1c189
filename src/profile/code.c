#include "profile/profile.h"

static const struct field stack_fields[] = {
    FIELD(stack_call, caller, STACK_OR_NONE),
    PLACE_FIELDS(stack_call, place),
    {0},
};

static const struct field sample_fields[] = {
    FIELD(sample, node, NODE),     PLACE_FIELDS(sample, place),         FIELD(sample, count, U64),
    FIELD(sample, cpu_ns, U64),    FIELD(sample, stack, STACK_OR_NONE), FIELD(sample, reach, U32),
    FIELD(sample, thread, FIGURE), PLACE_FIELDS(sample, start),         {0},
};

static const struct field sampling_fields[] = {
    FIELD(sampling, program, MODULE_OR_NONE),
    FIELD(sampling, threads, U32),
    FIELD(sampling, period_ns, U64),
    FIELD(sampling, unsampled_ns, U64),
    {0},
};

static const struct field source_fields[] = {
    FIELD(source_file, path, NAME),
    FIELD(source_file, fingerprint, U64),
    {0},
};

static const struct field line_fields[] = {
    FIELD(line_count, path, NAME),
    FIELD(line_count, line, U32),
    FIELD(line_count, count, U64),
    {0},
};

const struct record_type code_record_types[] = {
    RECORD_TYPE("stack", stack_call, stack_fields, code.stacks),
    RECORD_TYPE("sample", sample, sample_fields, code.samples),
    RECORD_TYPE("source", source_file, source_fields, code.sources),
    RECORD_TYPE("line", line_count, line_fields, code.lines),
    RECORD_TYPE("sampling", sampling, sampling_fields, code.samplings),
    {0},
};
