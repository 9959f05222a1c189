#include "analysis/variables/requests.h"

#include "analysis/code/activities.h"
#include "profile/libraries.h"

static bool begins_with_any(const char *name, const char *starts) {
    return text_begins_with_any(text_of(name), starts);
}

/* What follows the prefix of a Fortran runtime, or NULL. */
static const char *fortran_part(const char *function) {
    struct text name = text_of(function);
    return text_take(&name, "_gfortran_") || text_take(&name, "_FortranA") ? name.start : NULL;
}

static enum request request_of_runtime(const char *part) {
    static const char temporaries[] =
        "internal_pack string_ concat_string convert_char AssignTemporary CopyInAssign ShallowCopy Character "
        "Trim "
        "Adjust Repeat Transfer InitArrayConstructor PushArrayConstructor PushValue PushDescriptor "
        "CreateValueStack "
        "CreateDescriptorStack Ragged Matmul Transpose Reshape Spread Pack Unpack Cshift Eoshift Sum Product "
        "Max "
        "Min Findloc Count Norm2 Any AllDim IAll IAny IParity Parity Reduce Index Scan Verify Bessel";
    static const char intrinsics[] =
        "matmul transpose reshape spread pack unpack cshift eoshift sum product max min "
        "findloc count norm2 any_ all_ iall iany iparity parity bessel";
    if (begins_with_any(part, "AllocatableAllocate PointerAllocate caf_register"))
        return REQUEST_ALLOCATE;
    if (begins_with_any(part, temporaries))
        return REQUEST_TEMPORARY;
    if (begins_with_any(part, "Assign"))
        return REQUEST_ASSIGN;
    /* gfortran puts an m or an s before one with a mask. */
    return begins_with_any(part, intrinsics) ||
                   (char_is_among(*part, "ms") && begins_with_any(part + 1, intrinsics))
               ? REQUEST_INTRINSIC
               : REQUEST_OTHER;
}

enum request request_of(const char *function) {
    const struct text name = without_wrapper(text_of(function));
    if (fortran_part(function))
        return request_of_runtime(fortran_part(function));
    if (text_is(name, "malloc") || text_is(name, "calloc"))
        return REQUEST_MALLOC;
    return text_is(name, "realloc") ? REQUEST_REALLOC : text_is(name, "free") ? REQUEST_FREE : REQUEST_OTHER;
}

const struct source_place *outermost_place(const struct source_place *place) {
    while (place->inlined_at)
        place = place->inlined_at;
    return place;
}

static bool copies_a_type(const char *routine) {
    return text_find(text_of(routine), "__copy_") != NULL;
}

/* Such a routine is mostly called through a table. Another one that is called may have jumped to it. */
enum request request_at(struct places *places, struct heap_site site) {
    const char *const callee = outermost_place(places_find(places, site.call))->callee;
    if (site.inner.module != NONE &&
        copies_a_type(outermost_place(places_find(places, site.inner))->routine) &&
        (!callee || copies_a_type(callee)))
        return REQUEST_COPY;
    return request_of(callee);
}

static const char *path_of(const struct places *places, struct place place) {
    return place.module == NONE ? ""
                                : run_text(places->run, places->run->modules.items[place.module].path).start;
}

/* A library that lies in a folder "lib" which is not near the program was installed, and not built with it.
 */
static bool is_installed(const char *library, const char *program) {
    const char *folder = strstr(library, "/lib/") ? strstr(library, "/lib/") : strstr(library, "/lib64/");
    return is_system_library(library) || is_runtime_library(library) ||
           (folder && (folder == library || strncmp(library, program, (size_t)(folder - library) + 1) != 0));
}

/* By the name of a function, which holds for static libraries too. NULL if that does not tell. */
static const char *library_of_function(const char *function) {
    const char *part = fortran_part(function);
    if (part)
        return begins_with_any(part, "st_ transfer_ io flush") ? "Fortran I/O" : "Fortran runtime";
    if (begins_with_any(function, "mpi_ MPI_ pmpi_ PMPI_"))
        return "MPI";
    if (begins_with_any(function, "GOMP_ gomp_ omp_ __kmp"))
        return "OpenMP";
    return begins_with_any(function, "_gfortran _Fortran _ZN7Fortran _ZNK7Fortran Fortran:: CFI_ for_")
               ? "Fortran runtime"
               : NULL;
}

