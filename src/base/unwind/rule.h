/* Works out how to get from the frame at an address to its caller's, by running the program of its entry. */
#pragma once

#include "base/unwind/formula.h"
#include "base/unwind/tables.h"

struct rule {
    struct formula frame_address;
    struct formula preserved[PRESERVED_COUNT]; /* in the order of their numbers: the return address is last */
};

enum { MAX_REMEMBERED_RULES = 8 };

/* Working space, apart so that it need not be on the stack. */
struct rule_space {
    struct rule initial;
    struct rule remembered[MAX_REMEMBERED_RULES];
};

/* False if the program is damaged, or gives no frame address that is understood here. */
bool rule_find(const struct table_entry *entry, uint64_t address, struct rule_space *space,
               struct rule *rule);
