/* The compilers that TAU's scripts and the stub Makefile stand for, and what a build needs to know of them.
 * `tags` are of enum stub_tag. */
#pragma once

#include "cli/wrapper/tau_options.h"

enum language { LANGUAGE_FORTRAN, LANGUAGE_C, LANGUAGE_CXX };

/* Names the compilers that a `phase fc` further out is running. */
#define RUNNING_COMPILER "PHASE_FC_RUNNING"

/* Adds the words of PHASE_FC, PHASE_CC or PHASE_CXX. False if that is blank. */
bool add_compiler_of_setting(struct arguments *arguments, enum language language);
/* Adds those, or else MPI's compiler, or else the system's. */
void add_compiler(struct arguments *arguments, enum language language, uint32_t tags);
/* NULL if there is none, or the tags say "serial". */
const char *find_mpi_compiler(enum language language, uint32_t tags);

/* The options for threads, for compiling and linking alike. */
void add_thread_options(struct arguments *arguments, uint32_t tags);
/* Programs pass MPI's routines buffers of several types, which gfortran refuses from release 10 on. MPICH's
 * compiler allows that by itself, and Open MPI's does not. `version` is the compiler's answer to --version.
 */
void add_mpi_leniency(struct arguments *arguments, struct text version, uint32_t tags);
/* The macros that TAU defines for C and C++. */
void add_tau_macros(struct arguments *arguments, uint32_t tags);
/* What TAU brings into every link, so that a build may count on it. */
void add_system_libraries(struct arguments *arguments);
/* Adds the C++ library, if `compiler` can find it. */
void add_cxx_library(struct arguments *arguments, const struct arguments *compiler);

/* Runs the compiler with one more word. Gives what it printed, which lasts as long as the process. */
struct text ask_compiler(const struct arguments *compiler, const char *question);
