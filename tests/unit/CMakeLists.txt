# Each NAME_test.c here is a program that sees the private headers, and a library whose clock the test advances.
set(CMAKE_C_STANDARD 11)
file(GLOB timed_sources CONFIGURE_DEPENDS ../../src/base/*.c ../../src/profile/*.c ../../src/runtime/*.c
     ../../fortran_bindings/*.c)
add_library(phase_with_injected_clock OBJECT ${timed_sources} check.c)
target_link_libraries(phase_with_injected_clock PUBLIC phase_private m)
target_compile_definitions(phase_with_injected_clock PUBLIC PHASE_INJECTED_CLOCK)
add_library(phase_analysis_archive STATIC $<TARGET_OBJECTS:phase_analysis>)

file(GLOB tests CONFIGURE_DEPENDS *_test.c)
foreach(source IN LISTS tests)
  cmake_path(GET source STEM program)
  string(REPLACE _test "" name ${program})
  add_executable(${program} ${source})
  target_link_libraries(${program} PRIVATE phase_with_injected_clock phase_analysis_archive m)
  add_test(NAME unit.${name} COMMAND ${program})
  set_tests_properties(unit.${name} PROPERTIES LABELS unit TIMEOUT 900)
endforeach()
