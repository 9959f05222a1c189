/* Loads a run and prints a view of it. */
#ifndef CLI_REPORT_H
#define CLI_REPORT_H

#include "profile/run/load.h"
#include "report/view.h"

/* Gives the exit status. */
int print_report(struct run_source source, const struct view *view, const struct view_options *options);

#endif
