! The native Fortran API. It mirrors phase.h, whose comments are the contract.
! Names need no TRIM and no NUL. The module holds interfaces only, so -lphase is
! all there is to link, whichever compiler made the .mod file.
!
#if defined(__GFORTRAN__) && __GNUC__ < 12 && !defined(PHASE_EXTERNAL_NAMES)
#define PHASE_EXTERNAL_NAMES
#endif
#ifdef PHASE_EXTERNAL_NAMES
! In this form a routine that takes a string is a plain external one, since
! gfortran before 12 rejects CHARACTER(*) in a BIND(C) interface.
#define BOUND_TO(label)
#else
! Every routine is BIND(C). One that takes a string needs an interface body of
! its own: after a PROCEDURE statement, gfortran 12 passes a descriptor in the
! first call only.
#define BOUND_TO(label) bind(c, name=label)
#endif
#if defined(__GFORTRAN__) && !defined(PHASE_EXTERNAL_NAMES)
! gfortran cannot make a C descriptor of a CLASS variable, so a block is passed
! by its address.
#define BLOCK_BOUND_TO(label) bind(c, name=label//'_at')
#define ANY_RANK *
#define OF_ANY_RANK !GCC$ ATTRIBUTES NO_ARG_CHECK :: array
#else
#define BLOCK_BOUND_TO(label) BOUND_TO(label)
#define ANY_RANK ..
#define OF_ANY_RANK
#endif
module libphase
  use, intrinsic :: iso_c_binding, only: c_char, c_double, c_float, c_int32_t, c_int64_t
  implicit none
  private

  public :: phase_handle, phase_totals
  public :: phase_start, phase_stop, phase_timer_start, phase_timer_stop, phase_create
  public :: phase_enable, phase_disable, phase_enable_group, phase_disable_group
  public :: phase_event, phase_context_event, phase_memory_here, phase_alloc, phase_dealloc
  public :: phase_metadata, phase_set_rank, phase_read
  public :: phase_save, phase_dump, phase_purge, phase_finish

  type, bind(c) :: phase_handle
    integer(c_int32_t) :: words(2) = 0_c_int32_t
  end type phase_handle

  type, bind(c) :: phase_totals
    integer(c_int64_t) :: calls, child_calls
    real(c_double) :: seconds, self_seconds
  end type phase_totals

  abstract interface
    subroutine no_arguments() bind(c)
      implicit none
    end subroutine no_arguments

    subroutine by_handle(handle) bind(c)
      import :: phase_handle
      implicit none
      type(phase_handle), intent(in) :: handle
    end subroutine by_handle
  end interface

  procedure(no_arguments), bind(c, name='phase_enable') :: phase_enable
  procedure(no_arguments), bind(c, name='phase_disable') :: phase_disable
  procedure(no_arguments), bind(c, name='phase_save') :: phase_save
  procedure(no_arguments), bind(c, name='phase_purge') :: phase_purge
  procedure(no_arguments), bind(c, name='phase_finish') :: phase_finish
  procedure(by_handle), bind(c, name='phase_start_handle') :: start_handle
  procedure(by_handle), bind(c, name='phase_timer_start_handle') :: timer_start_handle
  procedure(by_handle), bind(c, name='phase_stop_handle') :: stop_handle

  ! These four take a name, a name and a number (for the region "name[number]"), or a handle.
  interface phase_start
    subroutine phase_f_start(name) BOUND_TO('phase_bind_start')
      import :: c_char
      implicit none
      character(kind=c_char, len=*), intent(in) :: name
    end subroutine phase_f_start

    subroutine phase_f_start_i4(name, number) BOUND_TO('phase_bind_start_i4')
      import :: c_char, c_int32_t
      implicit none
      character(kind=c_char, len=*), intent(in) :: name
      integer(c_int32_t), intent(in) :: number
    end subroutine phase_f_start_i4

    subroutine phase_f_start_i8(name, number) BOUND_TO('phase_bind_start_i8')
      import :: c_char, c_int64_t
      implicit none
      character(kind=c_char, len=*), intent(in) :: name
      integer(c_int64_t), intent(in) :: number
    end subroutine phase_f_start_i8

    procedure :: start_handle
  end interface phase_start

  interface phase_stop
    subroutine phase_f_stop(name) BOUND_TO('phase_bind_stop')
      import :: c_char
      implicit none
      character(kind=c_char, len=*), intent(in) :: name
    end subroutine phase_f_stop

    subroutine phase_f_stop_i4(name, number) BOUND_TO('phase_bind_stop_i4')
      import :: c_char, c_int32_t
      implicit none
      character(kind=c_char, len=*), intent(in) :: name
      integer(c_int32_t), intent(in) :: number
    end subroutine phase_f_stop_i4

    subroutine phase_f_stop_i8(name, number) BOUND_TO('phase_bind_stop_i8')
      import :: c_char, c_int64_t
      implicit none
      character(kind=c_char, len=*), intent(in) :: name
      integer(c_int64_t), intent(in) :: number
    end subroutine phase_f_stop_i8

    procedure :: stop_handle
  end interface phase_stop

  interface phase_timer_start
    subroutine phase_f_timer_start(name) BOUND_TO('phase_bind_timer_start')
      import :: c_char
      implicit none
      character(kind=c_char, len=*), intent(in) :: name
    end subroutine phase_f_timer_start

    subroutine phase_f_timer_start_i4(name, number) BOUND_TO('phase_bind_timer_start_i4')
      import :: c_char, c_int32_t
      implicit none
      character(kind=c_char, len=*), intent(in) :: name
      integer(c_int32_t), intent(in) :: number
    end subroutine phase_f_timer_start_i4

    subroutine phase_f_timer_start_i8(name, number) BOUND_TO('phase_bind_timer_start_i8')
      import :: c_char, c_int64_t
      implicit none
      character(kind=c_char, len=*), intent(in) :: name
      integer(c_int64_t), intent(in) :: number
    end subroutine phase_f_timer_start_i8

    procedure :: timer_start_handle
  end interface phase_timer_start

  interface phase_timer_stop
    procedure :: phase_f_stop, phase_f_stop_i4, phase_f_stop_i8, stop_handle
  end interface phase_timer_stop

  interface phase_create
    subroutine phase_f_create(handle, name) BOUND_TO('phase_bind_create')
      import :: c_char, phase_handle
      implicit none
      type(phase_handle), intent(inout) :: handle
      character(kind=c_char, len=*), intent(in) :: name
    end subroutine phase_f_create

    subroutine phase_f_create_i4(handle, name, number) BOUND_TO('phase_bind_create_i4')
      import :: c_char, c_int32_t, phase_handle
      implicit none
      type(phase_handle), intent(inout) :: handle
      character(kind=c_char, len=*), intent(in) :: name
      integer(c_int32_t), intent(in) :: number
    end subroutine phase_f_create_i4

    subroutine phase_f_create_i8(handle, name, number) BOUND_TO('phase_bind_create_i8')
      import :: c_char, c_int64_t, phase_handle
      implicit none
      type(phase_handle), intent(inout) :: handle
      character(kind=c_char, len=*), intent(in) :: name
      integer(c_int64_t), intent(in) :: number
    end subroutine phase_f_create_i8
  end interface phase_create

  interface phase_enable_group
    subroutine phase_f_enable_group(name) BOUND_TO('phase_bind_enable_group')
      import :: c_char
      implicit none
      character(kind=c_char, len=*), intent(in) :: name
    end subroutine phase_f_enable_group
  end interface phase_enable_group

  interface phase_disable_group
    subroutine phase_f_disable_group(name) BOUND_TO('phase_bind_disable_group')
      import :: c_char
      implicit none
      character(kind=c_char, len=*), intent(in) :: name
    end subroutine phase_f_disable_group
  end interface phase_disable_group

  interface phase_dump
    subroutine phase_f_dump(name) BOUND_TO('phase_bind_dump')
      import :: c_char
      implicit none
      character(kind=c_char, len=*), intent(in) :: name
    end subroutine phase_f_dump
  end interface phase_dump

  ! These two take a name and an integer or real value.
  interface phase_event
    subroutine phase_f_event_i4(name, number) BOUND_TO('phase_bind_event_i4')
      import :: c_char, c_int32_t
      implicit none
      character(kind=c_char, len=*), intent(in) :: name
      integer(c_int32_t), intent(in) :: number
    end subroutine phase_f_event_i4

    subroutine phase_f_event_i8(name, number) BOUND_TO('phase_bind_event_i8')
      import :: c_char, c_int64_t
      implicit none
      character(kind=c_char, len=*), intent(in) :: name
      integer(c_int64_t), intent(in) :: number
    end subroutine phase_f_event_i8

    subroutine phase_f_event_r4(name, number) BOUND_TO('phase_bind_event_r4')
      import :: c_char, c_float
      implicit none
      character(kind=c_char, len=*), intent(in) :: name
      real(c_float), intent(in) :: number
    end subroutine phase_f_event_r4

    subroutine phase_f_event_r8(name, number) BOUND_TO('phase_bind_event_r8')
      import :: c_char, c_double
      implicit none
      character(kind=c_char, len=*), intent(in) :: name
      real(c_double), intent(in) :: number
    end subroutine phase_f_event_r8
  end interface phase_event

  interface phase_context_event
    subroutine phase_f_context_event_i4(name, number) BOUND_TO('phase_bind_context_event_i4')
      import :: c_char, c_int32_t
      implicit none
      character(kind=c_char, len=*), intent(in) :: name
      integer(c_int32_t), intent(in) :: number
    end subroutine phase_f_context_event_i4

    subroutine phase_f_context_event_i8(name, number) BOUND_TO('phase_bind_context_event_i8')
      import :: c_char, c_int64_t
      implicit none
      character(kind=c_char, len=*), intent(in) :: name
      integer(c_int64_t), intent(in) :: number
    end subroutine phase_f_context_event_i8

    subroutine phase_f_context_event_r4(name, number) BOUND_TO('phase_bind_context_event_r4')
      import :: c_char, c_float
      implicit none
      character(kind=c_char, len=*), intent(in) :: name
      real(c_float), intent(in) :: number
    end subroutine phase_f_context_event_r4

    subroutine phase_f_context_event_r8(name, number) BOUND_TO('phase_bind_context_event_r8')
      import :: c_char, c_double
      implicit none
      character(kind=c_char, len=*), intent(in) :: name
      real(c_double), intent(in) :: number
    end subroutine phase_f_context_event_r8
  end interface phase_context_event

  interface phase_memory_here
    subroutine phase_f_memory_here(label) BOUND_TO('phase_bind_memory_here')
      import :: c_char
      implicit none
