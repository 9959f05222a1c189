! A fixed amount of work under a stack of 30 frames, for timing with and without the sampler. Each division waits for
! the one before, so its speed hardly depends on what else the processor runs.
program deep_chain
  implicit none
  print *, descend(26)
contains
  recursive real(8) function descend(levels) result(total)
    integer, intent(in) :: levels
    if (levels == 0) then
      total = work()
    else
      total = sqrt(abs(descend(levels - 1)))
    end if
  end function

  real(8) function work()
    integer :: i
    call random_number(work)
    do i = 1, 400000000
      work = 1.5d0 + 1/(work + 1)
    end do
  end function
end program
