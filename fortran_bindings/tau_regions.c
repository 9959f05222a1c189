/* TAU's entry points for timers and phases. */
#include "externals.h"

#include "runtime/api/numbered.h"

TAU_STRING_ENTRY(static_phase_start, STATIC_PHASE_START, (const void *name, uint32_t name_length),
                 fast_start_name(TEXT(name), KEY_PHASE, CALL_SITE))

TAU_STRING_ENTRY(start, START, (const void *name, uint32_t name_length),
                 fast_start_name(TEXT(name), KEY_TIMER, CALL_SITE))
TAU_STRING_SYNONYM(static_timer_start, STATIC_TIMER_START, start);
TAU_STRING_SYNONYM(pure_start, PURE_START, start);

TAU_STRING_ENTRY(stop, STOP, (const void *name, uint32_t name_length), fast_stop_name(TEXT(name), CALL_SITE))
TAU_STRING_SYNONYM(static_phase_stop, STATIC_PHASE_STOP, stop);
TAU_STRING_SYNONYM(static_timer_stop, STATIC_TIMER_STOP, stop);
TAU_STRING_SYNONYM(pure_stop, PURE_STOP, stop);

TAU_ENTRY(phase_start, PHASE_START, const uint32_t *handle) {
    return fast_start_handle(handle, KEY_PHASE, CALL_SITE);
}

TAU_ENTRY(profile_start, PROFILE_START, const uint32_t *handle) {
    return fast_start_handle(handle, KEY_TIMER, CALL_SITE);
}
TAU_SPELLING(TAU_PROFILE_START_, profile_start);

TAU_ENTRY(profile_stop, PROFILE_STOP, const uint32_t *handle) {
    return fast_stop_handle(handle, CALL_SITE);
}
TAU_SPELLING(TAU_PROFILE_STOP_, profile_stop);
TAU_SYNONYM(phase_stop, PHASE_STOP, profile_stop);

TAU_STRING_ENTRY(profile_timer, PROFILE_TIMER, (uint32_t handle[], const void *name, uint32_t name_length),
                 fast_create_once(handle, TEXT(name), CALL_SITE))
TAU_SPELLING(TAU_PROFILE_TIMER_, profile_timer);
TAU_STRING_SYNONYM(phase_create_static, PHASE_CREATE_STATIC, profile_timer);

static int create_masked(uint32_t *handle, struct text name, uint32_t mask, const void *site) {
    if (handle_is_filled(handle, HANDLE_REGION))
        return 0;
    return timing_create_with(handle, name, &(struct region_traits){name, mask, REGION_MASKED}, site);
}

TAU_STRING_ENTRY(profile_timer_group, PROFILE_TIMER_GROUP,
                 (uint32_t handle[], const void *name, const uint32_t *mask, uint32_t name_length),
                 create_masked(handle, TEXT(name), *mask, CALL_SITE))

TAU_STRING_ENTRY(phase_create_dynamic, PHASE_CREATE_DYNAMIC,
                 (uint32_t handle[], const void *name, uint32_t name_length),
                 fast_create(handle, TEXT(name), CALL_SITE))
TAU_STRING_SYNONYM(profile_timer_dynamic, PROFILE_TIMER_DYNAMIC, phase_create_dynamic);

TAU_STRING_ENTRY(phase_dynamic_iter, PHASE_DYNAMIC_ITER,
                 (const int32_t *iteration, uint32_t *handle, const void *name, uint32_t name_length),
                 numbered_create(handle, TEXT(name), *iteration, CALL_SITE))
TAU_STRING_SYNONYM(profile_dynamic_iter, PROFILE_DYNAMIC_ITER, phase_dynamic_iter);

TAU_STRING_ENTRY(dynamic_phase_start, DYNAMIC_PHASE_START,
                 (const void *unused, const void *name, uint32_t name_length),
                 numbered_start_next(TEXT(name), KEY_PHASE, CALL_SITE))

TAU_STRING_ENTRY(dynamic_timer_start, DYNAMIC_TIMER_START,
                 (const void *unused, const void *name, uint32_t name_length),
                 numbered_start_next(TEXT(name), KEY_TIMER, CALL_SITE))

TAU_STRING_ENTRY(dynamic_timer_stop, DYNAMIC_TIMER_STOP,
                 (const void *unused, const void *name, uint32_t name_length),
                 numbered_stop_next(TEXT(name), CALL_SITE))
TAU_STRING_SYNONYM(dynamic_phase_stop, DYNAMIC_PHASE_STOP, dynamic_timer_stop);

TAU_I8_FORM(phase_start);
TAU_I8_FORM(phase_stop);
TAU_I8_FORM(profile_start);
TAU_I8_FORM(profile_stop);
TAU_STRING_I8_FORM(profile_timer);
TAU_STRING_I8_FORM(phase_create_static);
TAU_STRING_I8_FORM(profile_timer_group);
TAU_STRING_I8_FORM(phase_create_dynamic);
TAU_STRING_I8_FORM(profile_timer_dynamic);
TAU_STRING_I8_FORM(phase_dynamic_iter);
TAU_STRING_I8_FORM(profile_dynamic_iter);
