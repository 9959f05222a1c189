/* The keys "heap" and "heap_summary" of the JSON export. */
#pragma once

#include "analysis/memory/heap.h"
#include "analysis/outline.h"
#include "report/text/json.h"

/* The outline is that of the document's tree. */
void json_heap(struct json *json, const struct heap *heap, const struct outline *outline,
               const struct view_options *options);
