! Labelled memory samples, and a tracked array that each time step leaks.
program memory
  use, intrinsic :: iso_fortran_env, only: int64, real64
  use libphase, only: phase_alloc, phase_dealloc, phase_memory_here, phase_start, phase_stop
  implicit none
  real(real64), allocatable :: mesh(:)
  integer :: step

  call phase_memory_here('start')
  call phase_start('Setup')
  allocate (mesh(4000000), source=1.0_real64)
  call phase_memory_here('mesh read')
  call phase_stop('Setup')

  do step = 1, 3
    call phase_start('Time step')
    call solve(500000)
    call phase_stop('Time step')
  end do

  deallocate (mesh)
  call phase_memory_here('end')

contains

  subroutine solve(n)
    integer, intent(in) :: n
    real(real64), pointer :: matrix(:), work(:)

    call phase_start('Solve')
    allocate (matrix(4*n), work(n), source=0.0_real64)
    call phase_alloc('memory.f90, variable=matrix', 31, matrix, 8*size(matrix, kind=int64))
    call phase_alloc('memory.f90, variable=work', 31, work, 8*size(work, kind=int64))
    call phase_memory_here()
    call phase_dealloc('memory.f90, variable=matrix', 36, matrix)
    deallocate (matrix)
    call phase_stop('Solve')
  end subroutine solve
end program memory
