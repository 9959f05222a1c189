/* What the macros of TAU.h call. Include that file, not this one. The rules at the top of phase.h hold here
 * too.
 *
 * A timer or an event is a handle kept in a `void *`. It is no pointer, and NULL means "not created". */
#ifndef PHASE_TAU_H
#define PHASE_TAU_H

#include "phase.h"

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

/* TAU's own functions, which some programs declare for themselves. */
void Tau_start(const char *name);
void Tau_stop(const char *name);
void Tau_static_phase_start(const char *name);
void Tau_static_phase_stop(const char *name);
void Tau_pure_start(const char *name);
void Tau_pure_stop(const char *name);
void Tau_set_node(int node);
void Tau_metadata(const char *name, const char *value);
void Tau_trigger_userevent(const char *name, double value);
int Tau_dump(void);
int Tau_dump_prefix(const char *prefix);
/* The three numbers in the name of the calling thread's file, were it written now. */
int Tau_get_node(void);
int Tau_get_context(void);
int Tau_get_thread(void);

/* Starts the library. Takes "--profile A+B" out of the arguments, and then times only those groups. */
void phase_tau_init(int *argc, char ***argv);
/* In the child of a fork: makes it the rank `node`. */
void phase_tau_register_fork(int32_t node, int wants_parents_data);

/* A mask that stands for the group of this name. */
uint64_t phase_tau_group(const char *name);

/* Gives the timer "name type". `group` is the source text of `mask`. */
void *phase_tau_timer(const char *name, const char *type, uint64_t mask, const char *group);
/* Fills `*timer` unless it is filled. Several threads may do so at once. */
void phase_tau_timer_once(void **timer, const char *name, const char *type, uint64_t mask, const char *group);
/* Adds one to `*count`, and gives the timer "name" + `gap` + "[count] type". */
void *phase_tau_next_timer(uint64_t *count, const char *name, const char *gap, const char *type,
                           uint64_t mask, const char *group);

void phase_tau_start_timer(const void *timer);
void phase_tau_start_phase(const void *timer);
void phase_tau_stop(const void *timer);
void phase_tau_stop_innermost(void);
/* For "name[0]", "name[1]" and so on. */
void phase_tau_start_next_timer(const char *name);
void phase_tau_start_next_phase(const char *name);
void phase_tau_stop_next(const char *name);

/* Changes how the profile shows a timer: as "name type", where a null name keeps the one it was created with.
 */
void phase_tau_rename(const void *timer, const char *name, const char *type);
void phase_tau_regroup(const void *timer, const char *group);
/* As phase_read, but the times are in microseconds. */
phase_totals phase_tau_read(const void *timer);
/* The metrics that those times are of: "TIME" alone. */
void phase_tau_read_counters(const char ***names, int *count);
void phase_tau_set_mask(const void *timer, uint64_t mask);

/* The texts last as long as the process, and are empty for a bad handle. */
typedef struct phase_tau_description {
    const char *name, *type, *group;
    uint64_t mask;
} phase_tau_description;
phase_tau_description phase_tau_describe(const void *timer);

/* Keeps a timer under a key, for all threads. Finding gives NULL if there is none. */
void phase_tau_map(uint64_t key, const void *timer);
void *phase_tau_find(uint64_t key);
/* A key is also its timer's mask, unless it is 0 or an address. */
uint64_t phase_tau_mask_of_key(uint64_t key);

/* The calling thread's figures, as its profile.N.C.T would have them now. A timer's name is without its type,
 * and timers of one name are added up. An unknown name has zeros. Times are in microseconds.
 *
 * Each array, and each row of `exclusive` and `inclusive`, is the caller's to free. The texts are not, nor is
 * the list of counters. If memory has run out, the arrays are NULL and the counts 0. */
void phase_tau_timer_names(const char ***names, int *count);
void phase_tau_counter_names(const char ***names, int *count);
void phase_tau_timer_values(const char *const *names, int count, double ***exclusive, double ***inclusive,
                            int **calls, int **child_calls, const char ***counter_names, int *counters_given);
void phase_tau_event_names(const char ***names, int *count);
void phase_tau_event_values(const char *const *names, int count, int **counts, double **maxima,
                            double **minima, double **means, double **squares);
/* Write the timers' names into dump_functionnames_n,c,t.N.C.T, and some timers' rows into a dump. */
void phase_tau_dump_names(void);
void phase_tau_dump_values(const char *const *names, int count, int is_dated);

/* The calling thread's open regions. Each gives NULL past the outermost, or for a frame that has closed. */
void *phase_tau_innermost_frame(void);
void *phase_tau_outer_frame(const void *frame);
const char *phase_tau_frame_name(const void *frame);

void phase_tau_event_once(void **event, const char *name);
void phase_tau_event(const void *event, double value);
void phase_tau_context_event(const void *event, double value);
/* For its earlier values too. */
void phase_tau_rename_event(const void *event, const char *name);
/* While off, a context event's values count only in its row without a call path. */
void phase_tau_switch_context(const void *event, int on);

