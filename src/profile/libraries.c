#include "profile/libraries.h"

#include "base/text.h"

static bool name_begins_with_any(const char *path, const char *starts) {
    return text_begins_with_any(text_of(basename(path)), starts);
}

bool is_system_library(const char *path) {
    return text_begins_with_any(text_of(path), "/usr/lib /lib");
}

bool is_dynamic_linker(const char *path) {
    return name_begins_with_any(path, "ld-");
}

bool is_c_library(const char *path) {
    return is_dynamic_linker(path) ||
           name_begins_with_any(path, "libc. libc- libpthread. libpthread- libdl. libdl- librt. librt-");
}

bool is_libphase_runtime(const char *path) {
    return name_begins_with_any(path, "libphase.");
}

bool is_libphase(const char *path) {
    return is_libphase_runtime(path) ||
           name_begins_with_any(path, "libphase_mpi. libphase_openmp. libphase_heap.");
}

bool is_go_between(const char *path) {
    return is_libphase(path) || name_begins_with_any(path, "libgomp. libgomp- libomp. libomp- libiomp5.");
}

bool is_runtime_library(const char *path) {
    static const char names[] =
        "libm. libm- libmvec. libmvec- libgcc_s. libstdc++. "
        "libgfortran. libgfortran- libquadmath. libquadmath- libFortranRuntime. libFortranDecimal. libflang. "
        "libflangrti. libflang_rt. libifcore. libifcoremt. libimf. libsvml. libintlc. "
        "libmpi. libmpi_mpifh. libmpi_usempi libmpi_cray. libmpi_gnu libmpich. libmpichfort. libmpifort "
        "libopen-pal. libopen-rte. libpmix. mca_ libucp. libucs. libuct. libucm. libucc. libfabric. [vdso]";
    return is_go_between(path) || is_c_library(path) || name_begins_with_any(path, names);
}
