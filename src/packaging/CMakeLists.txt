include(CMakePackageConfigHelpers)
set(cmake_folder ${CMAKE_INSTALL_LIBDIR}/cmake/phase)

install(TARGETS phase phase_static phase_command EXPORT phase)
install(TARGETS phase_mpi phase_openmp phase_heap)
install(FILES ${phase_lib_dir}/libphase_keep.o TYPE LIB)
install(FILES $<TARGET_FILE_DIR:phase_command>/phase-fc TYPE BIN) # a symbolic link to phase
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/ TYPE INCLUDE)
foreach(module libphase libphase_tau)
  install(FILES ${phase_include_dir}/${module}.F90 ${phase_include_dir}/${module}.f90 TYPE INCLUDE)
endforeach()

if(IS_ABSOLUTE ${CMAKE_INSTALL_LIBDIR})
  set(installed_keep ${CMAKE_INSTALL_LIBDIR}/libphase_keep.o)
else()
  set(installed_keep $<INSTALL_PREFIX>/${CMAKE_INSTALL_LIBDIR}/libphase_keep.o)
endif()
set_property(TARGET phase phase_static APPEND PROPERTY INTERFACE_LINK_OPTIONS $<INSTALL_INTERFACE:${installed_keep}>)

install(EXPORT phase NAMESPACE phase:: FILE phaseTargets.cmake DESTINATION ${cmake_folder})
file(RELATIVE_PATH cmake_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/cmake/phase ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(phaseConfig.cmake.in phaseConfig.cmake @ONLY)
write_basic_package_version_file(phaseConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/phaseConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/phaseConfigVersion.cmake
              ${PROJECT_SOURCE_DIR}/fortran_bindings/compiler_name.cmake DESTINATION ${cmake_folder})

file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(phase.pc.in phase.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/phase.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(phase_has_fortran)
  install(FILES ${phase_module_dir}/libphase.mod ${phase_module_dir}/libphase_tau.mod
          DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/libphase/${phase_compiler_name})
  configure_file(link_modules.cmake.in link_modules.cmake @ONLY)
  install(SCRIPT ${CMAKE_CURRENT_BINARY_DIR}/link_modules.cmake)
  configure_file(phase-compiler.pc.in phase-${phase_compiler_name}.pc @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/phase-${phase_compiler_name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endif()

install(FILES ${PROJECT_SOURCE_DIR}/docs/phase.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES completion.bash RENAME phase DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/examples
        DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/libphase PATTERN CMakeLists.txt EXCLUDE PATTERN phase.1 EXCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/README.md DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/libphase)

if(phase_is_top_level)
  set(CPACK_GENERATOR TGZ DEB)
  set(CPACK_PACKAGE_NAME libphase)
  set(CPACK_PACKAGE_CONTACT "The libphase maintainers")
  set(CPACK_PACKAGE_DESCRIPTION "Phase timing, memory samples, leaks and hot lines, with TAU's API and file format.")
  set(CPACK_PACKAGE_FILE_NAME libphase-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION devel)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON) # also runs ldconfig
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS binutils)
  include(CPack)
endif()
