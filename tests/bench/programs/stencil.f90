! A fixed amount of work that stays in the cache, for timing with and without the sampler. Its stack is 30 frames deep.
program stencil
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
    integer, parameter :: n = 2000, sweeps = 200000
    real(8) :: a(n), b(n)
    integer :: sweep, i
    a = [(sin(real(i, 8)), i=1, n)]
    b = a
    do sweep = 1, sweeps
      b(2:n - 1) = (a(1:n - 2) + a(3:n))*0.5d0
      a(2:n - 1) = (b(1:n - 2) + b(3:n))*0.5d0
    end do
    work = sum(a)
  end function
end program
