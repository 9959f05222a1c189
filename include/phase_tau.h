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

/* Starts the library. Takes "--profile A+B" out of the arguments, and then times only those groups. */
void phase_tau_init(int *argc, char ***argv);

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

void phase_tau_event_once(void **event, const char *name);
void phase_tau_event(const void *event, double value);
void phase_tau_context_event(const void *event, double value);
/* Metadata named "name : innermost open region". */
void phase_tau_context_metadata(const char *name, const char *value);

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

#ifdef __cplusplus
}

#include <string>
#include <typeinfo>

inline const char *phase_tau_text(const char *text) {
    return text;
}

inline const char *phase_tau_text(const std::string &text) {
    return text.c_str();
}

/* Keeps a region open for as long as it lives. */
class phase_tau_guard {
  public:
    phase_tau_guard(void (*start)(const void *), const void *created) : timer(created) { start(timer); }
    ~phase_tau_guard() { phase_tau_stop(timer); }
    const void *const timer;

  private:
    phase_tau_guard(const phase_tau_guard &);
    phase_tau_guard &operator=(const phase_tau_guard &);
};
#else
#define phase_tau_text(text) (text)
#endif

#endif
