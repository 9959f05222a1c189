#include "runtime/api/tau_names.h"

#include "base/lock.h"
#include "profile/tau/rows.h"
#include "runtime/features/automatic/routine_names.h"

static struct map parts_by_id; /* the ids of both parts, as a map_key; needs the shared lock */

void tau_names_note(uint32_t id, struct text name, struct text type) {
    const uint64_t parts = map_key(catalog_intern(name)->id, catalog_intern_optional(type));
    shared_lock();
    map_put(&parts_by_id, id, parts);
    shared_unlock();
}

struct timer_parts tau_names_parts(uint32_t id) {
    shared_lock();
    const uint64_t parts = map_get(&parts_by_id, id);
    shared_unlock();
    if (parts != 0)
        return (struct timer_parts){catalog_name((uint32_t)(parts >> 32))->text,
                                    (uint32_t)parts == NONE ? "" : catalog_name((uint32_t)parts)->text};
    const struct name *name = catalog_name(id);
    const size_t stem = name->length - MIN(name->length, strlen(ROUTINE_SUFFIX));
    if ((region_flags(id) & REGION_AUTOMATIC) && strcmp(name->text + stem, ROUTINE_SUFFIX) == 0)
        name = catalog_intern((struct text){name->text, stem});
    return (struct timer_parts){id == ROOT_ID ? TAU_ROOT_NAME : name->text, ""};
}

uint32_t tau_names_shown(uint32_t region) {
    const uint32_t shown_as = region_attributes(region)->shown_as;
    return shown_as != 0 ? shown_as : region;
}
