/* Numbers as pprof spells them, each right-aligned in `width` columns, 4 to 12. They equal printf's, which
 * takes several times as long over millions of rows. */
#ifndef REPORT_PPROF_NUMBERS_H
#define REPORT_PPROF_NUMBERS_H

#include "base/output.h"

/* The room that the output's buffer must have left for each: enough for any double. */
enum { PPROF_NUMBER_SIZE = 330 };

/* "%*.*f", for at most 3 decimals. */
void put_fixed(struct output *output, size_t width, uint32_t decimals, double number);
/* "%*.*G", for at most 6 digits. */
void put_general(struct output *output, size_t width, uint32_t digits, double number);
/* Like "0.012", "999", "1,234", "1:01.002" and "2:03:04.005". */
void put_clock_time(struct output *output, size_t width, double microseconds);
void put_milliseconds(struct output *output, size_t width, double microseconds);

#endif
