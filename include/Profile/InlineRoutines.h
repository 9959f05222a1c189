/* Not for programs. tau_cc.sh puts this before a source for GCC, so that inline routines get no timer. A
 * timer needs its routine's address, and in C a routine that is only defined inline has none: the link would
 * fail. */
#pragma GCC system_header

#if !defined(__cplusplus) && !defined(__ASSEMBLER__)
#if !defined(inline) && (defined(__STDC_VERSION__) || !defined(__STRICT_ANSI__))
#define inline inline __attribute__((__no_instrument_function__))
#endif
#ifndef __inline
#define __inline __inline __attribute__((__no_instrument_function__))
#endif
#ifndef __inline__
#define __inline__ __inline__ __attribute__((__no_instrument_function__))
#endif
#endif
