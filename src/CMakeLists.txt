set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)

# What it takes to compile code that includes the private headers.
add_library(phase_private INTERFACE)
target_include_directories(phase_private INTERFACE . ../include)
target_compile_definitions(phase_private INTERFACE _GNU_SOURCE)
target_compile_options(phase_private INTERFACE -fno-strict-aliasing)
target_link_libraries(phase_private INTERFACE pthread rt)
if(PHASE_SANITIZE)
  set(sanitize -fsanitize=${PHASE_SANITIZE})
  target_compile_options(phase_private INTERFACE ${sanitize} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  target_link_options(phase_private INTERFACE ${sanitize})
endif()
if(PHASE_SANITIZE MATCHES address)
  target_compile_definitions(phase_private INTERFACE PHASE_ADDRESS_SANITIZER)
endif()
if(PHASE_SANITIZE MATCHES thread)
  target_compile_definitions(phase_private INTERFACE PHASE_THREAD_SANITIZER)
endif()

add_compile_options(${phase_c_warnings})
# Before GCC 10, variables with no initial value are common symbols, which cannot be made local to the archive.
add_compile_options(-fno-common)
# These undo what the flags of an enclosing project or of a distribution may ask for. The archive is made from machine
# code, and lld would collect the lists of base/registry.h.
add_compile_options(-fno-lto)
add_link_options(LINKER:--no-gc-sections)
# The hooks of -finstrument-functions must not call themselves. Clang lacks this option, and clang-tidy with it.
if(CMAKE_C_COMPILER_ID STREQUAL GNU AND NOT phase_is_top_level)
  add_compile_options(-fno-instrument-functions)
endif()

function(phase_add_part name)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  add_library(${name} OBJECT ${sources})
  target_link_libraries(${name} PRIVATE phase_private)
endfunction()

phase_add_part(phase_common base/*.c base/elf/*.c base/lines/*.c base/unwind/*.c select/*.c profile/*.c profile/tau/*.c)
phase_add_part(phase_runtime runtime/*/*.c runtime/features/*/*.c ../fortran_bindings/*.c)
phase_add_part(phase_shared_only ../fortran_bindings/shared_only/*.c)
phase_add_part(phase_analysis profile/tau/read/*.c profile/source/*.c profile/files/*.c profile/run/*.c
               analysis/*.c analysis/*/*.c report/*/*.c report/views/*/*.c instrument/*/*.c)
phase_add_part(phase_cli cli/*.c cli/*/*.c)
include(report/html/page/embed.cmake)
target_compile_definitions(phase_cli PRIVATE PHASE_BIN_TO_LIB="${phase_bin_to_lib}"
                           PHASE_BIN_TO_INCLUDE="${phase_bin_to_include}")
# The cost of a call is the product, so it must not depend on the build type of a project that includes this one.
target_compile_options(phase_runtime PRIVATE -O2 -fno-semantic-interposition)
target_compile_options(phase_common PRIVATE -O2)
# Where an entry point lies in its cache lines shows in the cost of a call, most of all on Skylake.
target_compile_options(phase_runtime PRIVATE -fno-plt -falign-functions=64)
# Only x86 has this option, from binutils 2.34 and Clang 10 on.
set(align_branches -mbranches-within-32B-boundaries)
if(CMAKE_C_COMPILER_ID STREQUAL GNU)
  set(align_branches -Wa,${align_branches})
endif()
include(CheckCCompilerFlag)
check_c_compiler_flag(${align_branches} PHASE_CAN_ALIGN_BRANCHES)
if(PHASE_CAN_ALIGN_BRANCHES)
  target_compile_options(phase_runtime PRIVATE ${align_branches})
endif()

add_executable(phase_command)
target_link_libraries(phase_command PRIVATE phase_cli phase_analysis phase_common phase_private m)
set_target_properties(phase_command PROPERTIES OUTPUT_NAME phase RUNTIME_OUTPUT_DIRECTORY ${phase_bin_dir})
set_target_properties(phase_command PROPERTIES EXPORT_NAME command)
add_custom_command(TARGET phase_command POST_BUILD
                   COMMAND ${CMAKE_COMMAND} -E create_symlink phase $<TARGET_FILE_DIR:phase_command>/phase-fc)
add_executable(phase::command ALIAS phase_command)

set(library_objects $<TARGET_OBJECTS:phase_runtime> $<TARGET_OBJECTS:phase_common>)

# nodelete: signal handlers and thread destructors point into the library even after a dlclose.
# now: no lazy binding inside a signal handler.
add_library(phase SHARED ${library_objects} $<TARGET_OBJECTS:phase_shared_only>)
target_link_libraries(phase PRIVATE ${CMAKE_DL_LIBS})
target_link_options(phase PRIVATE LINKER:-z,nodelete LINKER:-z,now ${sanitize}
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(phase PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
                      LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

# The archive holds one object whose hidden symbols are made local, so it exports no more than the shared library.
# The bounds of the lists are named as well, as gold forgets that they are hidden.
add_custom_command(
  OUTPUT libphase.o
  COMMAND ${CMAKE_C_COMPILER} -r -nostdlib -T ${CMAKE_CURRENT_SOURCE_DIR}/archive.ld -o libphase.o
          ${library_objects}
  COMMAND ${CMAKE_OBJCOPY} --localize-hidden --wildcard --localize-symbol=__st*_libphase_* libphase.o
  DEPENDS phase_runtime phase_common ${library_objects} archive.ld
  COMMAND_EXPAND_LISTS VERBATIM)
add_library(phase_static STATIC ${CMAKE_CURRENT_BINARY_DIR}/libphase.o)
set_target_properties(phase_static PROPERTIES OUTPUT_NAME phase LINKER_LANGUAGE C)

configure_file(packaging/keep.c.in keep.c COPYONLY)
add_library(phase_keep_object OBJECT ${CMAKE_CURRENT_BINARY_DIR}/keep.c)
target_include_directories(phase_keep_object PRIVATE ../include)
set(keep ${phase_lib_dir}/libphase_keep.o)
add_custom_command(
  OUTPUT ${keep}
  COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_OBJECTS:phase_keep_object> ${keep}
  DEPENDS phase_keep_object $<TARGET_OBJECTS:phase_keep_object>
  VERBATIM)
add_custom_target(phase_keep DEPENDS ${keep})

foreach(library phase phase_static)
  # As an option, since it must come before the library.
  target_link_options(${library} INTERFACE $<BUILD_INTERFACE:${keep}>)
  add_dependencies(${library} phase_keep)
  # By name, as FindThreads does not work in a project that has only Fortran. Since glibc 2.34 both are in libc.
  target_link_libraries(${library} PRIVATE pthread rt)
  if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|aarch64|arm64")
    target_link_libraries(${library} PRIVATE m) # for <fenv.h>
  endif()
  target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                             $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_options(${library} INTERFACE ${sanitize})
  set_target_properties(${library} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${phase_lib_dir}
                        ARCHIVE_OUTPUT_DIRECTORY ${phase_lib_dir})
  add_library(phase::${library} ALIAS ${library})
endforeach()

# What 'phase run' preloads. Each needs libphase.so beside it.
function(phase_add_preload name)
  file(GLOB sources CONFIGURE_DEPENDS preload/${name}/*.c ${ARGN})
  add_library(phase_${name} SHARED ${sources})
  target_link_libraries(phase_${name} PRIVATE phase_private $<TARGET_FILE:phase> ${CMAKE_DL_LIBS})
  add_dependencies(phase_${name} phase)
  target_compile_options(phase_${name} PRIVATE -O2 -fno-plt -fno-semantic-interposition)
  target_link_options(phase_${name} PRIVATE LINKER:-z,nodelete LINKER:-z,now)
  set_target_properties(phase_${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${phase_lib_dir} INSTALL_RPATH $ORIGIN
                        BUILD_WITH_INSTALL_RPATH ON)
  add_dependencies(phase_command phase_${name})
endfunction()

phase_add_preload(mpi preload/*.c base/elf/loaded.c)
phase_add_preload(openmp preload/*.c base/elf/loaded.c base/elf/pin.c)
phase_add_preload(heap)
# Otherwise a compiler takes the functions of that library for the standard ones.
target_compile_options(phase_heap PRIVATE -fno-builtin)
