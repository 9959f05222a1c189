! Uneven load: the last rank has twice the work, and rank 0 stalls in step 12. Sleeping stands in for the work.
! Build with `mpif90 -DWITH_MPI`, or without MPI as one rank.
program uneven
  use, intrinsic :: iso_c_binding, only: c_int
  use, intrinsic :: iso_fortran_env, only: int32
  use libphase, only: phase_start, phase_stop
#ifdef WITH_MPI
  use mpi_f08, only: mpi_barrier, mpi_comm_rank, mpi_comm_size, mpi_comm_world, mpi_finalize, mpi_init
#endif
  implicit none
  integer(int32) :: rank = 0, ranks = 1, step

  interface
    integer(c_int) function usleep(microseconds) bind(c)
      import :: c_int
      implicit none
      integer(c_int), value, intent(in) :: microseconds
    end function usleep
  end interface

#ifdef WITH_MPI
  call mpi_init()
  call mpi_comm_rank(mpi_comm_world, rank)
  call mpi_comm_size(mpi_comm_world, ranks)
#endif
  do step = 1, 20
    call phase_start('Step', step)
    call work('Fluxes', merge(40, 20, rank == ranks - 1))
    call work('Sources', merge(300, 5, rank == 0 .and. step == 12))
    call phase_start('Halo exchange')
#ifdef WITH_MPI
    call mpi_barrier(mpi_comm_world)
#endif
    call phase_stop('Halo exchange')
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
end program uneven
