#include "runtime/select_file.h"

#include "base/message.h"
#include "runtime/catalog.h"
#include "runtime/feature.h"
#include "runtime/settings.h"

struct selection runtime_selection;

static bool is_barred(const struct name *region) {
    return !select_admits_region(&runtime_selection, (struct text){region->text, region->length});
}

static void read_select_file(void) {
    const char *path = setting_text("TAU_SELECT_FILE");
    if (!path)
        return;
    if (select_read(&runtime_selection, path)) {
        catalog_excludes = is_barred;
    } else {
        select_free(&runtime_selection);
        message("TAU_SELECT_FILE is ignored, and everything is measured");
    }
}

static const struct feature select_feature = {.start = read_select_file};
REGISTER(feature, select_feature);
