# Each NAME.py here is a benchmark with the target bench-NAME; the target bench runs them all, one after another.
file(GLOB scripts CONFIGURE_DEPENDS *.py)
foreach(script IN LISTS scripts)
  get_filename_component(name ${script} NAME_WE)
  set(command COMMAND ${CMAKE_COMMAND} -E env ${python_environment} ${PHASE_PYTHON} -m tests.bench.${name})
  add_custom_target(bench-${name} ${command} DEPENDS phase phase_command USES_TERMINAL VERBATIM)
  list(APPEND commands ${command})
endforeach()
add_custom_target(bench ${commands} DEPENDS phase phase_command USES_TERMINAL VERBATIM)
