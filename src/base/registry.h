/* Lists that the linker assembles, so that a file joins one without another file naming it.
 *
 * A list that the library uses also needs its lines in src/archive.ld. */
#pragma once

#include "base/compiler.h"

/* The list holds pointers to `const struct type`. */
#define DECLARE_REGISTRY(type)                                          \
    extern INTERNAL const struct type *const __start_libphase_##type[]; \
    extern INTERNAL const struct type *const __stop_libphase_##type[]

#define REGISTER(type, item)                                                                              \
    static const struct type *const registered_##item __attribute__((used, section("libphase_" #type))) = \
        &(item)

#define FOR_EACH_REGISTERED(type, cursor)                                                             \
    for (const struct type *const *cursor = __start_libphase_##type; cursor < __stop_libphase_##type; \
         cursor++)
