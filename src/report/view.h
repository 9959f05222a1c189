/* A view prints one answer from a run. Each lives in its own file and joins the list with REGISTER(view,
 * ...). */
#ifndef REPORT_VIEW_H
#define REPORT_VIEW_H

#include "base/registry.h"
#include "profile/run/run.h"

/* The options that all views and exports share. */
struct view_options {
    uint32_t depth;     /* UINT32_MAX for no limit */
    double min_percent; /* negative to let the view choose what fits */
};

#define USUAL_VIEW_OPTIONS ((struct view_options){.depth = UINT32_MAX, .min_percent = -1})

struct view {
    const char *name;
    const char *summary;
    /* May be NULL. Sees each rank as it is merged, for what the merged run does not keep. */
    void (*visit)(const struct run *run, const struct merged_rank *rank, void *context);
    void (*print)(const struct run *run, const struct view_options *options);
};

DECLARE_REGISTRY(view);

extern const struct view tree_view;

#endif
