# The other examples are quoted in the docs, and tests/docs builds and runs them.
if(NOT phase_has_fortran)
  return()
endif()

add_executable(laplace laplace/laplace.F90)
target_compile_definitions(laplace PRIVATE TAUPROF)
target_link_libraries(laplace PRIVATE phase::phase)
target_compile_options(laplace PRIVATE ${phase_fortran_warnings})

add_custom_target(demo COMMAND phase_command run $<TARGET_FILE:laplace> DEPENDS laplace phase_static
                  USES_TERMINAL VERBATIM)

add_test(NAME example.laplace COMMAND laplace)
set_tests_properties(example.laplace PROPERTIES LABELS core FIXTURES_SETUP laplace_profile)
add_test(NAME example.report COMMAND phase_command report --min-percent 0)
set_tests_properties(example.report PROPERTIES LABELS core FIXTURES_REQUIRED laplace_profile
                     PASS_REGULAR_EXPRESSION "Conjugate gradients")
