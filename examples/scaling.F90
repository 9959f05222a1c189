! The ranks share the solver's work, but each reads the whole input. Sleeping stands in for the work.
! Build with `mpif90 -DWITH_MPI`, or without MPI as one rank.
program scaling
  use, intrinsic :: iso_c_binding, only: c_int
  use, intrinsic :: iso_fortran_env, only: int32
  use libphase, only: phase_start, phase_stop
#ifdef WITH_MPI
  use mpi_f08, only: mpi_comm_size, mpi_comm_world, mpi_finalize, mpi_init
#endif
  implicit none
  integer(int32) :: ranks = 1, step

  interface
    integer(c_int) function usleep(microseconds) bind(c)
      import :: c_int
      implicit none
      integer(c_int), value, intent(in) :: microseconds
    end function usleep
  end interface

#ifdef WITH_MPI
  call mpi_init()
  call mpi_comm_size(mpi_comm_world, ranks)
#endif
  call work('Input', 300)
  do step = 1, 10
    call phase_start('Step', step)
    call work('Solve', 160/ranks)
    if (ranks > 1) call work('Halo exchange', 2*ranks)
    call phase_stop('Step', step)
  end do
#ifdef WITH_MPI
  call mpi_finalize()
#endif

contains

  subroutine work(name, milliseconds)
    character(*), intent(in) :: name
    integer(int32), intent(in) :: milliseconds

    call phase_start(name)
    if (usleep(1000*milliseconds) /= 0) error stop 'the sleep was interrupted'
    call phase_stop(name)
  end subroutine work
end program scaling
