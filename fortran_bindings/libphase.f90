! The native Fortran API. It mirrors phase.h, whose comments are the contract.
! Names need no TRIM and no NUL. The module holds interfaces only, so -lphase is
! all there is to link, whichever compiler made the .mod file.
!
! A routine that takes a string is not BIND(C): gfortran 11 and older reject
! that, and building a descriptor would add to the cost of each call.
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

    subroutine by_name(name)
      import :: c_char
      implicit none
      character(kind=c_char, len=*), intent(in) :: name
    end subroutine by_name

    subroutine with_i4(name, number)
      import :: c_char, c_int32_t
      implicit none
      character(kind=c_char, len=*), intent(in) :: name
      integer(c_int32_t), intent(in) :: number
    end subroutine with_i4

    subroutine with_i8(name, number)
      import :: c_char, c_int64_t
      implicit none
      character(kind=c_char, len=*), intent(in) :: name
      integer(c_int64_t), intent(in) :: number
    end subroutine with_i8

    subroutine with_r4(name, number)
      import :: c_char, c_float
      implicit none
      character(kind=c_char, len=*), intent(in) :: name
      real(c_float), intent(in) :: number
    end subroutine with_r4

    subroutine with_r8(name, number)
      import :: c_char, c_double
      implicit none
      character(kind=c_char, len=*), intent(in) :: name
      real(c_double), intent(in) :: number
    end subroutine with_r8
  end interface

  procedure(no_arguments), bind(c, name='phase_enable') :: phase_enable
  procedure(no_arguments), bind(c, name='phase_disable') :: phase_disable
  procedure(no_arguments), bind(c, name='phase_save') :: phase_save
  procedure(no_arguments), bind(c, name='phase_purge') :: phase_purge
  procedure(no_arguments), bind(c, name='phase_finish') :: phase_finish
  procedure(by_handle), bind(c, name='phase_start_handle') :: start_handle
  procedure(by_handle), bind(c, name='phase_timer_start_handle') :: timer_start_handle
  procedure(by_handle), bind(c, name='phase_stop_handle') :: stop_handle
  procedure(by_name) :: phase_f_start, phase_f_timer_start, phase_f_stop
  procedure(by_name) :: phase_f_enable_group, phase_f_disable_group, phase_f_dump
  procedure(with_i4) :: phase_f_start_i4, phase_f_timer_start_i4, phase_f_stop_i4
  procedure(with_i8) :: phase_f_start_i8, phase_f_timer_start_i8, phase_f_stop_i8
  procedure(with_i4) :: phase_f_event_i4, phase_f_context_event_i4
  procedure(with_i8) :: phase_f_event_i8, phase_f_context_event_i8
  procedure(with_r4) :: phase_f_event_r4, phase_f_context_event_r4
  procedure(with_r8) :: phase_f_event_r8, phase_f_context_event_r8

  ! These four take a name, a name and a number (for the region "name[number]"), or a handle.
  interface phase_start
    procedure :: phase_f_start, phase_f_start_i4, phase_f_start_i8, start_handle
  end interface phase_start

  interface phase_stop
    procedure :: phase_f_stop, phase_f_stop_i4, phase_f_stop_i8, stop_handle
  end interface phase_stop

  interface phase_timer_start
    procedure :: phase_f_timer_start, phase_f_timer_start_i4, phase_f_timer_start_i8, timer_start_handle
  end interface phase_timer_start

  interface phase_timer_stop
    procedure :: phase_f_stop, phase_f_stop_i4, phase_f_stop_i8, stop_handle
  end interface phase_timer_stop

  interface phase_create
    subroutine phase_f_create(handle, name)
      import :: c_char, phase_handle
      implicit none
      type(phase_handle), intent(inout) :: handle
      character(kind=c_char, len=*), intent(in) :: name
    end subroutine phase_f_create

    subroutine phase_f_create_i4(handle, name, number)
      import :: c_char, c_int32_t, phase_handle
      implicit none
      type(phase_handle), intent(inout) :: handle
      character(kind=c_char, len=*), intent(in) :: name
      integer(c_int32_t), intent(in) :: number
    end subroutine phase_f_create_i4

    subroutine phase_f_create_i8(handle, name, number)
      import :: c_char, c_int64_t, phase_handle
      implicit none
      type(phase_handle), intent(inout) :: handle
      character(kind=c_char, len=*), intent(in) :: name
      integer(c_int64_t), intent(in) :: number
    end subroutine phase_f_create_i8
  end interface phase_create

  interface phase_enable_group
    procedure :: phase_f_enable_group
  end interface phase_enable_group

  interface phase_disable_group
    procedure :: phase_f_disable_group
  end interface phase_disable_group

  interface phase_dump
    procedure :: phase_f_dump
  end interface phase_dump

  ! These two take a name and an integer or real value.
  interface phase_event
    procedure :: phase_f_event_i4, phase_f_event_i8, phase_f_event_r4, phase_f_event_r8
  end interface phase_event

  interface phase_context_event
    procedure :: phase_f_context_event_i4, phase_f_context_event_i8
    procedure :: phase_f_context_event_r4, phase_f_context_event_r8
  end interface phase_context_event

  interface phase_memory_here
    subroutine phase_f_memory_here(label)
      import :: c_char
      implicit none
      character(kind=c_char, len=*), intent(in), optional :: label
    end subroutine phase_f_memory_here
  end interface phase_memory_here

  ! These two take an array or a scalar of any type, whose address stands for the block.
  ! It follows the site, since gfortran adds a hidden length for a CHARACTER array too.
  interface phase_alloc
    subroutine phase_f_alloc_i4_i4(site, line, array, bytes)
      import :: c_char, c_int32_t
      implicit none
      type(*), intent(in) :: array(..)
      integer(c_int32_t), intent(in) :: bytes
      character(kind=c_char, len=*), intent(in) :: site
      integer(c_int32_t), intent(in) :: line
    end subroutine phase_f_alloc_i4_i4

    subroutine phase_f_alloc_i4_i8(site, line, array, bytes)
      import :: c_char, c_int32_t, c_int64_t
      implicit none
      type(*), intent(in) :: array(..)
      integer(c_int32_t), intent(in) :: bytes
      character(kind=c_char, len=*), intent(in) :: site
      integer(c_int64_t), intent(in) :: line
    end subroutine phase_f_alloc_i4_i8

    subroutine phase_f_alloc_i8_i4(site, line, array, bytes)
      import :: c_char, c_int32_t, c_int64_t
      implicit none
      type(*), intent(in) :: array(..)
      integer(c_int64_t), intent(in) :: bytes
      character(kind=c_char, len=*), intent(in) :: site
      integer(c_int32_t), intent(in) :: line
    end subroutine phase_f_alloc_i8_i4

    subroutine phase_f_alloc_i8_i8(site, line, array, bytes)
      import :: c_char, c_int64_t
      implicit none
      type(*), intent(in) :: array(..)
      integer(c_int64_t), intent(in) :: bytes
      character(kind=c_char, len=*), intent(in) :: site
      integer(c_int64_t), intent(in) :: line
    end subroutine phase_f_alloc_i8_i8
  end interface phase_alloc

  interface phase_dealloc
    subroutine phase_f_dealloc_i4(site, line, array)
      import :: c_char, c_int32_t
      implicit none
      type(*), intent(in) :: array(..)
      character(kind=c_char, len=*), intent(in) :: site
      integer(c_int32_t), intent(in) :: line
    end subroutine phase_f_dealloc_i4

    subroutine phase_f_dealloc_i8(site, line, array)
      import :: c_char, c_int64_t
      implicit none
      type(*), intent(in) :: array(..)
      character(kind=c_char, len=*), intent(in) :: site
      integer(c_int64_t), intent(in) :: line
    end subroutine phase_f_dealloc_i8
  end interface phase_dealloc

  interface phase_metadata
    subroutine phase_f_metadata(name, value)
      import :: c_char
      implicit none
      character(kind=c_char, len=*), intent(in) :: name, value
    end subroutine phase_f_metadata
  end interface phase_metadata

  interface phase_set_rank
    subroutine phase_f_set_rank_i4(rank)
      import :: c_int32_t
      implicit none
      integer(c_int32_t), intent(in) :: rank
    end subroutine phase_f_set_rank_i4

    subroutine phase_f_set_rank_i8(rank)
      import :: c_int64_t
      implicit none
      integer(c_int64_t), intent(in) :: rank
    end subroutine phase_f_set_rank_i8
  end interface phase_set_rank

  interface phase_read
    subroutine phase_f_read(name, totals)
      import :: c_char, phase_totals
      implicit none
      character(kind=c_char, len=*), intent(in) :: name
      type(phase_totals), intent(out) :: totals
    end subroutine phase_f_read
  end interface phase_read
end module libphase
