/* TAU's entry points that do nothing in a TAU without MPI, power counters, guard pages or parameter
 * profiling. They read no argument. */
#include "externals.h"

TAU_ENTRY(online_dump, ONLINE_DUMP, void) {
    return 0;
}
TAU_SYNONYM(profile_param_1l, PROFILE_PARAM_1L, online_dump);
TAU_SPELLING(phase_bind_tau_profile_param_1l, online_dump);
TAU_SYNONYM(trace_sendmsg, TRACE_SENDMSG, online_dump);
TAU_SYNONYM(trace_recvmsg, TRACE_RECVMSG, online_dump);
TAU_SYNONYM(trace_sendmessage, TRACE_SENDMESSAGE, online_dump);
TAU_SYNONYM(trace_recvmessage, TRACE_RECVMESSAGE, online_dump);
TAU_SYNONYM(track_power, TRACK_POWER, online_dump);
TAU_SYNONYM(track_power_here, TRACK_POWER_HERE, online_dump);
TAU_SYNONYM(enable_tracking_power, ENABLE_TRACKING_POWER, online_dump);
TAU_SYNONYM(disable_tracking_power, DISABLE_TRACKING_POWER, online_dump);
TAU_SYNONYM(track_mpi_t, TRACK_MPI_T, online_dump);
TAU_SYNONYM(enable_tracking_mpi_t, ENABLE_TRACKING_MPI_T, online_dump);
TAU_SYNONYM(disable_tracking_mpi_t, DISABLE_TRACKING_MPI_T, online_dump);
TAU_SYNONYM(memdbg_protect_above, MEMDBG_PROTECT_ABOVE, online_dump);
TAU_SYNONYM(memdbg_protect_below, MEMDBG_PROTECT_BELOW, online_dump);
TAU_SYNONYM(memdbg_protect_free, MEMDBG_PROTECT_FREE, online_dump);

TAU_I8_FORM(trace_sendmsg);
TAU_I8_FORM(trace_recvmsg);
TAU_I8_FORM(trace_sendmessage);
TAU_I8_FORM(trace_recvmessage);
TAU_I8_FORM(memdbg_protect_above);
TAU_I8_FORM(memdbg_protect_below);
TAU_I8_FORM(memdbg_protect_free);
TAU_STRING_I8_FORM(profile_param_1l);
