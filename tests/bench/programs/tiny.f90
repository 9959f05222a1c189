! A program that does all its work in routines of 10 to 40 ns, as a material model does. They keep the processor busy:
! in a chain of dependent divisions, a timer's work would hide in the waiting.
module materials
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none
contains
  subroutine find_stress(n, stiffness, strain, stress)
    integer, intent(in) :: n
    real(real64), intent(in) :: stiffness(n, n), strain(n)
    real(real64), intent(out) :: stress(n)
    integer :: i
    do i = 1, n
      stress(i) = dot_product(stiffness(:, i), strain)
    end do
  end subroutine

  subroutine scale_back(n, stress, tangent)
    integer, intent(in) :: n
    real(real64), intent(in) :: stress(n)
    real(real64), intent(out) :: tangent(n, n)
    integer :: i
    do i = 1, n
      tangent(:, i) = 0.5_real64 * stress(i) * stress
    end do
  end subroutine

  subroutine update_point(n, stiffness, strain, tangent, is_plastic)
    integer, intent(in) :: n
    real(real64), intent(in) :: stiffness(n, n), strain(n)
    real(real64), intent(inout) :: tangent(n, n)
    logical, intent(in) :: is_plastic
    real(real64) :: stress(4)
    call find_stress(n, stiffness, strain, stress)
    if (is_plastic) call scale_back(n, stress, tangent)
    tangent = 0.5_real64 * tangent + stiffness
  end subroutine
end module

program tiny
  use materials
  implicit none
  real(real64) :: stiffness(4, 4), tangent(4, 4), strain(4)
  integer :: point
  integer, volatile :: n
  n = 4
  call random_number(stiffness)
  call random_number(strain)
  tangent = 0
  do point = 1, 1500000
    call update_point(n, stiffness, strain, tangent, mod(point, 3) == 0)
  end do
  print *, sum(tangent)
end program
