! Times calls of empty routines built with -finstrument-functions. Prints the nanoseconds of the quickest round of
! two bare clock reads, and of a call. The argument picks one routine, or eight in an order that defeats some hints.
#ifdef ROUTINES
#define EMPTY(name) subroutine name(); end subroutine
EMPTY(empty0)
EMPTY(empty1)
EMPTY(empty2)
EMPTY(empty3)
EMPTY(empty4)
EMPTY(empty5)
EMPTY(empty6)
EMPTY(empty7)
#else
program routines
  use, intrinsic :: iso_c_binding, only: c_int32_t, c_int64_t
  implicit none
  integer, parameter :: calls = 5000, rounds = 2000
  interface
    integer(c_int64_t) function two_clock_reads(count) bind(c)
      import :: c_int32_t, c_int64_t
      integer(c_int32_t), value :: count
    end function
  end interface
  integer(c_int64_t) :: began, between, ended, floor = huge(floor), best = huge(best), total
  integer :: round, i
  character(len=8) :: which

  call get_command_argument(1, which)
  do round = 1, rounds
    call system_clock(began)
    total = two_clock_reads(calls)
    call system_clock(between)
    if (which == 'one') then
      do i = 1, calls
        call empty0()
      end do
    else
      do i = 1, calls/10
        call empty0(); call empty1(); call empty0(); call empty2(); call empty3()
        call empty4(); call empty3(); call empty5(); call empty6(); call empty7()
      end do
    end if
    call system_clock(ended)
    floor = min(floor, between - began)
    best = min(best, ended - between)
  end do
  print *, real(floor)/calls, real(best)/calls
end program
#endif
