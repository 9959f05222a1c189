#include "analysis/memory/courses.h"

#include "analysis/memory/heap.h"

enum { FEWEST_RISING_PARTS = 4, FEWEST_ANNOUNCED_BLOCKS = 3 };

/* The stretch between MPI_Init and MPI_Finalize, which may be most of a trial run, as parts of the run. */
struct stretch {
    double start;
    double end;
};

static bool calls(const struct heap *heap, size_t site, const char *function) {
    const struct source_place *place = places_find(&heap->places, heap->blocks->sites.items[site].code.call);
    while (place->inlined_at)
        place = place->inlined_at;
    const struct variable *variable = &heap->variables.items[heap->variable_of.items[site]].is;
    return variable->kind == VARIABLE_IN_LIBRARY &&
           strcasestr(place->callee ? place->callee : variable->name, function);
}

static double part_of_run(const struct site_ending *ending, uint64_t ns) {
    return fmin((double)ns / (double)MAX(ending->end_ns, 1), 1);
}

/* MPI allocates all through its start, and as soon as its end begins. */
static struct stretch find_work(struct heap *heap) {
    struct stretch work = {0, 1};
    for (size_t i = 0; i < heap->blocks->sites.count; i++) {
        const struct site_ending *ending = &heap->blocks->sites.items[i].fullest;
        const bool starts = calls(heap, i, "mpi_init"), ends = calls(heap, i, "mpi_finalize");
        heap->variables.items[heap->variable_of.items[i]].is_of_mpi_setup |= starts || ends;
        if (starts && ending->course.rises > 0)
            work.start = fmax(work.start, part_of_run(ending, ending->course.last_rise_ns));
        if (ends && ending->course.rises > 0)
            work.end = fmin(work.end, part_of_run(ending, ending->course.first_rise_ns));
    }
    return work.start < work.end ? work : (struct stretch){0, 1};
}

/* Set-up may rise as often, but it is over long before the end. */
static bool rises_through_the_work(const struct site_ending *ending, struct stretch work) {
    static const double least_span = 0.25, most_left = 0.25;
    const struct heap_course *course = &ending->course;
    const double first = part_of_run(ending, course->first_rise_ns),
                 last = part_of_run(ending, course->last_rise_ns), length = work.end - work.start;
    return __builtin_popcountll(course->rising_parts) >= FEWEST_RISING_PARTS &&
           last - first >= least_span * length && work.end - last <= most_left * length;
}

/* In a trial run, the time steps may be short beside the set-up. They are then known by their number, and by
 * the little that follows them. */
static bool rises_in_late_steps(const struct site_ending *ending, struct stretch work) {
    enum { FEWEST_RISES = 10, SPAN_PER_TIME_LEFT = 3, NS_TO_EXIT = 2000000 };
    const struct heap_course *course = &ending->course;
    const double span_ns = (double)course->last_rise_ns - (double)course->first_rise_ns,
                 left_ns = work.end * (double)ending->end_ns - (double)course->last_rise_ns;
    return course->rises >= FEWEST_RISES && left_ns <= fmax(span_ns / SPAN_PER_TIME_LEFT, NS_TO_EXIT);
}

static bool grows_to_the_end(const struct site_ending *ending, struct stretch work) {
    return ending->live.bytes > ending->course.most_bytes / 2 &&
           (rises_through_the_work(ending, work) || rises_in_late_steps(ending, work));
}

void heap_judge_courses(struct heap *heap) {
    const bool is_whole = heap->coverage == COVERS_WHOLE_HEAP;
    const struct stretch work = is_whole ? find_work(heap) : (struct stretch){0, 1};
    for (size_t i = 0; i < heap->blocks->sites.count; i++) {
        const struct site_ending *ending = &heap->blocks->sites.items[i].fullest;
        struct heap_variable *variable = &heap->variables.items[heap->variable_of.items[i]];
        variable->grows |= is_whole ? !variable->is_of_mpi_setup && grows_to_the_end(ending, work)
                                    : ending->live.blocks >= FEWEST_ANNOUNCED_BLOCKS;
    }
}