/* Metadata named "name : innermost open region". */
void phase_tau_context_metadata(const char *name, const char *value);
/* Metadata named "name_|_number". */
void phase_tau_numbered_metadata(const char *name, int64_t number, const char *value);

/* A value lasts as long as the process. One with members is stored as an entry for each, named "name.key" or
 * "name[index]". */
typedef struct phase_tau_value Tau_metadata_value_t;
Tau_metadata_value_t *phase_tau_text_value(const char *text);
Tau_metadata_value_t *phase_tau_integer_value(int64_t number);
Tau_metadata_value_t *phase_tau_real_value(double number);
void phase_tau_put_member(Tau_metadata_value_t *object, const char *key, const Tau_metadata_value_t *value);
void phase_tau_put_element(Tau_metadata_value_t *array, int64_t index, const Tau_metadata_value_t *value);
void phase_tau_structured_metadata(const char *name, const Tau_metadata_value_t *value);

void phase_tau_set_context(int32_t context);
void phase_tau_switch_mask(uint64_t mask, int on);
/* `number` counts only if `is_numbered`. */
void phase_tau_snapshot(const char *label, int is_numbered, int64_t number);
void phase_tau_set_interval(int32_t seconds);

/* The Fortran entry points that have no arguments serve C as they are. */
int tau_enable_all_groups_(void), tau_disable_all_groups_(void), tau_profile_init_(void);
int tau_db_dump_(void), tau_db_dump_incr_(void), tau_report_statistics_(void),
    tau_report_thread_statistics_(void);
int tau_track_memory_(void), tau_enable_tracking_memory_(void), tau_disable_tracking_memory_(void);
int tau_track_memory_footprint_(void), tau_track_memory_footprint_here_(void);
int tau_track_memory_headroom_(void), tau_track_memory_headroom_here_(void);
int tau_enable_tracking_memory_headroom_(void), tau_disable_tracking_memory_headroom_(void);
int tau_track_load_(void), tau_track_load_here_(void), tau_enable_tracking_load_(void),
    tau_disable_tracking_load_(void);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif

#ifdef __GNUC__
#define PHASE_TAU_IS_CREATED(handle) (__atomic_load_n(&(handle), __ATOMIC_ACQUIRE) != 0)
#define PHASE_TAU_UNTIMED __attribute__((no_instrument_function))
#else
#define PHASE_TAU_IS_CREATED(handle) 0
#define PHASE_TAU_UNTIMED
#endif

#ifdef __cplusplus
}

/* A C header may include this one inside its extern "C". */
extern "C++" {

#include <cstdlib>
#include <string>
#include <typeinfo>
#ifdef __GNUC__
#include <cxxabi.h>
#endif

/* Programs count on TAU's header for this name. */
using std::string;

PHASE_TAU_UNTIMED inline const char *phase_tau_text(const char *text) {
    return text;
}

PHASE_TAU_UNTIMED inline const char *phase_tau_text(const std::string &text) {
    return text.c_str();
}

PHASE_TAU_UNTIMED inline void *phase_tau_new_event(const char *name) {
    void *event = 0;
    phase_tau_event_once(&event, name);
    return event;
}

/* "Grid<double>" for the name that typeid gives. */
PHASE_TAU_UNTIMED inline std::string phase_tau_type_name(const char *encoded) {
#ifdef __GNUC__
    if (char *const decoded = abi::__cxa_demangle(encoded, 0, 0, 0)) {
        const std::string name(decoded);
        (std::free)(decoded);
        return name;
    }
#endif
    return encoded;
}

template <class Object>
PHASE_TAU_UNTIMED Object *phase_tau_new(Object *block, size_t bytes, const char *file, int32_t line) {
    phase_alloc(block, static_cast<int64_t>(bytes), file, line);
    return block;
}

/* Keeps a region open for as long as it lives. A mapping's key may have no timer. */
class phase_tau_guard {
  public:
    PHASE_TAU_UNTIMED phase_tau_guard(void (*start)(const void *), const void *created) : timer(created) {
        if (timer)
            start(timer);
    }
    PHASE_TAU_UNTIMED ~phase_tau_guard() {
        if (timer)
            phase_tau_stop(timer);
    }
    const void *const timer;

  private:
    phase_tau_guard(const phase_tau_guard &);
    phase_tau_guard &operator=(const phase_tau_guard &);
};

/* The part of TAU's own class that programs call. */
struct RtsLayer {
    PHASE_TAU_UNTIMED static int myNode() { return Tau_get_node(); }
    PHASE_TAU_UNTIMED static int myContext() { return Tau_get_context(); }
    PHASE_TAU_UNTIMED static int myThread() { return Tau_get_thread(); }
};
}
#else
#define phase_tau_text(text) (text)
#endif

#endif
