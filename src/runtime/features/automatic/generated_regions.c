#include "runtime/features/automatic/generated_regions.h"

#include "base/output.h"
#include "profile/profile.h"
#include "runtime/core/entry.h"
#include "runtime/core/shortcuts.h"
#include "runtime/core/stack.h"
#include "runtime/features/automatic/untimed_files.h"
#include "select/generated_code.h"

enum { LONGEST_NUMBERED_NAME = 4096 };

static bool is_excluded(struct text name) {
    const struct name *known =
        name.length <= MAX_NAME_LENGTH ? names_find(&catalog_spellings, name.start, name.length) : NULL;
    return known && known->id < shelf_count(&catalog_entries) && (region_flags(known->id) & REGION_EXCLUDED);
}

NEVER_INLINE int generated_start_slowly(struct text name, struct text path, const void *site) {
    return catalog_excludes && is_excluded(name) ? 0 : generated_open(0, name, path, site);
}

/* Also for a name that is not in lasting memory, and so is never guessed by its address. */
int generated_start_unguessed(struct text name, struct text path, const void *site) {
    struct thread *thread = this_thread;
    struct node *node = shortcut_follow(thread->shortcuts, thread->position, generated_shortcut(name),
                                        spelling_of(name), name.length);
    return LIKELY(node) ? automatic_open(thread, node, site) : generated_start_slowly(name, path, site);
}

/* Each thread counts its own calls. */
static NEVER_INLINE const struct name *next_numbered(struct thread *thread, const struct name *name,
                                                     uint32_t style) {
    struct region_state *state = thread_region(thread, name->id);
    char buffer[LONGEST_NUMBERED_NAME];
    struct output text = output_to_string(buffer, sizeof buffer);
    put_format(&text, "%s[%lu]", name->text,
               (state ? state->iteration++ : 0) + ((style & STYLE_FROM_ONE) != 0));
    return catalog_intern((struct text){buffer, text.length});
}

int generated_open(uint32_t style, struct text name, struct text path, const void *site) {
    struct thread *thread = thread_enter_with(name, site);
    if (!thread)
        return 0;
    untimed_files_search();
    struct region_traits traits = handle_region_traits;
    traits.flags |= REGION_AUTOMATIC;
    traits.path = path;
    const struct name *copy = catalog_intern(name);
    if (style & STYLE_NUMBERED)
        copy = next_numbered(thread, copy, style);
    const uint32_t region = catalog_define(copy->id, &traits),
                   kind = style & STYLE_PHASE ? KEY_PHASE : KEY_TIMER;
    if (style == 0)
        timing_start_spelt(
            thread, region, kind, site,
            &(struct way_back){spelling_of(lasting_text(name, copy)), generated_shortcut(name)});
    else
        timing_start(thread, region, kind, site);
    return thread_leave();
}

static bool is_call_of(const struct node *node, struct text name, uint32_t style) {
    const struct name *own = catalog_name(node_region(node));
    return own->length >= name.length && memcmp(own->text, name.start, name.length) == 0 &&
           own->text[name.length] == (style & STYLE_NUMBERED ? '[' : '\0');
}

/* A name that found no room in the catalog was started under the one that stands for them all. */
static uint32_t find_open(const struct thread *thread, struct text name, uint32_t style) {
    for (const struct node *node = stack_top(thread); node->depth > 0; node = node->parent) {
        if (is_call_of(node, name, style) ||
            (node_region(node) == OTHER_NAMES_ID && !(style & STYLE_IF_INNERMOST)))
            return node_region(node);
        if ((node->flags & NODE_AUTOMATIC) && (style & STYLE_IF_INNERMOST))
            break;
    }
    return NONE;
}

int generated_close(uint32_t style, struct text name, const void *site) {
    struct thread *thread = thread_enter_with(name, site);
    if (!thread)
        return 0;
    const uint32_t region = style & (STYLE_NUMBERED | STYLE_IF_INNERMOST) ? find_open(thread, name, style)
                                                                          : catalog_intern(name)->id;
    if (region != NONE && (region_flags(region) & REGION_DEFINED))
        timing_stop(thread, region, site, 0);
    return thread_leave();
}

int generated_close_all(const void *site) {
    struct thread *thread = thread_enter();
    if (!thread)
        return 0;
    const int64_t now = clock_ticks();
    for (const struct node *top = stack_top(thread), *closed = NULL;
         top != closed && top->depth > 0 && (top->flags & NODE_AUTOMATIC); top = stack_top(thread)) {
        timing_stop(thread, node_region(top), site, now);
        closed = top;
    }
    return thread_leave();
}