#if defined(__GFORTRAN__) && __GNUC__ < 14 && !defined(PHASE_EXTERNAL_NAMES)
      ! gfortran 12 crashes if the caller hands on an optional string of its own to an
      ! optional CHARACTER(*). This declaration gives the same descriptor.
      type(*), intent(in), optional :: label(..)
#else
      character(kind=c_char, len=*), intent(in), optional :: label
#endif
    end subroutine phase_f_memory_here
  end interface phase_memory_here

  ! These two take an array or a scalar of any type, whose address stands for the block.
  ! It follows the site, since without BIND(C) a CHARACTER array adds a hidden length too.
  interface phase_alloc
    subroutine phase_f_alloc_i4_i4(site, line, array, bytes) BLOCK_BOUND_TO('phase_bind_alloc_i4_i4')
      import :: c_char, c_int32_t
      implicit none
      type(*), intent(in) :: array(ANY_RANK)
      OF_ANY_RANK
      integer(c_int32_t), intent(in) :: bytes
      character(kind=c_char, len=*), intent(in) :: site
      integer(c_int32_t), intent(in) :: line
    end subroutine phase_f_alloc_i4_i4

    subroutine phase_f_alloc_i4_i8(site, line, array, bytes) BLOCK_BOUND_TO('phase_bind_alloc_i4_i8')
      import :: c_char, c_int32_t, c_int64_t
      implicit none
      type(*), intent(in) :: array(ANY_RANK)
      OF_ANY_RANK
      integer(c_int32_t), intent(in) :: bytes
      character(kind=c_char, len=*), intent(in) :: site
      integer(c_int64_t), intent(in) :: line
    end subroutine phase_f_alloc_i4_i8

    subroutine phase_f_alloc_i8_i4(site, line, array, bytes) BLOCK_BOUND_TO('phase_bind_alloc_i8_i4')
      import :: c_char, c_int32_t, c_int64_t
      implicit none
      type(*), intent(in) :: array(ANY_RANK)
      OF_ANY_RANK
      integer(c_int64_t), intent(in) :: bytes
      character(kind=c_char, len=*), intent(in) :: site
      integer(c_int32_t), intent(in) :: line
    end subroutine phase_f_alloc_i8_i4

    subroutine phase_f_alloc_i8_i8(site, line, array, bytes) BLOCK_BOUND_TO('phase_bind_alloc_i8_i8')
      import :: c_char, c_int64_t
      implicit none
      type(*), intent(in) :: array(ANY_RANK)
      OF_ANY_RANK
      integer(c_int64_t), intent(in) :: bytes
      character(kind=c_char, len=*), intent(in) :: site
      integer(c_int64_t), intent(in) :: line
    end subroutine phase_f_alloc_i8_i8
  end interface phase_alloc

  interface phase_dealloc
    subroutine phase_f_dealloc_i4(site, line, array) BLOCK_BOUND_TO('phase_bind_dealloc_i4')
      import :: c_char, c_int32_t
      implicit none
      type(*), intent(in) :: array(ANY_RANK)
      OF_ANY_RANK
      character(kind=c_char, len=*), intent(in) :: site
      integer(c_int32_t), intent(in) :: line
    end subroutine phase_f_dealloc_i4

    subroutine phase_f_dealloc_i8(site, line, array) BLOCK_BOUND_TO('phase_bind_dealloc_i8')
      import :: c_char, c_int64_t
      implicit none
      type(*), intent(in) :: array(ANY_RANK)
      OF_ANY_RANK
      character(kind=c_char, len=*), intent(in) :: site
      integer(c_int64_t), intent(in) :: line
    end subroutine phase_f_dealloc_i8
  end interface phase_dealloc

  interface phase_metadata
    subroutine phase_f_metadata(name, value) BOUND_TO('phase_bind_metadata')
      import :: c_char
      implicit none
      character(kind=c_char, len=*), intent(in) :: name, value
    end subroutine phase_f_metadata
  end interface phase_metadata

  interface phase_set_rank
    subroutine set_rank_i4(rank) bind(c, name='phase_f_set_rank_i4')
      import :: c_int32_t
      implicit none
      integer(c_int32_t), intent(in) :: rank
    end subroutine set_rank_i4

    subroutine set_rank_i8(rank) bind(c, name='phase_f_set_rank_i8')
      import :: c_int64_t
      implicit none
      integer(c_int64_t), intent(in) :: rank
    end subroutine set_rank_i8
  end interface phase_set_rank

  interface phase_read
    subroutine phase_f_read(name, totals) BOUND_TO('phase_bind_read')
      import :: c_char, phase_totals
      implicit none
      character(kind=c_char, len=*), intent(in) :: name
      type(phase_totals), intent(out) :: totals
    end subroutine phase_f_read
  end interface phase_read
end module libphase
