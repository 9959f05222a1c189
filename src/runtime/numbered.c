#include "runtime/numbered.h"

#include "base/clock.h"
#include "base/output.h"
#include "runtime/timing.h"

/* Valid until the thread's next call. */
static struct text with_number(struct thread *thread, struct text name, int64_t number) {
    name = catalog_clean(name);
    const size_t size = name.length + sizeof "[-9223372036854775808]";
    if (thread->scratch.count < size && !VEC_RESIZE(thread->scratch, size))
        return name;
    struct output text = output_to_string(thread->scratch.items, size);
    put_bytes(&text, name.start, name.length);
    put_char(&text, '[');
    put_signed(&text, number);
    put_char(&text, ']');
    return (struct text){text.buffer, text.length};
}

static uint32_t id_of(struct thread *thread, struct text name, int64_t number) {
    return catalog_intern(with_number(thread, name, number))->id;
}

int numbered_start(struct text name, int64_t number, uint32_t kind, const void *site) {
    struct thread *thread = thread_enter_with(name, site);
    if (!thread)
        return 0;
    timing_start(thread, catalog_define(id_of(thread, name, number), &named_region_traits), kind, site);
    thread_leave();
    return 0;
}

int numbered_stop(struct text name, int64_t number, const void *site) {
    struct thread *thread = thread_enter_with(name, site);
    if (!thread)
        return 0;
    const int64_t now = clock_ticks();
    timing_stop(thread, id_of(thread, name, number), site, now);
    thread_leave();
    return 0;
}

int numbered_create(uint32_t *handle, struct text name, int64_t number, const void *site) {
    struct thread *thread = thread_enter_with(name, site);
    if (!thread)
        return 0;
    handle_fill(handle, catalog_declare(with_number(thread, name, number), &handle_region_traits),
                HANDLE_REGION);
    thread_leave();
    return 0;
}

int numbered_start_next(struct text name, uint32_t kind, const void *site) {
    static const struct region_traits no_group = {{"", 0}, 0, 0};
    struct thread *thread = thread_enter_with(name, site);
    if (!thread)
        return 0;
    struct tally *tally = thread_tally(thread, catalog_intern(name)->id);
    if (tally)
        tally->open_iterations++;
    const uint32_t region = id_of(thread, name, tally ? (int64_t)tally->iteration : 0);
    timing_start(thread, catalog_define(region, &no_group), kind, site);
    thread_leave();
    return 0;
}

int numbered_stop_next(struct text name, const void *site) {
    struct thread *thread = thread_enter_with(name, site);
    if (!thread)
        return 0;
    const int64_t now = clock_ticks();
    struct tally *tally = thread_find_tally(thread, catalog_intern(name)->id);
    timing_stop(thread, id_of(thread, name, tally ? (int64_t)tally->iteration : 0), site, now);
    if (tally && tally->open_iterations > 0 && --tally->open_iterations == 0)
        tally->iteration++;
    thread_leave();
    return 0;
}
