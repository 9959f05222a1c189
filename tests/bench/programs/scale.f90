! Does the work that its first argument names, as many times as its second says.
program scale
  implicit none
  character(len=24) :: work, label
  integer :: times, i, handle(2) = 0

  call get_command_argument(2, work)
  read (work, *) times
  call get_command_argument(1, work)
  select case (work)
  case ('recreate')
    do i = 1, times
      label = 'Gauss point '//achar(iachar('1') + iand(i, 7))
      call tau_phase_create_dynamic(handle, label)
      call tau_phase_start(handle)
      call tau_phase_stop(handle)
    end do
  case ('distinct', 'twice')
    do i = 1, times
      write (label, '(a, i0)') 'Iteration ', i
      call tau_phase_create_dynamic(handle, label)
      call tau_phase_start(handle)
      if (work == 'twice') then
        call tau_phase_start(handle)
      else
        call tau_phase_stop(handle)
      end if
    end do
  case ('recursion')
    call descend(times)
  case ('skipped')
    do i = 1, times
      call tau_static_phase_start('Solve')
    end do
  end select

contains

  recursive subroutine descend(depth)
    integer, intent(in) :: depth
    call tau_static_phase_start('Descend')
    if (depth > 1) call descend(depth - 1)
    call tau_static_phase_stop('Descend')
  end subroutine
end program
