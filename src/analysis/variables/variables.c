#include "analysis/variables/variables.h"

#include "analysis/code/activities.h"

static const char *path_of(const struct places *places, struct place place) {
    return run_text(places->run, places->run->modules.items[place.module].path).start;
}

static struct variable variable_at(struct places *places, struct heap_site site) {
    const struct source_place *call = places_find(places, site.call);
    struct variable variable = {
        .routine = call->label ? call->label : call->routine, .file = call->file, .line = call->line};
    if (site.inner.module != NONE && site.inner.module != site.call.module) {
        const char *function = call->callee ? call->callee : places_find(places, site.inner)->routine;
        variable.kind = VARIABLE_IN_LIBRARY;
        variable.library = places_keep(places, text_of(basename(path_of(places, site.inner))));
        variable.name = function
                            ? places_keep(places, text_of(activity_of(function, (struct statement){0}).words))
                            : variable.library;
    } else {
        variable.name = variable.routine
                            ? variable.routine
                            : places_keep(places, text_of(site.call.module == NONE
                                                              ? "unknown"
                                                              : basename(path_of(places, site.call))));
    }
    return variable;
}

void variables_name(struct places *places, struct variable_query *queries, size_t count) {
    for (size_t i = 0; i < count; i++)
        queries[i].answer = variable_at(places, queries[i].site);
}
