! A small simulation with the usual kinds of hot code: stencils, branches, indirect loads and short calls.
module model
  implicit none
  integer, parameter :: n = 300
contains
  subroutine diffuse(old, new)
    real(8), intent(in) :: old(0:n + 1, 0:n + 1)
    real(8), intent(inout) :: new(0:n + 1, 0:n + 1)
    integer :: i, j
    do j = 1, n
      do i = 1, n
        new(i, j) = 0.2d0 * (old(i, j) + old(i - 1, j) + old(i + 1, j) + old(i, j - 1) + old(i, j + 1))
      end do
    end do
  end subroutine diffuse

  subroutine advect(old, new)
    real(8), intent(in) :: old(0:n + 1, 0:n + 1)
    real(8), intent(inout) :: new(0:n + 1, 0:n + 1)
    real(8) :: left, right, slope
    integer :: i, j
    do j = 1, n
      do i = 1, n
        left = old(i, j) - old(i - 1, j)
        right = old(i + 1, j) - old(i, j)
        if (left * right <= 0) then
          slope = 0
        else if (abs(left) < abs(right)) then
          slope = left
        else
          slope = right
        end if
        new(i, j) = old(i, j) - 0.3d0 * (left + 0.5d0 * slope)
      end do
    end do
  end subroutine advect

  real(8) function column_energy(column, order)
    real(8), intent(in) :: column(n)
    integer, intent(in) :: order(n)
    integer :: i
    column_energy = 0
    do i = 1, n
      column_energy = column_energy + sqrt(1 + column(order(i))**2)
    end do
  end function column_energy
end module model

program instrument
  use model
  implicit none
  real(8), allocatable :: a(:, :), b(:, :)
  real(8) :: energy
  integer :: order(n), step, i, j
  allocate (a(0:n + 1, 0:n + 1), b(0:n + 1, 0:n + 1))
  a = reshape([((2 + sin(0.1d0 * i) * cos(0.07d0 * j), i = 0, n + 1), j = 0, n + 1)], shape(a))
  b = a
  order = [(1 + mod(7 * i, n), i = 1, n)]
  energy = 0
  do step = 1, 1000
    call diffuse(a, b)
    call advect(b, a)
    do j = 1, n
      energy = energy + column_energy(a(1:n, j), order)
    end do
  end do
  print *, energy
end program instrument
