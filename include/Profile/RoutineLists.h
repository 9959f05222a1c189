/* Not for programs. tau_cc.sh and tau_cxx.sh put this before a source, so that its object carries the routine
 * lists of the select file. PHASE_ROUTINE_LISTS is their bytes. */
#pragma GCC system_header
#ifdef __cplusplus
extern "C" {
#endif

#ifndef __ASSEMBLER__
extern __attribute__((weak, visibility("default"))) const unsigned char phase_routine_lists[];
const unsigned char phase_routine_lists[] = {PHASE_ROUTINE_LISTS};
#endif

#ifdef __cplusplus
}
#endif
