# TAU's names, in a folder that has the shape of a TAU installation. It is made in the build tree, where it works as it
# does when installed. Every link in it is relative, so the prefix can be moved.
set(installed_root ${CMAKE_INSTALL_FULL_DATADIR}/libphase/tau)
file(RELATIVE_PATH bin_to_tau ${CMAKE_INSTALL_FULL_BINDIR} ${installed_root})
get_filename_component(root ${phase_bin_dir}/${bin_to_tau} ABSOLUTE)

foreach(name f90 f77 cc cxx compiler)
  set(subcommand "tau ${name}")
  configure_file(script.in ${root}/bin/tau_${name}.sh @ONLY)
endforeach()
set(subcommand pprof)
configure_file(script.in ${root}/bin/pprof @ONLY)
configure_file(tau_exec ${root}/bin/tau_exec COPYONLY)
file(RELATIVE_PATH to_bin ${installed_root}/bin ${CMAKE_INSTALL_FULL_BINDIR})
file(CREATE_LINK ${to_bin}/phase ${root}/bin/phase SYMBOLIC)

configure_file(Makefile.in ${root}/include/Makefile @ONLY)
file(MAKE_DIRECTORY ${root}/lib)
foreach(tags "" -serial -mpi -openmp -mpi-openmp -pthread)
  file(CREATE_LINK ../include/Makefile ${root}/lib/Makefile.tau${tags} SYMBOLIC)
endforeach()
# For builds that name TAU's shared library.
file(RELATIVE_PATH to_lib ${installed_root}/lib ${CMAKE_INSTALL_FULL_LIBDIR})
file(CREATE_LINK ${to_lib}/libphase.so ${root}/lib/libTAU.so SYMBOLIC)

file(RELATIVE_PATH to_include ${installed_root}/include ${CMAKE_INSTALL_FULL_INCLUDEDIR})
file(GLOB headers RELATIVE ${PROJECT_SOURCE_DIR}/include CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/*)
foreach(header IN LISTS headers)
  file(CREATE_LINK ${to_include}/${header} ${root}/include/${header} SYMBOLIC)
  # The command looks for the headers beside itself, in a build tree too.
  if(NOT PROJECT_BINARY_DIR STREQUAL PROJECT_SOURCE_DIR)
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include/${header} ${phase_include_dir}/${header} SYMBOLIC)
  endif()
endforeach()

if(PHASE_INSTALL)
  install(DIRECTORY ${root} DESTINATION ${CMAKE_INSTALL_DATADIR}/libphase USE_SOURCE_PERMISSIONS)
endif()
