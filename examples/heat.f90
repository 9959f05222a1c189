! Heat spreads through a square plate. The program is slower than it need be: docs/tutorial.md finds out why.
module plate
  use, intrinsic :: iso_fortran_env, only: int32, real64
  implicit none
  private
  public :: steps, set_up, advance, summarise

  integer(int32), parameter :: n = 200, steps = 1000
  real(real64) :: u(n, n), change(n, n)
  real(real64), allocatable :: history(:)  ! the middle column of u after each step

contains

  subroutine set_up()
    u = 0
    u(1, :) = 100
    change = 0
    allocate (history(0))
  end subroutine set_up

  subroutine advance(step)
    integer(int32), intent(in) :: step

    call diffuse()
    call record(step)
  end subroutine advance

  subroutine diffuse()
    integer(int32) :: i, j

    do j = 2, n - 1
      do i = 2, n - 1
        change(i, j) = u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1) - 4*u(i, j)
      end do
    end do
    u = u + 0.2_real64*change
  end subroutine diffuse

  subroutine record(step)
    integer(int32), intent(in) :: step

    history = [history(:n*(step - 1)), u(:, n/2)]
  end subroutine record

  subroutine summarise()
    print '(a, f9.5)', 'Mean temperature of the middle column:', sum(history)/size(history)
  end subroutine summarise
end module plate

program heat
  use, intrinsic :: iso_fortran_env, only: int32
  use plate, only: steps, set_up, advance, summarise
  implicit none
  integer(int32) :: step

  call set_up()
  do step = 1, steps
    call advance(step)
  end do
  call summarise()
end program heat
