! Build with -fopenmp. The report shows every thread's 'Row' under 'Multiply'.
program threads
  use libphase
  implicit none
  real :: matrix(200, 200), image(200)
  integer :: row

  call random_number(matrix)
  call phase_start('Multiply')
  !$omp parallel do
  do row = 1, 200
    call phase_timer_start('Row')
    image(row) = sum(matrix(row, :))
    call phase_timer_stop('Row')
  end do
  call phase_stop('Multiply')
  print *, maxval(image)
end program threads
