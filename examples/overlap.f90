! A nesting mistake: the two stops are in the wrong order.
program overlap
  implicit none

  call tau_static_phase_start('Solve')
  call tau_static_phase_start('Assemble')
  call tau_static_phase_stop('Solve')
  call tau_static_phase_stop('Assemble')
end program overlap