/* "libhdf5" for libhdf5.so.103. */
static struct text library_of_file(const char *path) {
    struct text name = text_of(basename(path));
    if (text_begins_with_any(name,
                             "libmpi libopen-pal libopen-rte libpmix mca_ libuc libfabric libphase_mpi"))
        return text_of("MPI");
    if (text_begins_with_any(name, "libgomp libomp libiomp libphase_openmp"))
        return text_of("OpenMP");
    if (text_begins_with_any(name, "libgfortran libflang libFortran libifcore"))
        return text_of("Fortran runtime");
    return is_c_library(path) ? text_of("C library") : text_split(&name, ".");
}

/* These give their block to the caller, as malloc does. */
static bool is_allocator(const char *function) {
    return request_of(function) != REQUEST_OTHER ||
           begins_with_any(function,
                           "_Znw _Zna _ZNSt _ZNKSt _ZSt _ZN9__gnu_cxx strdup strndup __strdup __strndup "
                           "asprintf vasprintf __asprintf __vasprintf posix_memalign aligned_alloc "
                           "memalign valloc pvalloc reallocarray CFI_allocate");
}

static const char *label_of(const struct source_place *place) {
    return place->label ? place->label : place->routine;
}

/* NULL if the inner place is in the user's own code. */
static const char *library_at(struct places *places, struct heap_site site, const char *function) {
    const char *const path = path_of(places, site.inner), *by_name = library_of_function(function);
    if (by_name)
        return places_keep(places, text_of(by_name));
    return site.inner.module != site.call.module &&
                   (site.call.module == NONE || is_installed(path, path_of(places, site.call)))
               ? places_keep(places, library_of_file(path))
               : NULL;
}

/* A routine that ends in a jump to an allocator has left the stack by then. */
static bool has_jumped_to_allocator(const struct source_place *call, const struct source_place *inner) {
    const struct source_place *const outermost = outermost_place(call);
    return outermost->own_callee && !is_allocator(outermost->callee) &&
           (inner->place.module == NONE || is_allocator(outermost_place(inner)->routine));
}

/* For a call that led to a library, or to a routine that has no lines. */
static void name_callee(struct variable *variable, struct places *places, struct heap_site site) {
    const struct source_place *call = outermost_place(places_find(places, site.call)),
                              *inner = places_find(places, site.inner);
    const char *const function = call->callee ? call->callee : outermost_place(inner)->routine;
    variable->library = library_at(places, site, function);
    variable->kind = variable->library ? VARIABLE_IN_LIBRARY : VARIABLE_UNKNOWN;
    if (!variable->library)
        variable->name = label_of(inner) ? label_of(inner) : call->own_callee ? call->own_callee : function;
    else if (function)
        variable->name = places_keep(places, text_of(activity_of(function, (struct statement){0}).words));
    else
        variable->name = variable->library;
}

struct variable variable_without_source(struct places *places, struct heap_site site) {
    const struct source_place *call = places_find(places, site.call);
    struct variable variable = {label_of(call), VARIABLE_UNKNOWN, label_of(call), call->file, call->line};
    if (has_jumped_to_allocator(call, places_find(places, site.inner)))
        variable.name = outermost_place(call)->own_callee;
    else if (site.inner.module != NONE && !is_allocator(outermost_place(call)->callee))
        name_callee(&variable, places, site);
    if (!variable.name) {
        const char *path =
            call->file ? call->file : path_of(places, site.inner.module != NONE ? site.inner : site.call);
        variable.name = places_keep(places, text_of(*path ? basename(path) : "unknown"));
    }
    if (!variable.file && !variable.library)
        variable.hint = call->hint;
    return variable;
}
