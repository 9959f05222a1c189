! Prints the nanoseconds of a floor, and of one call of each kind on one rank: the least of many rounds.
program mpi_calls
  use mpi
  use, intrinsic :: iso_fortran_env, only: int64, real64
  implicit none
  integer, parameter :: calls = 20000, rounds = 101
  external :: read_clock
  integer :: error, round, kind, i, requests(2)
  integer(int64) :: began, ended, rate
  real(real64) :: least(4), x(1), y(1)

  call mpi_init(error)
  least = huge(least)
  x = 1
  do round = 1, rounds
    do kind = 1, size(least)
      call system_clock(began, rate)
      do i = 1, calls
        select case (kind)
        case (1)
          call read_clock()
          call read_clock()
        case (2)
          call mpi_allreduce(x, y, 1, mpi_double_precision, mpi_sum, mpi_comm_world, error)
        case (3)
          call mpi_barrier(mpi_comm_world, error)
        case (4)
          call mpi_irecv(y, 1, mpi_double_precision, 0, 0, mpi_comm_world, requests(1), error)
          call mpi_isend(x, 1, mpi_double_precision, 0, 0, mpi_comm_world, requests(2), error)
          call mpi_waitall(2, requests, mpi_statuses_ignore, error)
        end select
      end do
      call system_clock(ended)
      least(kind) = min(least(kind), real(ended - began, real64) / real(rate, real64) * 1e9_real64 / calls)
    end do
  end do
  print '(4f12.3)', least / [1, 1, 1, 3]
  call mpi_finalize(error)
end program
