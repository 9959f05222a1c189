# Each NAME.c here is a libFuzzer target whose first inputs are in seeds/NAME. The tests are short, seeded runs.
file(GLOB targets CONFIGURE_DEPENDS *.c)
foreach(source IN LISTS targets)
  get_filename_component(name ${source} NAME_WE)
  add_executable(fuzz_${name} ${source} support/start.c)
  target_link_libraries(fuzz_${name} PRIVATE phase_analysis phase_common phase_private m)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/found/${name})
  add_test(NAME fuzz.${name} COMMAND fuzz_${name} -seed=1 -runs=20000 -timeout=20 -close_fd_mask=3 found/${name}
                                     ${CMAKE_CURRENT_SOURCE_DIR}/seeds/${name})
endforeach()
