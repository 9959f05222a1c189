find_program(PHASE_PYTHON python3 HINTS /usr/bin DOC "Runs the end-to-end tests and the benchmarks")

# What tests/support/build.py knows of this build.
if(PHASE_SANITIZE)
  set(sanitize_flags -fsanitize=${PHASE_SANITIZE})
endif()
find_path(GPTL_INCLUDE_DIR gptl.inc)
find_library(GPTL_LIBRARY gptl)
find_library(GPTL_FORTRAN_LIBRARY gptlf)
configure_file(support/build.ini.in ${PROJECT_BINARY_DIR}/tests/build.ini @ONLY)
set(python_environment PHASE_BUILD_DIR=${PROJECT_BINARY_DIR} PYTHONPATH=${PROJECT_SOURCE_DIR}
                       PYTHONDONTWRITEBYTECODE=1)

if(PHASE_SANITIZE MATCHES fuzzer)
  add_subdirectory(fuzz)
  return()
endif()

# A test is named after its folder, as in runtime.core.NAME, and has that folder as its label. Status 77 is a skip.
function(add_area_test file name)
  get_filename_component(folder ${file} DIRECTORY)
  string(REPLACE / . area ${folder})
  add_test(NAME ${area}.${name} COMMAND ${ARGN})
  set_tests_properties(${area}.${name} PROPERTIES ENVIRONMENT "${python_environment}" LABELS ${folder}
                       SKIP_RETURN_CODE 77 TIMEOUT 900)
  set(added_test ${area}.${name} PARENT_SCOPE)
endfunction()

include(support/unit_tests.cmake)
if(CMAKE_CROSSCOMPILING)
  return()
endif()
execute_process(COMMAND ${PHASE_PYTHON} -c "import sys; sys.exit(sys.version_info < (3, 9))"
                RESULT_VARIABLE python_status)
if(NOT python_status EQUAL 0)
  message(STATUS "No end-to-end tests or benchmarks: set PHASE_PYTHON to Python 3.9 or later for those")
  add_test(NAME end-to-end-tests-need-python3 COMMAND sh -c "test -n \"$CI\" || exit 77; exit 1")
  set_tests_properties(end-to-end-tests-need-python3 PROPERTIES SKIP_RETURN_CODE 77)
  return()
endif()
add_subdirectory(bench)

# One test for each class in a test_*.py. A class line that ends in
# "# ctest: plain" does not apply under sanitizers, one with "# ctest: no-tsan" not under ThreadSanitizer, and one
# with "# ctest: gfortran" not to other compilers. CTest lists those as disabled.
file(GLOB_RECURSE modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${modules})
foreach(module IN LISTS modules)
  string(REGEX REPLACE "/|\\.py$" . prefix ${module})
  file(STRINGS ${module} classes REGEX "^class [A-Za-z0-9]+\\([A-Za-z.]*Case\\):")
  list(FILTER classes EXCLUDE REGEX "^class [A-Za-z0-9]*Case\\(")
  foreach(line IN LISTS classes)
    string(REGEX REPLACE "^class ([A-Za-z0-9]+).*" "\\1" class "${line}")
    if((PHASE_SANITIZE AND line MATCHES "# ctest:.*plain") OR
       (PHASE_SANITIZE MATCHES thread AND line MATCHES "# ctest:.*no-tsan") OR
       (NOT CMAKE_Fortran_COMPILER_ID STREQUAL GNU AND line MATCHES "# ctest:.*gfortran"))
      set(does_not_apply ON)
    else()
      set(does_not_apply OFF)
    endif()
    add_area_test(${module} ${class} ${PHASE_PYTHON} -m tests.support.run tests.${prefix}${class})
    set_tests_properties(${added_test} PROPERTIES DISABLED ${does_not_apply})
  endforeach()
endforeach()
