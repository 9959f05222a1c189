! The native Fortran API. It mirrors phase.h, whose comments are the contract.
! Names need no TRIM and no NUL. The module holds interfaces only, so any
! Fortran 2018 compiler can compile it and -lphase is all there is to link.
module libphase
  use, intrinsic :: iso_c_binding, only: c_char, c_double, c_float, c_int32_t, c_int64_t
  implicit none
  private

  public :: phase_handle, phase_totals
  public :: phase_start, phase_stop, phase_timer_start, phase_timer_stop, phase_create
  public :: phase_enable, phase_disable, phase_enable_group, phase_disable_group
  public :: phase_event, phase_context_event
  public :: phase_memory_here, phase_alloc, phase_dealloc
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

    subroutine by_name(name) bind(c)
      import :: c_char
      implicit none
      character(kind=c_char, len=*), intent(in) :: name
    end subroutine by_name

    subroutine by_handle(handle) bind(c)
      import :: phase_handle
      implicit none
      type(phase_handle), intent(in) :: handle
    end subroutine by_handle

    subroutine with_i4(name, number) bind(c)
      import :: c_char, c_int32_t
      implicit none
      character(kind=c_char, len=*), intent(in) :: name
      integer(c_int32_t), value, intent(in) :: number
    end subroutine with_i4

    subroutine with_i8(name, number) bind(c)
      import :: c_char, c_int64_t
      implicit none
      character(kind=c_char, len=*), intent(in) :: name
      integer(c_int64_t), value, intent(in) :: number
    end subroutine with_i8

    subroutine with_r4(name, number) bind(c)
      import :: c_char, c_float
      implicit none
      character(kind=c_char, len=*), intent(in) :: name
      real(c_float), value, intent(in) :: number
    end subroutine with_r4

    subroutine with_r8(name, number) bind(c)
      import :: c_char, c_double
      implicit none
      character(kind=c_char, len=*), intent(in) :: name
      real(c_double), value, intent(in) :: number
    end subroutine with_r8
  end interface

  procedure(no_arguments), bind(c, name='phase_enable') :: phase_enable
  procedure(no_arguments), bind(c, name='phase_disable') :: phase_disable
  procedure(no_arguments), bind(c, name='phase_save') :: phase_save
  procedure(no_arguments), bind(c, name='phase_purge') :: phase_purge
  procedure(no_arguments), bind(c, name='phase_finish') :: phase_finish
  procedure(by_name), bind(c, name='phase_f_enable_group') :: phase_enable_group
  procedure(by_name), bind(c, name='phase_f_disable_group') :: phase_disable_group
  procedure(by_name), bind(c, name='phase_f_dump') :: phase_dump

  procedure(by_name), bind(c, name='phase_f_start') :: start_name
  procedure(with_i4), bind(c, name='phase_f_start_i4') :: start_i4
  procedure(with_i8), bind(c, name='phase_f_start_i8') :: start_i8
  procedure(by_handle), bind(c, name='phase_start_handle') :: start_handle

  procedure(by_name), bind(c, name='phase_f_timer_start') :: timer_start_name
  procedure(with_i4), bind(c, name='phase_f_timer_start_i4') :: timer_start_i4
  procedure(with_i8), bind(c, name='phase_f_timer_start_i8') :: timer_start_i8
  procedure(by_handle), bind(c, name='phase_timer_start_handle') :: timer_start_handle

  procedure(by_name), bind(c, name='phase_f_stop') :: stop_name
  procedure(with_i4), bind(c, name='phase_f_stop_i4') :: stop_i4
  procedure(with_i8), bind(c, name='phase_f_stop_i8') :: stop_i8
  procedure(by_handle), bind(c, name='phase_stop_handle') :: stop_handle

  procedure(with_i4), bind(c, name='phase_f_event_i4') :: event_i4
  procedure(with_i8), bind(c, name='phase_f_event_i8') :: event_i8
  procedure(with_r4), bind(c, name='phase_f_event_r4') :: event_r4
  procedure(with_r8), bind(c, name='phase_f_event_r8') :: event_r8

  procedure(with_i4), bind(c, name='phase_f_context_event_i4') :: context_event_i4
  procedure(with_i8), bind(c, name='phase_f_context_event_i8') :: context_event_i8
  procedure(with_r4), bind(c, name='phase_f_context_event_r4') :: context_event_r4
  procedure(with_r8), bind(c, name='phase_f_context_event_r8') :: context_event_r8

  ! Each takes a name, a name and a number (for the region "name[number]"), or a handle.
  interface phase_start
    procedure :: start_name, start_i4, start_i8, start_handle
  end interface phase_start

  interface phase_stop
    procedure :: stop_name, stop_i4, stop_i8, stop_handle
  end interface phase_stop

  interface phase_timer_start
    procedure :: timer_start_name, timer_start_i4, timer_start_i8, timer_start_handle
  end interface phase_timer_start

  interface phase_timer_stop
    procedure :: stop_name, stop_i4, stop_i8, stop_handle
  end interface phase_timer_stop

  ! Each takes a name and an integer or real value.
  interface phase_event
    procedure :: event_i4, event_i8, event_r4, event_r8
  end interface phase_event

  interface phase_context_event
    procedure :: context_event_i4, context_event_i8, context_event_r4, context_event_r8
  end interface phase_context_event

  interface phase_create
    subroutine create_name(handle, name) bind(c, name='phase_f_create')
      import :: c_char, phase_handle
      implicit none
      type(phase_handle), intent(inout) :: handle
      character(kind=c_char, len=*), intent(in) :: name
    end subroutine create_name

    subroutine create_i4(handle, name, number) bind(c, name='phase_f_create_i4')
      import :: c_char, c_int32_t, phase_handle
      implicit none
      type(phase_handle), intent(inout) :: handle
      character(kind=c_char, len=*), intent(in) :: name
      integer(c_int32_t), value, intent(in) :: number
    end subroutine create_i4

    subroutine create_i8(handle, name, number) bind(c, name='phase_f_create_i8')
      import :: c_char, c_int64_t, phase_handle
      implicit none
      type(phase_handle), intent(inout) :: handle
      character(kind=c_char, len=*), intent(in) :: name
      integer(c_int64_t), value, intent(in) :: number
    end subroutine create_i8
  end interface phase_create

  interface phase_set_rank
    subroutine set_rank_i4(rank) bind(c, name='phase_f_set_rank_i4')
      import :: c_int32_t
      implicit none
      integer(c_int32_t), value, intent(in) :: rank
    end subroutine set_rank_i4

    subroutine set_rank_i8(rank) bind(c, name='phase_f_set_rank_i8')
      import :: c_int64_t
      implicit none
      integer(c_int64_t), value, intent(in) :: rank
    end subroutine set_rank_i8
  end interface phase_set_rank

  ! Each takes an array or a scalar of any type, whose address stands for the block.
  interface phase_alloc
    subroutine alloc_i4_i4(array, bytes, site, line) bind(c, name='phase_f_alloc_i4_i4')
      import :: c_char, c_int32_t
      implicit none
      type(*), intent(in) :: array(..)
      integer(c_int32_t), value, intent(in) :: bytes
      character(kind=c_char, len=*), intent(in) :: site
      integer(c_int32_t), value, intent(in) :: line
    end subroutine alloc_i4_i4

    subroutine alloc_i4_i8(array, bytes, site, line) bind(c, name='phase_f_alloc_i4_i8')
      import :: c_char, c_int32_t, c_int64_t
      implicit none
      type(*), intent(in) :: array(..)
      integer(c_int32_t), value, intent(in) :: bytes
      character(kind=c_char, len=*), intent(in) :: site
      integer(c_int64_t), value, intent(in) :: line
    end subroutine alloc_i4_i8

    subroutine alloc_i8_i4(array, bytes, site, line) bind(c, name='phase_f_alloc_i8_i4')
      import :: c_char, c_int32_t, c_int64_t
      implicit none
      type(*), intent(in) :: array(..)
      integer(c_int64_t), value, intent(in) :: bytes
      character(kind=c_char, len=*), intent(in) :: site
      integer(c_int32_t), value, intent(in) :: line
    end subroutine alloc_i8_i4

    subroutine alloc_i8_i8(array, bytes, site, line) bind(c, name='phase_f_alloc_i8_i8')
      import :: c_char, c_int64_t
      implicit none
      type(*), intent(in) :: array(..)
      integer(c_int64_t), value, intent(in) :: bytes
      character(kind=c_char, len=*), intent(in) :: site
      integer(c_int64_t), value, intent(in) :: line
    end subroutine alloc_i8_i8
  end interface phase_alloc

  interface phase_dealloc
    subroutine dealloc_i4(array, site, line) bind(c, name='phase_f_dealloc_i4')
      import :: c_char, c_int32_t
      implicit none
      type(*), intent(in) :: array(..)
      character(kind=c_char, len=*), intent(in) :: site
      integer(c_int32_t), value, intent(in) :: line
    end subroutine dealloc_i4

    subroutine dealloc_i8(array, site, line) bind(c, name='phase_f_dealloc_i8')
      import :: c_char, c_int64_t
      implicit none
      type(*), intent(in) :: array(..)
      character(kind=c_char, len=*), intent(in) :: site
      integer(c_int64_t), value, intent(in) :: line
    end subroutine dealloc_i8
  end interface phase_dealloc

  interface
    subroutine phase_memory_here(label) bind(c, name='phase_f_memory_here')
      import :: c_char
      implicit none
      character(kind=c_char, len=*), intent(in), optional :: label
    end subroutine phase_memory_here

    subroutine phase_metadata(name, value) bind(c, name='phase_f_metadata')
      import :: c_char
      implicit none
      character(kind=c_char, len=*), intent(in) :: name, value
    end subroutine phase_metadata

    subroutine phase_read(name, totals) bind(c, name='phase_f_read')
      import :: c_char, phase_totals
      implicit none
      character(kind=c_char, len=*), intent(in) :: name
      type(phase_totals), intent(out) :: totals
    end subroutine phase_read
  end interface
end module libphase
