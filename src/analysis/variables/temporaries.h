/* Whether the compiler may take memory for an expression, judging by the source. Blocks that its runtime
 * library allocates do not count, as the function that is called tells those. */
#pragma once

#include "analysis/variables/fortran_file.h"

enum temporary_risk {
    RISK_NONE,
    RISK_HIDDEN,  /* only through pointers that may overlap, or operators that may be overloaded */
    RISK_VISIBLE, /* a function, a constructor, joined strings, or a variable on both sides */
    RISK_OF_LEAK, /* such a temporary as gfortran does not always free */
};

enum { UNCOUNTED = 1 << 20 };

struct temporaries {
    enum temporary_risk risk;
    uint32_t most; /* for the visible ones; at least UNCOUNTED if there is no telling */
    bool has_constructor;
};

/* Adds those of an expression, or of a list of them. */
void temporaries_add(struct temporaries *found, const struct fortran_file *file,
                     const struct statement *statement, struct text expression);
/* Adds those that keep the right side of an assignment from being overwritten as it is read. */
void temporaries_add_overlap(struct temporaries *found, const struct fortran_file *file,
                             const struct statement *statement, struct text left, struct text right);
void temporaries_raise(struct temporaries *found, enum temporary_risk risk, uint32_t more);

/* True if the text is one name with its subscripts or arguments and components, and nothing else. */
bool is_designator(struct text text);
/* True if the name is that of an intrinsic function with a result of intrinsic type. */
bool is_plain_intrinsic(struct text name);
/* True if the expression names that variable. */
bool mentions(struct text expression, struct text variable);
