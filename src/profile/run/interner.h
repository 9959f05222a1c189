/* Numbers texts in order of first use, for one thread. Unlike the runtime's table of names it keeps hashes,
 * so that neither a probe nor growing touches other texts: that halves the cost of a million names. A zeroed
 * one is empty. */
#ifndef PROFILE_RUN_INTERNER_H
#define PROFILE_RUN_INTERNER_H

#include "base/map.h"
#include "base/names.h"
#include "base/text.h"

struct interner {
    struct map by_hash;
    struct arena storage;
};

/* NULL if the text has not been interned. */
const struct name *interner_find(const struct interner *interner, struct text text);
/* The id of a new text is the number of those before it. */
const struct name *intern(struct interner *interner, struct text text);
void interner_free(struct interner *interner);

#endif
