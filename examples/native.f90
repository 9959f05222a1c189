! The module libphase: names, numbered phases, handles, events and reading back.
program native
  use libphase
  implicit none
  type(phase_handle) :: kernel
  type(phase_totals) :: totals
  real :: field(1000) = 1
  integer :: step

  call phase_create(kernel, 'Smooth')
  call phase_start('Time loop')
  do step = 1, 20
    call phase_start('Step', step)
    call phase_timer_start(kernel)
    field(2:) = (field(2:) + field(:999))/3
    call phase_timer_stop(kernel)
    call phase_event('Residual', norm2(field))
    call phase_stop('Step', step)
  end do
  call phase_stop('Time loop')
  call phase_memory_here('after the time loop')
  call phase_read('Smooth', totals)
  print '(i0, a, es8.2, a)', totals%calls, ' calls took ', totals%seconds, ' s'
end program native
