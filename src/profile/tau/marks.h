/* The marks with which TAU's rows for samples begin, and our attributes that go with such rows:
 *
 *   solve => [CONTEXT] solve => [UNWIND] solve [{s.f90} {8}] => [SAMPLE] relax [{s.f90} {31}]
 *
 * The names before the context are those of timers. Then come the calls on the stack, the outermost first. */
#pragma once

#define TAU_CONTEXT_MARK "[CONTEXT] "
#define TAU_UNWIND_MARK "[UNWIND] "
#define TAU_SAMPLE_MARK "[SAMPLE] "

/* In the place of a routine. The path of the program or library follows, or else the second word. */
#define TAU_UNRESOLVED "UNRESOLVED"
#define TAU_UNKNOWN_MODULE "UNKNOWN"

/* Our own, between a routine that has a line and the path of its library. */
#define TAU_IN_LIBRARY " in "

/* In nanoseconds, as in struct sampling. The first also tells that the samples are ours, and so of CPU time.
 */
#define TAU_PERIOD_ATTRIBUTE "libphase Sample Period"
#define TAU_UNSAMPLED_ATTRIBUTE "libphase Unsampled Time"
#define TAU_SAMPLED_THREADS_ATTRIBUTE "libphase Sampled Threads"
