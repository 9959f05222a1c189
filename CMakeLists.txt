cmake_minimum_required(VERSION 3.16...3.25)

file(STRINGS include/phase.h version_line REGEX "^#define PHASE_VERSION ")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(phase VERSION ${version} LANGUAGES C DESCRIPTION "Profiling library for Fortran simulation codes")
string(COMPARE EQUAL "${PROJECT_SOURCE_DIR}" "${CMAKE_SOURCE_DIR}" phase_is_top_level)

option(PHASE_BUILD_TESTS "Build the tests, examples and benchmarks" ${phase_is_top_level})
option(PHASE_INSTALL "Add the rules for installing and packaging" ${phase_is_top_level})
option(PHASE_BUILD_MODULES "Build the Fortran modules, if there is a Fortran compiler" ON)
option(PHASE_WERROR "Treat compiler warnings in the product's sources as errors" OFF)
set(PHASE_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize=")

if(phase_is_top_level AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()

include(CheckLanguage)
include(GNUInstallDirs)
if(PHASE_BUILD_MODULES)
  check_language(Fortran)
  if(CMAKE_Fortran_COMPILER)
    enable_language(Fortran)
    set(phase_has_fortran ON)
  endif()
endif()
# Hooks and entry points have fixed signatures, so unused parameters are normal here.
set(phase_c_warnings -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes
                     -Wundef -Wvla -Wno-unused-parameter -Wno-missing-field-initializers
                     $<$<BOOL:${PHASE_WERROR}>:-Werror>)
if(CMAKE_Fortran_COMPILER_ID STREQUAL GNU AND CMAKE_Fortran_COMPILER_VERSION VERSION_GREATER_EQUAL 8)
  set(phase_fortran_warnings -std=f2018 -fimplicit-none -Wall -Wextra -pedantic $<$<BOOL:${PHASE_WERROR}>:-Werror>)
endif()

# The build tree has the shape of an installed prefix, so the command finds the library the same way in both.
file(RELATIVE_PATH phase_bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH phase_bin_to_include ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
set(phase_bin_dir ${PROJECT_BINARY_DIR}/bin)
get_filename_component(phase_lib_dir ${phase_bin_dir}/${phase_bin_to_lib} ABSOLUTE)
get_filename_component(phase_include_dir ${phase_bin_dir}/${phase_bin_to_include} ABSOLUTE)
file(MAKE_DIRECTORY ${phase_lib_dir} ${phase_include_dir})
if(phase_has_fortran)
  include(fortran_bindings/compiler_name.cmake)
  phase_name_fortran_compiler(phase_compiler_name)
  set(phase_module_dir ${phase_include_dir}/libphase/${phase_compiler_name})
endif()

add_subdirectory(src)
add_subdirectory(fortran_bindings)
add_subdirectory(src/packaging/tau)
if(PHASE_INSTALL)
  add_subdirectory(src/packaging)
endif()

if(PHASE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()
