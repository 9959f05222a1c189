/* Runs the program's main, and keeps the frame of a Fortran main program until the heap has been scanned. */
#include "profile/contracts/heap_probes.h"

#include <alloca.h>
#include <dlfcn.h>
#include <stdlib.h>

typedef int main_function(int argc, char **argv, char **environment);
/* The last four arguments differ between processors, and are only passed on. */
typedef int start_function(main_function *main, int argc, char **argv, void *init, void *fini,
                           void *rtld_fini, void *stack_end);

EXPORTED start_function __libc_start_main;

static main_function *programs_main;

/* The C library would call exit from here, and so overwrite that frame. No call may come before the alloca.
 */
static int run_main(int argc, char **argv, char **environment) {
    struct heap_probes *probes = phase_heap_probes();
    const int status = programs_main(argc, argv, environment);
    const uintptr_t lowest = LOAD(probes->main_frame), here = (uintptr_t)__builtin_frame_address(0);
    if (lowest == 0 || lowest >= here)
        return status;
    const void *kept = alloca(here - lowest);
    __asm__ volatile("" : : "r"(kept) : "memory");
    STORE(probes->keeps_main_frame, true);
    exit(status);
}

int __libc_start_main(main_function *main, int argc, char **argv, void *init, void *fini, void *rtld_fini,
                      void *stack_end) {
    start_function *next = (start_function *)(uintptr_t)dlsym(RTLD_NEXT, "__libc_start_main");
    programs_main = main;
    return next(run_main, argc, argv, init, fini, rtld_fini, stack_end);
}
