! Times the cases named on the command line, after the number of rounds. Each round times the floor and then the case,
! so that both meet the same machine. Prints the case's name and the nanoseconds of the quickest round of each, since
! other work on the machine only ever adds time.
module pair_cases
  use, intrinsic :: iso_c_binding, only: c_int64_t
  implicit none
  integer, parameter :: pairs = 50000, siblings = 1000
  character(len=30), parameter :: name = 'Assemble the stiffness matrix.'
  character(len=30) :: sibling_names(siblings)
  character(len=20) :: gauss_names(0:7)
  integer :: order(pairs)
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

  subroutine through_tau_module()
    use libphase_tau, only: tau_static_phase_start, tau_static_phase_stop
    integer :: i
    do i = 1, pairs
      call tau_static_phase_start(name)
      call tau_static_phase_stop(name)
    end do
  end subroutine

  subroutine run_case(which)
    use libphase, only: phase_start, phase_stop
    character(len=*), intent(in) :: which
    integer :: i, handle(2), status
    character(len=20) :: buffer
    character(len=30) :: long_buffer
    handle = 0
    select case (which)
    case ('floor')
      do i = 1, pairs
        call read_clock()
        call read_clock()
      end do
    case ('idle')
      do i = 1, pairs
        call do_nothing()
        call do_nothing()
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
    case ('variable')
      do i = 1, pairs
        call tau_static_phase_start(sibling_names(1))
        call tau_static_phase_stop(sibling_names(1))
      end do
    case ('tau-module')
      call through_tau_module()
    case ('rewritten')
      do i = 1, pairs
        call rewritten_routine()
      end do
    case ('hooked')
      do i = 1, pairs
        call hooked0()
      end do
    case ('hooked-mixed')
      do i = 1, pairs/10
        call hooked0(); call hooked1(); call hooked0(); call hooked2(); call hooked3()
        call hooked4(); call hooked3(); call hooked5(); call hooked6(); call hooked7()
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

  real function ns_on_worker(which)
    !$ use omp_lib, only: omp_get_thread_num
    character(len=*), intent(in) :: which
    ns_on_worker = 0
    !$omp parallel num_threads(2)
    !$ if (omp_get_thread_num() == 1) ns_on_worker = ns_per_pair(which)
    !$omp end parallel
  end function
end module pair_cases

program time_pairs
  use pair_cases
  implicit none
  real, allocatable :: base(:), cost(:)
  character(len=20) :: which
  integer :: argument, round, rounds

  call get_command_argument(1, which)
  read (which, *) rounds
  allocate (base(rounds), cost(rounds))
  call prepare()
  call tau_static_phase_start('Benchmark')
  do argument = 2, command_argument_count()
    call get_command_argument(argument, which)
    do round = 1, rounds
      if (which(1:4) == 'two-') then
        base(round) = ns_in_team(which(5:), 1)
        cost(round) = ns_in_team(which(5:), 2)
      else if (which(1:7) == 'worker-') then
        base(round) = ns_on_worker('floor')
        cost(round) = ns_on_worker(which(8:))
      else
        base(round) = ns_per_pair('floor')
        cost(round) = ns_per_pair(which)
      end if
    end do
    print *, trim(which), minval(base), minval(cost)
  end do
  call tau_static_phase_stop('Benchmark')
end program
