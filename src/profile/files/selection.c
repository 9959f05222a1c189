#include "profile/files/selection.h"

#include "base/compiler.h"
#include "base/text.h"

static bool read_bound(struct text text, uint32_t *bound) {
    uint64_t number;
    if (!text_to_number(text_trim(text, " "), 10, &number) || number > INT32_MAX)
        return false;
    *bound = (uint32_t)number;
    return true;
}

static bool read_range(struct text text, struct selected_range *range) {
    const bool has_dash = memchr(text.start, '-', text.length) != NULL;
    if (!read_bound(text_split(&text, "-"), &range->first))
        return false;
    range->last = has_dash ? INT32_MAX : range->first;
    return text.length == 0 || (read_bound(text, &range->last) && range->last >= range->first);
}

bool selection_add(struct selection *selection, const char *list) {
    struct text rest = text_of(list);
    do {
        if (selection->count == MAX_SELECTED_RANGES ||
            !read_range(text_split(&rest, ","), &selection->ranges[selection->count]))
            return false;
        selection->count++;
    } while (rest.length > 0);
    return true;
}

uint32_t selection_next(const struct selection *selection, uint32_t from) {
    uint32_t next = selection->count == 0 ? from : UINT32_MAX;
    for (uint32_t i = 0; i < selection->count; i++)
        if (selection->ranges[i].last >= from)
            next = MIN(next, MAX(from, selection->ranges[i].first));
    return next;
}

uint32_t selection_end(const struct selection *selection, uint32_t from) {
    for (uint32_t i = 0; i < selection->count; i++)
        if (selection->ranges[i].first <= from && from <= selection->ranges[i].last)
            return selection->ranges[i].last + 1;
    return UINT32_MAX;
}
