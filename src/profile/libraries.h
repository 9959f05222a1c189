/* What a library is to a Fortran programmer, by the path of its file. */
#pragma once

#include "base/text.h"

/* One that came in a package, and that the user does not compile. */
bool is_system_library(const char *path);
/* The C library, those of Fortran, OpenMP and MPI, and libphase's. */
bool is_runtime_library(const char *path);
/* True for those that only run the user's code for it, and so have no place between two of its routines. */
bool is_go_between(const char *path);
/* With its parts, and the dynamic linker. */
bool is_c_library(const char *path);
bool is_dynamic_linker(const char *path);
bool is_libphase_runtime(const char *path);
/* libphase itself, or one that 'phase run' preloads. */
bool is_libphase(const char *path);

/* "malloc" for "__wrap_malloc", to which the linker's --wrap leads a program's calls. */
static inline struct text without_wrapper(struct text function) {
    text_take(&function, "__wrap_");
    return function;
}
