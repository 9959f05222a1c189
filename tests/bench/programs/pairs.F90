! Times the cases named on the command line. Each round times the floor and then the case, so that both meet the
! same machine. Prints the case's name and the nanoseconds of the quickest round of each, since
! other work on the machine only ever adds time.
module pair_cases
  use, intrinsic :: iso_c_binding, only: c_int32_t, c_int64_t
  implicit none
  integer, parameter :: pairs = 50000, siblings = 1000
  character(len=30), parameter :: name = 'Assemble the stiffness matrix.'
  character(len=30) :: sibling_names(siblings)
  character(len=20) :: gauss_names(0:7)
  integer :: order(pairs)

  interface
    integer(c_int64_t) function two_clock_reads(count) bind(c)
      import :: c_int32_t, c_int64_t
      integer(c_int32_t), value :: count
    end function
  end interface
#ifdef GPTL
  include 'gptl.inc'
#endif

contains

  subroutine prepare()
    integer :: i
    integer(c_int64_t) :: seed
    do i = 1, siblings
      write (sibling_names(i), '(a, i4.4)') 'Assemble the element block', i
    end do
    do i = 0, 7
      write (gauss_names(i), '(a, i2)') 'Gauss point ', i + 1
    end do
    seed = 1
    do i = 1, pairs
      seed = mod(seed*48271, 2147483647_c_int64_t)
      order(i) = int(mod(seed, int(siblings, c_int64_t))) + 1
    end do
#ifdef GPTL
    i = gptlsetutr(gptlnanotime) + gptlinitialize()
    if (i /= 0) error stop 'GPTL did not start'
#endif
  end subroutine

  subroutine run_case(which)
    use libphase, only: phase_start, phase_stop
    character(len=*), intent(in) :: which
    integer :: i, handle(2), status
    integer(c_int64_t) :: total
    character(len=20) :: buffer
    character(len=30) :: long_buffer
    handle = 0
    select case (which)
    case ('floor')
      total = two_clock_reads(pairs)
    case ('calls')
      do i = 1, pairs
        call read_clock()
        call read_clock()
      end do
    case ('name')
      do i = 1, pairs
        call tau_static_phase_start(name)
        call tau_static_phase_stop(name)
      end do
    case ('module')
      do i = 1, pairs
        call phase_start(name)
        call phase_stop(name)
      end do
    case ('handle')
      call tau_phase_create_static(handle, name)
      do i = 1, pairs
        call tau_phase_start(handle)
        call tau_phase_stop(handle)
      end do
    case ('dynamic')
      do i = 1, pairs
        buffer = gauss_names(iand(i, 7))
        call tau_phase_create_dynamic(handle, buffer)
        call tau_phase_start(handle)
        call tau_phase_stop(handle)
      end do
    case ('siblings')
      do i = 1, pairs
        call tau_static_phase_start(sibling_names(order(i)))
        call tau_static_phase_stop(sibling_names(order(i)))
      end do
    case ('buffered')
      do i = 1, pairs
        long_buffer = sibling_names(order(i))
        call tau_static_phase_start(long_buffer)
        call tau_static_phase_stop(long_buffer)
      end do
    case ('numbered')
      do i = 1, pairs
        call phase_start('Gauss point', iand(i, 7))
        call phase_stop('Gauss point', iand(i, 7))
      end do
#ifdef GPTL
    case ('gptl-name')
      do i = 1, pairs
        status = gptlstart(name)
        status = gptlstop(name)
      end do
    case ('gptl-handle')
      do i = 1, pairs
        status = gptlstart_handle(name, handle(1))
        status = gptlstop_handle(name, handle(1))
      end do
    case ('gptl-dynamic')
      do i = 1, pairs
        buffer = gauss_names(iand(i, 7))
        status = gptlstart(buffer)
        status = gptlstop(buffer)
      end do
    case ('gptl-siblings')
      do i = 1, pairs
        status = gptlstart(sibling_names(order(i)))
        status = gptlstop(sibling_names(order(i)))
      end do
#endif
    case default
      error stop 'unknown case'
    end select
  end subroutine

  real function ns_per_pair(which)
    character(len=*), intent(in) :: which
    integer(c_int64_t) :: before, after, rate
    call system_clock(before, rate)
    call run_case(which)
    call system_clock(after)
    ns_per_pair = real(after - before)/real(rate)*1e9/pairs
  end function

  ! The slower of `threads` threads that run at once.
  real function ns_in_team(which, threads)
    character(len=*), intent(in) :: which
    integer, intent(in) :: threads
    real :: slowest
    slowest = 0
    !$omp parallel num_threads(threads) reduction(max:slowest)
    !$omp barrier
    slowest = ns_per_pair(which)
    !$omp end parallel
    ns_in_team = slowest
  end function
end module pair_cases

program time_pairs
  use pair_cases
  implicit none
  integer, parameter :: rounds = 201
  real :: base(rounds), cost(rounds)
  character(len=20) :: which
  integer :: argument, round

  call prepare()
  call tau_static_phase_start('Benchmark')
  do argument = 1, command_argument_count()
    call get_command_argument(argument, which)
    do round = 1, rounds
      if (which(1:4) == 'two-') then
        base(round) = ns_in_team(which(5:), 1)
        cost(round) = ns_in_team(which(5:), 2)
      else
        base(round) = ns_per_pair('floor')
        cost(round) = ns_per_pair(which)
      end if
    end do
    print *, trim(which), minval(base), minval(cost)
  end do
  call tau_static_phase_stop('Benchmark')
end program
