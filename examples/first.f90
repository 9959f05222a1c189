program first
  implicit none
  integer :: step

  call tau_static_phase_start('Solve')
  do step = 1, 3
    call tau_static_phase_start('Assemble')
    call work(2000000)
    call tau_static_phase_stop('Assemble')
    call work(1000000)
  end do
  call tau_static_phase_stop('Solve')

contains

  subroutine work(terms)
    integer, intent(in) :: terms
    real, volatile :: total
    integer :: i

    total = 0
    do i = 1, terms
      total = total + sqrt(real(i))
    end do
  end subroutine work
end program first
