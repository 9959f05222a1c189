/* The three forms of `phase scale`. Each takes a finished scaling of at least two points. */
#pragma once

#include "report/scaling/words.h"

struct scaling_report {
    const struct scaling *scaling;
    const struct scaling_words *words;
    const struct view_options *options;
};

void print_scaling(const struct scaling_report *report);
/* Tells the warnings and notes on stderr. */
void put_scaling_csv(struct output *output, const struct scaling_report *report);
void put_scaling_page(struct output *output, const struct scaling_report *report);
