# Sets `variable` to the name of the folder for this project's Fortran compiler under include/libphase, such as
# gfortran-12 or flang-19. `phase fc` arrives at the same names.
#
# The major release stands for the format of a .mod file. The format's own number would not do: gfortran 8 to 14 share
# one, but those before 12 make wrong calls from the interfaces of the later ones.
function(phase_name_fortran_compiler variable)
  string(TOLOWER "${CMAKE_Fortran_COMPILER_ID}" vendor)
  string(REGEX REPLACE "^gnu$" gfortran vendor "${vendor}")
  string(REGEX REPLACE "^llvmflang$" flang vendor "${vendor}")
  string(REGEX REPLACE "\\..*" "" release "${CMAKE_Fortran_COMPILER_VERSION}")
  set(${variable} ${vendor}-${release} PARENT_SCOPE)
endfunction()
