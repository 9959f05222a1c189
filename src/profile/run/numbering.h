/* The numbers in names like "Iteration  7" and "step[7]". One may have a sign, a fraction and an exponent,
 * and the blanks before it do not count. Digits in braces, where TAU puts source lines, are no numbers. */
#pragma once

#include "base/text.h"
#include "base/vec.h"

typedef VEC(char) char_vec;

enum { MOST_NUMBERS = 8 };

/* Offsets into a name. */
struct number_span {
    size_t padding; /* where the blanks before it start */
    size_t start;
    size_t end;
};

struct spans {
    uint32_t count;
    struct number_span at[MOST_NUMBERS];
};

void find_numbers(struct text name, struct spans *spans);
double number_at(struct text name, struct number_span span);
/* The name with `mark` for each of these numbers and their padding, built in `buffer`. */
struct text replace_numbers(struct text name, const struct number_span *spans, uint32_t count,
                            struct text mark, char_vec *buffer);
/* The name with "#" for one of its numbers, like "Iteration #". Empty if the name has no number at that
 * position. */
struct text numbered_pattern(struct text name, uint32_t position, char_vec *buffer);
/* That number as the name spells it. */
struct text numbered_digits(struct text name, uint32_t position);
