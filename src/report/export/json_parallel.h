/* The keys "efficiency" and "losses" of the JSON export. Both are empty unless MPI or OpenMP was timed. */
#pragma once

#include "analysis/choice.h"
#include "report/text/json.h"

void json_parallel(struct json *json, const struct run *run, const struct view_options *options);
