! A program without any calls to libphase, for `phase fc --select select.tau`.
module grid
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none
  private
  public :: sweep, report
contains
  subroutine sweep(u)
    real(real64), intent(inout) :: u(:)
    real(real64) :: mean
    integer :: i
    do i = 2, size(u) - 1
      mean = (u(i - 1) + u(i + 1)) / 2
      if (mean > u(i)) u(i) = mean
    end do
  end subroutine sweep

  subroutine report(u)
    real(real64), intent(in) :: u(:)
    print '(a, f8.3)', 'heat:', sum(u)
  end subroutine report
end module grid

program relax
  use, intrinsic :: iso_fortran_env, only: real64
  use grid, only: report, sweep
  implicit none
  real(real64), allocatable :: u(:)
  integer :: step
  allocate (u(1000), source=0.0_real64)
  u(1) = 1
  do step = 1, 100
    call sweep(u)
  end do
  call report(u)
  deallocate (u)
end program relax
