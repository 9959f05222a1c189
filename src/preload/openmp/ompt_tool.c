/* Offers this library to libomp as its tool. A runtime takes only one, and the user's own comes first. */
#include "preload/openmp/files.h"
#include "preload/openmp/ompt_events.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <strings.h>

static const char OTHER_TOOL[] = "processes lack the OpenMP constructs of libomp, which takes only one OMPT "
                                 "tool and has another; run without that tool to time them";

static int initialize(ompt_lookup *lookup, int initial_device, union ompt_data *tool_data) {
    ompt_set_callback *set_callback = (ompt_set_callback *)lookup("ompt_set_callback");
    if (set_callback && ompt_events_register(set_callback))
        return 1;
    probes()->note(
        "processes lack OpenMP constructs, as their runtime does not report them all through OMPT");
    return 0;
}

static void finalize(union ompt_data *tool_data) {}

/* A runtime that is offered no tool goes on to those that the setting names, and then to Archer, which
 * ThreadSanitizer needs. */
static bool runtime_would_load_tool(void) {
    const char *libraries = getenv("OMP_TOOL_LIBRARIES");
    return (libraries && *libraries) || dlsym(RTLD_DEFAULT, "__tsan_init");
}

struct ompt_tool *ompt_start_tool(unsigned version, const char *runtime_name) {
    static struct ompt_tool ours = {initialize, finalize};
    const int saved_errno = errno;
    __typeof__(ompt_start_tool) *next = (__typeof__(next))(uintptr_t)dlsym(RTLD_NEXT, "ompt_start_tool");
    struct ompt_tool *tool = next ? next(version, runtime_name) : NULL;
    if (tool || runtime_would_load_tool())
        probes()->note(OTHER_TOOL);
    else
        tool = &ours;
    leave_no_trace(saved_errno);
    return tool;
}

/* In these two cases the runtime never asks us. */
__attribute__((constructor)) static void note_if_unasked(void) {
    const int saved_errno = errno;
    const char *setting = getenv("OMP_TOOL");
    if (dlsym(RTLD_DEFAULT, "__kmpc_global_thread_num")) {
        if (setting && strcasecmp(setting, "disabled") == 0)
            probes()->note("processes lack the OpenMP constructs of libomp, as OMP_TOOL is 'disabled'");
        else if (!is_own_code(dlsym(RTLD_DEFAULT, "ompt_start_tool")))
            probes()->note(OTHER_TOOL);
    }
    leave_no_trace(saved_errno);
}
