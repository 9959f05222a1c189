! Build with -fopenmp. Later rows are longer, so a static schedule gives the last thread most of the work.
program triangle
  use, intrinsic :: iso_fortran_env, only: int32, real64
  implicit none
  integer(int32), parameter :: rows = 12000
  real(real64) :: sums(rows)
  integer(int32) :: row, column

  sums = 0
  !$omp parallel do schedule(static)
  do row = 1, rows
    do column = 1, row
      sums(row) = sums(row) + sqrt(real(row + column, real64))
    end do
  end do
  print *, maxval(sums)
end program triangle
