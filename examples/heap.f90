! A time loop with a hidden peak, a leak, a history that grows and a temporary in its inner loop.
module flow
  use, intrinsic :: iso_fortran_env, only: real64
  use libphase, only: phase_start, phase_stop
  implicit none
  private
  public :: setup, solve, record, output

  integer, parameter :: n = 1000
  real(real64), allocatable :: density(:, :), energy(:, :), history(:)
  real(real64) :: table(1000000)

contains

  subroutine setup()
    call phase_start('Setup')
    allocate (density(n, n), energy(n, n), source=1.0_real64)
    allocate (history(0))
    table = 0.5_real64
    call phase_stop('Setup')
  end subroutine setup

  subroutine solve()
    real(real64), pointer :: flux(:)
    integer :: i

    call phase_start('Solve')
    allocate (flux(n))
    do i = 1, n
      flux(i) = mean(density(i, :), n)
    end do
    energy(:, 1) = energy(:, 1) + table(:n)*flux
    call phase_stop('Solve')
  end subroutine solve

  pure real(real64) function mean(values, count)
    integer, intent(in) :: count
    real(real64), intent(in) :: values(count)

    mean = sum(values)/count
  end function mean

  subroutine record()
    history = [history, energy(:, 1)]
  end subroutine record

  subroutine output(fields)
    integer, intent(in) :: fields
    real(real64) :: buffer(n, n, fields)

    buffer = history(1)
    print *, sum(buffer)
  end subroutine output
end module flow

program heap
  use flow, only: output, record, setup, solve
  use libphase, only: phase_start, phase_stop
  implicit none
  integer :: step

  call setup()
  do step = 1, 100
    call solve()
    call record()
    if (step /= 60) cycle
    call phase_start('Output')
    call output(4)
    call phase_stop('Output')
  end do
end program heap
