find_program(PHASE_PYTHON python3 HINTS /usr/bin REQUIRED DOC "Runs the end-to-end tests and the benchmarks")

# What tests/support/build.py knows of this build.
if(PHASE_SANITIZE)
  set(sanitize_flags -fsanitize=${PHASE_SANITIZE})
endif()
find_path(GPTL_INCLUDE_DIR gptl.h)
find_library(GPTL_LIBRARY gptl)
find_library(GPTL_FORTRAN_LIBRARY gptlf)
configure_file(support/build.ini.in ${PROJECT_BINARY_DIR}/tests/build.ini @ONLY)
set(python_environment PHASE_BUILD_DIR=${PROJECT_BINARY_DIR} PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}
                       PYTHONDONTWRITEBYTECODE=1)

if(PHASE_SANITIZE MATCHES fuzzer)
  add_subdirectory(fuzz)
  return()
endif()
add_subdirectory(unit)
if(CMAKE_CROSSCOMPILING)
  return()
endif()
add_subdirectory(bench)

# One test for each class in AREA/test_*.py, named AREA.Class and labelled AREA.
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.py)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${modules})
foreach(module IN LISTS modules)
  cmake_path(GET module PARENT_PATH area)
  cmake_path(GET module STEM stem)
  file(STRINGS ${module} classes REGEX "^class [A-Za-z0-9]+\\([A-Za-z.]*Case\\):")
  list(TRANSFORM classes REPLACE "^class ([A-Za-z0-9]+).*" "\\1")
  list(FILTER classes EXCLUDE REGEX "Case$")
  foreach(class IN LISTS classes)
    add_test(NAME ${area}.${class} COMMAND ${PHASE_PYTHON} -m support.run ${area}.${stem}.${class})
    set_tests_properties(${area}.${class} PROPERTIES ENVIRONMENT "${python_environment}" LABELS ${area}
                         SKIP_RETURN_CODE 77 TIMEOUT 900)
  endforeach()
endforeach()
