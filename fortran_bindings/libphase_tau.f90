! Checked interfaces for TAU's routines, which also link with no USE at all.
!
! A routine with integer arguments is generic, so that default INTEGER may have
! 4 or 8 bytes. Its two forms have the linker symbols tau_x_ and tau_x__: two
! spellings of one function that takes both. A form with a string cannot be
! BIND(C), so it gets its symbol from its own name, tau_x or tau_x_. Only
! TAU_ALLOC has a function of its own for 8 bytes, to take sizes past 2 GiB.
module libphase_tau
  use, intrinsic :: iso_c_binding, only: c_double, c_int32_t, c_int64_t
  implicit none
  private

  public :: tau_profile_init, tau_register_thread, tau_enable_instrumentation
  public :: tau_disable_instrumentation, tau_enable_all_groups, tau_disable_all_groups
  public :: tau_report_statistics, tau_report_thread_statistics, tau_db_dump, tau_db_dump_incr
  public :: tau_db_purge, tau_track_memory_here, tau_track_memory, tau_track_memory_footprint
  public :: tau_track_memory_footprint_here, tau_track_memory_headroom
  public :: tau_track_memory_headroom_here, tau_track_load, tau_track_load_here
  public :: tau_enable_tracking_memory, tau_disable_tracking_memory
  public :: tau_enable_tracking_memory_headroom, tau_disable_tracking_memory_headroom
  public :: tau_enable_tracking_load, tau_disable_tracking_load, tau_enable_tracking_power
  public :: tau_disable_tracking_power, tau_track_power, tau_track_power_here, tau_online_dump
  public :: tau_track_mpi_t, tau_enable_tracking_mpi_t, tau_disable_tracking_mpi_t, tau_start
  public :: tau_stop, tau_static_timer_start, tau_static_timer_stop, tau_pure_start, tau_pure_stop
  public :: tau_static_phase_start, tau_static_phase_stop, tau_enable_group_name
  public :: tau_disable_group_name, tau_db_dump_prefix, tau_profile_snapshot
  public :: tau_dynamic_timer_start, tau_dynamic_timer_stop, tau_dynamic_phase_start
  public :: tau_dynamic_phase_stop, tau_metadata, tau_profile_exit, tau_profile_start
  public :: tau_profile_stop, tau_phase_start, tau_phase_stop, tau_event, tau_context_event
  public :: tau_profile_set_node, tau_profile_set_context, tau_enable_group, tau_disable_group
  public :: tau_set_interrupt_interval, tau_memdbg_protect_above, tau_memdbg_protect_below
  public :: tau_memdbg_protect_free, tau_trace_sendmsg, tau_trace_recvmsg, tau_trace_sendmessage
  public :: tau_trace_recvmessage, tau_profile_timer, tau_phase_create_static
  public :: tau_profile_timer_dynamic, tau_phase_create_dynamic, tau_register_event
  public :: tau_register_context_event, tau_profile_timer_group, tau_profile_dynamic_iter
  public :: tau_phase_dynamic_iter, tau_profile_snapshot_1l, tau_profile_param_1l, tau_alloc
  public :: tau_dealloc

  abstract interface
    subroutine no_arguments()
      implicit none
    end subroutine no_arguments

    subroutine by_name(name)
      implicit none
      character(len=*), intent(in) :: name
    end subroutine by_name

    subroutine counted(unused, name)
      implicit none
      type(*), intent(in) :: unused(*)
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: unused
      !DIR$ IGNORE_TKR unused
      character(len=*), intent(in) :: name
    end subroutine counted

    subroutine name_and_value(name, value)
      implicit none
      character(len=*), intent(in) :: name, value
    end subroutine name_and_value

    subroutine optional_message(message)
      implicit none
      character(len=*), intent(in), optional :: message
    end subroutine optional_message

    subroutine by_handle_i4(handle) bind(c)
      import :: c_int32_t
      implicit none
      integer(c_int32_t), intent(in) :: handle(2)
    end subroutine by_handle_i4

    subroutine by_handle_i8(handle) bind(c)
      import :: c_int64_t
      implicit none
      integer(c_int64_t), intent(in) :: handle(2)
    end subroutine by_handle_i8

    subroutine event_i4(handle, value) bind(c)
      import :: c_double, c_int32_t
      implicit none
      integer(c_int32_t), intent(in) :: handle(2)
      real(c_double), intent(in) :: value
    end subroutine event_i4

    subroutine event_i8(handle, value) bind(c)
      import :: c_double, c_int64_t
      implicit none
      integer(c_int64_t), intent(in) :: handle(2)
      real(c_double), intent(in) :: value
    end subroutine event_i8

    subroutine number_i4(number) bind(c)
      import :: c_int32_t
      implicit none
      integer(c_int32_t), intent(in) :: number
    end subroutine number_i4

    subroutine number_i8(number) bind(c)
      import :: c_int64_t
      implicit none
      integer(c_int64_t), intent(in) :: number
    end subroutine number_i8

    subroutine message_i4(tag, peer, bytes) bind(c)
      import :: c_int32_t
      implicit none
      integer(c_int32_t), intent(in) :: tag, peer, bytes
    end subroutine message_i4

    subroutine message_i8(tag, peer, bytes) bind(c)
      import :: c_int64_t
      implicit none
      integer(c_int64_t), intent(in) :: tag, peer, bytes
    end subroutine message_i8

    subroutine create_i8(handle, name)
      import :: c_int64_t
      implicit none
      integer(c_int64_t), intent(inout) :: handle(2)
      character(len=*), intent(in) :: name
    end subroutine create_i8

    subroutine create_masked_i8(handle, name, number)
      import :: c_int64_t
      implicit none
      integer(c_int64_t), intent(inout) :: handle(2)
      character(len=*), intent(in) :: name
      integer(c_int64_t), intent(in) :: number
    end subroutine create_masked_i8

    subroutine create_numbered_i8(number, handle, name)
      import :: c_int64_t
      implicit none
      integer(c_int64_t), intent(in) :: number
      integer(c_int64_t), intent(inout) :: handle(2)
      character(len=*), intent(in) :: name
    end subroutine create_numbered_i8

    subroutine name_and_number_i8(name, number)
      import :: c_int64_t
      implicit none
      character(len=*), intent(in) :: name
      integer(c_int64_t), intent(in) :: number
    end subroutine name_and_number_i8

    subroutine allocated_i8(array, line, bytes, name)
      import :: c_int64_t
      implicit none
      type(*), intent(in) :: array(*)
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: array
      !DIR$ IGNORE_TKR array
      integer(c_int64_t), intent(in) :: line, bytes
      character(len=*), intent(in) :: name
    end subroutine allocated_i8

    subroutine freed_i8(array, line, name)
      import :: c_int64_t
      implicit none
      type(*), intent(in) :: array(*)
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: array
      !DIR$ IGNORE_TKR array
      integer(c_int64_t), intent(in) :: line
      character(len=*), intent(in) :: name
    end subroutine freed_i8
  end interface

  procedure(no_arguments) :: tau_profile_init, tau_register_thread, tau_enable_instrumentation
  procedure(no_arguments) :: tau_disable_instrumentation, tau_enable_all_groups
  procedure(no_arguments) :: tau_disable_all_groups, tau_report_statistics
  procedure(no_arguments) :: tau_report_thread_statistics, tau_db_dump, tau_db_dump_incr
  procedure(no_arguments) :: tau_db_purge, tau_track_memory_here, tau_track_memory
  procedure(no_arguments) :: tau_track_memory_footprint, tau_track_memory_footprint_here
  procedure(no_arguments) :: tau_track_memory_headroom, tau_track_memory_headroom_here
  procedure(no_arguments) :: tau_track_load, tau_track_load_here, tau_enable_tracking_memory
  procedure(no_arguments) :: tau_disable_tracking_memory, tau_enable_tracking_memory_headroom
  procedure(no_arguments) :: tau_disable_tracking_memory_headroom, tau_enable_tracking_load
  procedure(no_arguments) :: tau_disable_tracking_load, tau_enable_tracking_power
  procedure(no_arguments) :: tau_disable_tracking_power, tau_track_power, tau_track_power_here
  procedure(no_arguments) :: tau_online_dump, tau_track_mpi_t, tau_enable_tracking_mpi_t
  procedure(no_arguments) :: tau_disable_tracking_mpi_t
  procedure(by_name) :: tau_start, tau_stop, tau_static_timer_start, tau_static_timer_stop
  procedure(by_name) :: tau_pure_start, tau_pure_stop, tau_static_phase_start, tau_static_phase_stop
  procedure(by_name) :: tau_enable_group_name, tau_disable_group_name, tau_db_dump_prefix
  procedure(by_name) :: tau_profile_snapshot
  procedure(counted) :: tau_dynamic_timer_start, tau_dynamic_timer_stop, tau_dynamic_phase_start
  procedure(counted) :: tau_dynamic_phase_stop
  procedure(name_and_value) :: tau_metadata
  procedure(optional_message) :: tau_profile_exit

  procedure(by_handle_i4), bind(c, name='tau_profile_start_') :: profile_start_i4
  procedure(by_handle_i8), bind(c, name='tau_profile_start__') :: profile_start_i8
  procedure(by_handle_i4), bind(c, name='tau_profile_stop_') :: profile_stop_i4
  procedure(by_handle_i8), bind(c, name='tau_profile_stop__') :: profile_stop_i8
  procedure(by_handle_i4), bind(c, name='tau_phase_start_') :: phase_start_i4
  procedure(by_handle_i8), bind(c, name='tau_phase_start__') :: phase_start_i8
  procedure(by_handle_i4), bind(c, name='tau_phase_stop_') :: phase_stop_i4
  procedure(by_handle_i8), bind(c, name='tau_phase_stop__') :: phase_stop_i8
  procedure(event_i4), bind(c, name='tau_event_') :: plain_event_i4
  procedure(event_i8), bind(c, name='tau_event__') :: plain_event_i8
  procedure(event_i4), bind(c, name='tau_context_event_') :: context_event_i4
  procedure(event_i8), bind(c, name='tau_context_event__') :: context_event_i8
  procedure(number_i4), bind(c, name='tau_profile_set_node_') :: profile_set_node_i4
  procedure(number_i8), bind(c, name='tau_profile_set_node__') :: profile_set_node_i8
  procedure(number_i4), bind(c, name='tau_profile_set_context_') :: profile_set_context_i4
  procedure(number_i8), bind(c, name='tau_profile_set_context__') :: profile_set_context_i8
  procedure(number_i4), bind(c, name='tau_enable_group_') :: enable_group_i4
  procedure(number_i8), bind(c, name='tau_enable_group__') :: enable_group_i8
  procedure(number_i4), bind(c, name='tau_disable_group_') :: disable_group_i4
  procedure(number_i8), bind(c, name='tau_disable_group__') :: disable_group_i8
  procedure(number_i4), bind(c, name='tau_set_interrupt_interval_') :: set_interrupt_interval_i4
  procedure(number_i8), bind(c, name='tau_set_interrupt_interval__') :: set_interrupt_interval_i8
  procedure(number_i4), bind(c, name='tau_memdbg_protect_above_') :: memdbg_protect_above_i4
  procedure(number_i8), bind(c, name='tau_memdbg_protect_above__') :: memdbg_protect_above_i8
  procedure(number_i4), bind(c, name='tau_memdbg_protect_below_') :: memdbg_protect_below_i4
  procedure(number_i8), bind(c, name='tau_memdbg_protect_below__') :: memdbg_protect_below_i8
  procedure(number_i4), bind(c, name='tau_memdbg_protect_free_') :: memdbg_protect_free_i4
  procedure(number_i8), bind(c, name='tau_memdbg_protect_free__') :: memdbg_protect_free_i8
  procedure(message_i4), bind(c, name='tau_trace_sendmsg_') :: trace_sendmsg_i4
  procedure(message_i8), bind(c, name='tau_trace_sendmsg__') :: trace_sendmsg_i8
  procedure(message_i4), bind(c, name='tau_trace_recvmsg_') :: trace_recvmsg_i4
  procedure(message_i8), bind(c, name='tau_trace_recvmsg__') :: trace_recvmsg_i8
  procedure(message_i4), bind(c, name='tau_trace_sendmessage_') :: trace_sendmessage_i4
  procedure(message_i8), bind(c, name='tau_trace_sendmessage__') :: trace_sendmessage_i8
  procedure(message_i4), bind(c, name='tau_trace_recvmessage_') :: trace_recvmessage_i4
  procedure(message_i8), bind(c, name='tau_trace_recvmessage__') :: trace_recvmessage_i8

  procedure(create_i8) :: tau_profile_timer_, tau_phase_create_static_, tau_profile_timer_dynamic_
  procedure(create_i8) :: tau_phase_create_dynamic_, tau_register_event_
  procedure(create_i8) :: tau_register_context_event_
  procedure(create_masked_i8) :: tau_profile_timer_group_
  procedure(create_numbered_i8) :: tau_profile_dynamic_iter_, tau_phase_dynamic_iter_
  procedure(name_and_number_i8) :: tau_profile_snapshot_1l_, tau_profile_param_1l_
  procedure(allocated_i8) :: tau_alloc_i8
  procedure(freed_i8) :: tau_dealloc_

  interface tau_profile_start
    procedure :: profile_start_i4, profile_start_i8
  end interface tau_profile_start
  interface tau_profile_stop
    procedure :: profile_stop_i4, profile_stop_i8
  end interface tau_profile_stop
  interface tau_phase_start
    procedure :: phase_start_i4, phase_start_i8
  end interface tau_phase_start
  interface tau_phase_stop
    procedure :: phase_stop_i4, phase_stop_i8
  end interface tau_phase_stop
  interface tau_event
    procedure :: plain_event_i4, plain_event_i8
  end interface tau_event
  interface tau_context_event
    procedure :: context_event_i4, context_event_i8
  end interface tau_context_event
  interface tau_profile_set_node
    procedure :: profile_set_node_i4, profile_set_node_i8
  end interface tau_profile_set_node
  interface tau_profile_set_context
    procedure :: profile_set_context_i4, profile_set_context_i8
  end interface tau_profile_set_context
  interface tau_enable_group
    procedure :: enable_group_i4, enable_group_i8
  end interface tau_enable_group
  interface tau_disable_group
    procedure :: disable_group_i4, disable_group_i8
  end interface tau_disable_group
  interface tau_set_interrupt_interval
    procedure :: set_interrupt_interval_i4, set_interrupt_interval_i8
  end interface tau_set_interrupt_interval
  interface tau_memdbg_protect_above
    procedure :: memdbg_protect_above_i4, memdbg_protect_above_i8
  end interface tau_memdbg_protect_above
  interface tau_memdbg_protect_below
    procedure :: memdbg_protect_below_i4, memdbg_protect_below_i8
  end interface tau_memdbg_protect_below
  interface tau_memdbg_protect_free
    procedure :: memdbg_protect_free_i4, memdbg_protect_free_i8
  end interface tau_memdbg_protect_free
  interface tau_trace_sendmsg
    procedure :: trace_sendmsg_i4, trace_sendmsg_i8
  end interface tau_trace_sendmsg
  interface tau_trace_recvmsg
    procedure :: trace_recvmsg_i4, trace_recvmsg_i8
  end interface tau_trace_recvmsg
  interface tau_trace_sendmessage
    procedure :: trace_sendmessage_i4, trace_sendmessage_i8
  end interface tau_trace_sendmessage
  interface tau_trace_recvmessage
    procedure :: trace_recvmessage_i4, trace_recvmessage_i8
  end interface tau_trace_recvmessage

  interface tau_profile_timer
    subroutine tau_profile_timer(handle, name)
      import :: c_int32_t
      implicit none
      integer(c_int32_t), intent(inout) :: handle(2)
      character(len=*), intent(in) :: name
    end subroutine tau_profile_timer
    procedure :: tau_profile_timer_
  end interface tau_profile_timer

  interface tau_phase_create_static
    subroutine tau_phase_create_static(handle, name)
      import :: c_int32_t
      implicit none
      integer(c_int32_t), intent(inout) :: handle(2)
      character(len=*), intent(in) :: name
    end subroutine tau_phase_create_static
    procedure :: tau_phase_create_static_
  end interface tau_phase_create_static

  interface tau_profile_timer_dynamic
    subroutine tau_profile_timer_dynamic(handle, name)
      import :: c_int32_t
      implicit none
      integer(c_int32_t), intent(inout) :: handle(2)
      character(len=*), intent(in) :: name
    end subroutine tau_profile_timer_dynamic
    procedure :: tau_profile_timer_dynamic_
  end interface tau_profile_timer_dynamic

  interface tau_phase_create_dynamic
    subroutine tau_phase_create_dynamic(handle, name)
      import :: c_int32_t
      implicit none
      integer(c_int32_t), intent(inout) :: handle(2)
      character(len=*), intent(in) :: name
    end subroutine tau_phase_create_dynamic
    procedure :: tau_phase_create_dynamic_
  end interface tau_phase_create_dynamic

  interface tau_register_event
    subroutine tau_register_event(handle, name)
      import :: c_int32_t
      implicit none
      integer(c_int32_t), intent(inout) :: handle(2)
      character(len=*), intent(in) :: name
    end subroutine tau_register_event
    procedure :: tau_register_event_
  end interface tau_register_event

  interface tau_register_context_event
    subroutine tau_register_context_event(handle, name)
      import :: c_int32_t
      implicit none
      integer(c_int32_t), intent(inout) :: handle(2)
      character(len=*), intent(in) :: name
    end subroutine tau_register_context_event
    procedure :: tau_register_context_event_
  end interface tau_register_context_event

  interface tau_profile_timer_group
    subroutine tau_profile_timer_group(handle, name, number)
      import :: c_int32_t
      implicit none
      integer(c_int32_t), intent(inout) :: handle(2)
      character(len=*), intent(in) :: name
      integer(c_int32_t), intent(in) :: number
    end subroutine tau_profile_timer_group
    procedure :: tau_profile_timer_group_
  end interface tau_profile_timer_group

  interface tau_profile_dynamic_iter
    subroutine tau_profile_dynamic_iter(number, handle, name)
      import :: c_int32_t
      implicit none
      integer(c_int32_t), intent(in) :: number
      integer(c_int32_t), intent(inout) :: handle(2)
      character(len=*), intent(in) :: name
    end subroutine tau_profile_dynamic_iter
    procedure :: tau_profile_dynamic_iter_
  end interface tau_profile_dynamic_iter

  interface tau_phase_dynamic_iter
    subroutine tau_phase_dynamic_iter(number, handle, name)
      import :: c_int32_t
      implicit none
      integer(c_int32_t), intent(in) :: number
      integer(c_int32_t), intent(inout) :: handle(2)
      character(len=*), intent(in) :: name
    end subroutine tau_phase_dynamic_iter
    procedure :: tau_phase_dynamic_iter_
  end interface tau_phase_dynamic_iter

  interface tau_profile_snapshot_1l
    subroutine tau_profile_snapshot_1l(name, number)
      import :: c_int32_t
      implicit none
      character(len=*), intent(in) :: name
      integer(c_int32_t), intent(in) :: number
    end subroutine tau_profile_snapshot_1l
    procedure :: tau_profile_snapshot_1l_
  end interface tau_profile_snapshot_1l

  interface tau_profile_param_1l
    subroutine tau_profile_param_1l(name, number)
      import :: c_int32_t
      implicit none
      character(len=*), intent(in) :: name
      integer(c_int32_t), intent(in) :: number
    end subroutine tau_profile_param_1l
    procedure :: tau_profile_param_1l_
  end interface tau_profile_param_1l

  interface tau_alloc
    subroutine tau_alloc(array, line, bytes, name)
      import :: c_int32_t
      implicit none
      type(*), intent(in) :: array(*)
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: array
      !DIR$ IGNORE_TKR array
      integer(c_int32_t), intent(in) :: line, bytes
      character(len=*), intent(in) :: name
    end subroutine tau_alloc
    procedure :: tau_alloc_i8
  end interface tau_alloc

  interface tau_dealloc
    subroutine tau_dealloc(array, line, name)
      import :: c_int32_t
      implicit none
      type(*), intent(in) :: array(*)
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: array
      !DIR$ IGNORE_TKR array
      integer(c_int32_t), intent(in) :: line
      character(len=*), intent(in) :: name
    end subroutine tau_dealloc
    procedure :: tau_dealloc_
  end interface tau_dealloc
end module libphase_tau
