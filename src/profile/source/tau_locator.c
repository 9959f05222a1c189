#include "profile/source/tau_locator.h"

#include "profile/libraries.h"
#include "profile/source/store.h"

void locate_in_store(const struct profile *profile, uint32_t module, struct locations *locations,
                     void *store) {
    const struct module *own = &profile->modules.items[module];
    const uint32_t build =
        store_add_build(store, profile_text(profile, own->path), profile_text(profile, own->build_id));
    SCOPED_VEC VEC(uint64_t) addresses = {0};
    for (size_t i = 0; i < locations->all.count; i++)
        VEC_PUSH(addresses, locations->all.items[i].address);
    store_locate(store, build, addresses.items, addresses.count);
    for (size_t i = 0; i < addresses.count; i++) {
        const struct location *known = store_location(store, build, addresses.items[i]);
        if (known)
            locations->all.items[i] = *known;
        /* The lines of a debug package are of no use to the user, and the program would not have read them.
         */
        if (is_system_library(profile_text(profile, own->path).start))
            locations->all.items[i].innermost =
                (struct source_link){locations->all.items[i].innermost.routine};
    }
}
