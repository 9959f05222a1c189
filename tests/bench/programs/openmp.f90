! Prints the nanoseconds that each construct takes, in the quickest of the rounds that fit in 50 ms.
program constructs
  implicit none
  integer, parameter :: repeats = 400
  integer :: total = 0

  call measure('region', regions)
  call measure('barrier', barriers)
  call measure('critical', criticals)
  call measure('task', tasks)

contains

  subroutine measure(name, work)
    character(*), intent(in) :: name
    interface
      subroutine work()
      end subroutine
    end interface
    integer(8) :: first, began, ended, rate, quickest
    quickest = huge(quickest)
    call system_clock(first, rate)
    ended = first
    do while (ended - first < rate / 20)
      call system_clock(began)
      call work()
      call system_clock(ended)
      quickest = min(quickest, ended - began)
    end do
    print *, name, 1d9 * quickest / rate / repeats
  end subroutine

  ! Two regions take turns, as in a real time step.
  subroutine regions()
    integer :: i
    do i = 1, repeats / 2
      !$omp parallel
      call nothing()
      !$omp end parallel
      !$omp parallel
      call nothing()
      !$omp end parallel
    end do
  end subroutine

  subroutine barriers()
    integer :: i
    !$omp parallel private(i)
    do i = 1, repeats
      !$omp barrier
      call nothing()
    end do
    !$omp end parallel
  end subroutine

  ! One thread alone enters, since the time of a contended lock is chance.
  subroutine criticals()
    integer :: i
    !$omp parallel private(i)
    !$omp master
    do i = 1, repeats
      !$omp critical
      total = total + 1
      !$omp end critical
    end do
    !$omp end master
    !$omp end parallel
  end subroutine

  subroutine tasks()
    integer :: i
    !$omp parallel private(i)
    do i = 1, repeats
      !$omp task
      call nothing()
      !$omp end task
    end do
    !$omp end parallel
  end subroutine
end program
