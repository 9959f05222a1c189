! "pairs N" gives the least time of an ALLOCATE of N reals with its DEALLOCATE, on each OpenMP thread at once, in
! nanoseconds. "copies" does so for a hidden copy of an array section. "list N" and "scattered N" keep N blocks.
module heap_work
  use, intrinsic :: iso_fortran_env, only: int64, real64
  implicit none
  type :: cell
    type(cell), pointer :: next => null()
    real(real64) :: values(2)
  end type cell
  type :: link
    type(cell), pointer :: to => null()
  end type link
  type(cell), pointer :: head => null()
contains
  subroutine touch(work)
    real(real64), intent(inout) :: work(*)
    real(real64), volatile :: one
    one = 1
    work(1) = one
  end subroutine touch

  function least_time(length, copies) result(least)
    integer, intent(in) :: length
    logical, intent(in) :: copies
    integer, parameter :: rounds = 200, pairs = 20000
    real(real64) :: least
    real(real64), allocatable :: work(:), table(:, :)
    integer(int64) :: began, ended, rate
    integer :: round, pair
    least = huge(least)
    allocate (table(2, length), source=0.0_real64)
    do round = 1, rounds
      !$omp barrier
      call system_clock(began, rate)
      do pair = 1, pairs
        if (copies) then
          call touch(table(1, :))
        else
          allocate (work(length))
          call touch(work)
          deallocate (work)
        end if
      end do
      call system_clock(ended)
      if (round > rounds/2) least = min(least, real(ended - began, real64)*1e9_real64/real(rate*pairs, real64))
    end do
  end function least_time

  subroutine keep(blocks, is_scattered)
    integer, intent(in) :: blocks
    logical, intent(in) :: is_scattered
    type(link), allocatable :: cells(:)
    integer(int64) :: at, i
    allocate (cells(0:blocks - 1))
    do i = 0, blocks - 1
      allocate (cells(i)%to)
    end do
    do i = 0, blocks - 1
      at = merge(mod(i*7368787_int64, int(blocks, int64)), i, is_scattered)
      cells(at)%to%next => head
      head => cells(at)%to
    end do
  end subroutine keep
end module heap_work

program heap
  use heap_work
  implicit none
  character(16) :: mode, argument
  integer :: amount
  integer(int64) :: now, rate
  real(real64) :: slowest
  call get_command_argument(1, mode)
  call get_command_argument(2, argument)
  read (argument, *) amount
  if (mode == 'list' .or. mode == 'scattered') then
    call keep(amount, mode == 'scattered')
    call system_clock(now, rate)
    print *, real(now, real64)/real(rate, real64)
  else
    slowest = 0
    !$omp parallel reduction(max:slowest)
    slowest = least_time(amount, mode == 'copies')
    !$omp end parallel
    print *, slowest
  end if
end program heap
