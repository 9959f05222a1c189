# The C files of this folder are part of the library: see src/CMakeLists.txt. The modules hold interfaces only, so
# what counts here is their .mod files, and nothing links the objects.
add_library(phase_modules OBJECT libphase.f90 libphase_tau.f90)
set_target_properties(phase_modules PROPERTIES Fortran_MODULE_DIRECTORY ${phase_module_dir})
target_compile_options(phase_modules PRIVATE ${phase_fortran_warnings})

foreach(library phase phase_static)
  add_dependencies(${library} phase_modules)
  target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${phase_module_dir}>)
endforeach()
