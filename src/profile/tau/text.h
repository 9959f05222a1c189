/* Users' text as TAU's readers can take it. TAU's formats have no escapes, so what would break a reader is
 * spelled in a way that keeps different names different. */
#pragma once

#include "profile/tau/rows.h"

/* Our own attributes, by which a reader tells the files of one run from stale ones. */
#define TAU_RANKS_ATTRIBUTE "libphase Ranks"
#define TAU_RUN_ATTRIBUTE "libphase Run"

/* No text from these functions is longer: pprof crashes on a line of 64 KiB. */
enum { TAU_TEXT_LIMIT = 60000 };

/* Gives the bytes written, at most `limit`. A name that is cut ends in a checksum of the whole. */
size_t tau_put_safe_name(struct output *output, struct text name, size_t limit);
/* The next three give false when memory has run out. The first is a row's name without a mark of throttling.
 */
bool tau_put_path(struct output *output, struct tau_rows *rows, const struct tau_row *row, size_t limit);
bool tau_put_row_name(struct output *output, struct tau_rows *rows, const struct tau_row *row);
bool tau_put_event_name(struct output *output, struct tau_rows *rows, const struct tau_event_row *row);
void tau_put_groups(struct output *output, const struct tau_rows *rows, const struct tau_row *row);

/* "calls child_calls exclusive inclusive", the times in microseconds. */
void tau_put_row_figures(struct output *output, const struct tau_rows *rows, const struct tau_row *row);
/* "count max min mean sum_of_squares" */
void tau_put_event_figures(struct output *output, const struct tau_event_row *row);

const char *tau_metric_name(const struct profile *profile, uint32_t metric);
void tau_put_xml_text(struct output *output, struct text text);
/* The <metadata> element, on one line. */
void tau_put_metadata(struct output *output, const struct tau_rows *rows, uint32_t thread);
