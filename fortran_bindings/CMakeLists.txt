# The C files of this folder are part of the library: see src/CMakeLists.txt.

# Each module's source goes into include/ as it is, and as a .f90 that needs neither a preprocessor nor Fortran 2018's
# CHARACTER(*) in BIND(C).
foreach(module libphase libphase_tau)
  configure_file(${module}.F90 ${phase_include_dir} COPYONLY)
  add_custom_command(
    OUTPUT ${phase_include_dir}/${module}.f90
    COMMAND ${CMAKE_C_COMPILER} -E -P -traditional-cpp -undef -nostdinc -w -DPHASE_EXTERNAL_NAMES -x c
            ${CMAKE_CURRENT_SOURCE_DIR}/${module}.F90 -o ${phase_include_dir}/${module}.f90
    DEPENDS ${module}.F90
    VERBATIM)
endforeach()
add_custom_target(phase_module_sources ALL DEPENDS ${phase_include_dir}/libphase.f90 ${phase_include_dir}/libphase_tau.f90)

if(NOT phase_has_fortran)
  return()
endif()

# The modules hold interfaces only, so what counts here is their .mod files, and nothing links the objects.
add_library(phase_modules OBJECT libphase.F90 libphase_tau.F90)
set_target_properties(phase_modules PROPERTIES Fortran_MODULE_DIRECTORY ${phase_module_dir})
target_compile_options(phase_modules PRIVATE ${phase_fortran_warnings})

file(MAKE_DIRECTORY ${phase_module_dir})
foreach(file libphase.mod libphase_tau.mod)
  file(CREATE_LINK libphase/${phase_compiler_name}/${file} ${phase_include_dir}/${file} SYMBOLIC)
endforeach()

foreach(library phase phase_static)
  add_dependencies(${library} phase_modules)
  target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${phase_module_dir}>)
endforeach()
