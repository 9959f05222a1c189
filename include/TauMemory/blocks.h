/* Makes malloc, calloc, realloc and free record their blocks by file and line. The two headers beside this
 * one include it after the system's own, so a build only adds this folder with -I. */
#ifndef PHASE_TAU_BLOCKS_H
#define PHASE_TAU_BLOCKS_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)
void *phase_tau_malloc(size_t size, const char *file, int line);
void *phase_tau_calloc(size_t count, size_t size, const char *file, int line);
/* These two also take a block that was not recorded, such as one from strdup. */
void *phase_tau_realloc(void *block, size_t size, const char *file, int line);
void phase_tau_free(void *block, const char *file, int line);
#pragma GCC visibility pop

#ifdef __cplusplus
}

/* For std::malloc and its kin. */
namespace std {
using ::phase_tau_calloc;
using ::phase_tau_free;
using ::phase_tau_malloc;
using ::phase_tau_realloc;
} /* namespace std */
#endif

#define malloc(size) phase_tau_malloc(size, __FILE__, __LINE__)
#define calloc(count, size) phase_tau_calloc(count, size, __FILE__, __LINE__)
#define realloc(block, size) phase_tau_realloc(block, size, __FILE__, __LINE__)
#define free(block) phase_tau_free(block, __FILE__, __LINE__)

#endif
