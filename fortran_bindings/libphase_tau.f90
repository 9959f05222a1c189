! Checked interfaces for TAU's routines, which also link with no USE at all.
!
! A routine with integer arguments is generic, so that default INTEGER may have
! 4 or 8 bytes. Its two specific names, tau_x and tau_x_, become the linker
! symbols tau_x_ and tau_x__: two spellings of one function that takes both.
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
  public :: tau_profile_stop, tau_phase_start, tau_phase_stop, tau_profile_timer
  public :: tau_phase_create_static, tau_profile_timer_dynamic, tau_phase_create_dynamic
  public :: tau_register_event, tau_register_context_event, tau_profile_timer_group
  public :: tau_profile_dynamic_iter, tau_phase_dynamic_iter, tau_event, tau_context_event
  public :: tau_profile_set_node, tau_profile_set_context, tau_enable_group, tau_disable_group
  public :: tau_set_interrupt_interval, tau_memdbg_protect_above, tau_memdbg_protect_below
  public :: tau_memdbg_protect_free, tau_profile_snapshot_1l, tau_profile_param_1l
  public :: tau_trace_sendmsg, tau_trace_recvmsg, tau_trace_sendmessage, tau_trace_recvmessage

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

    subroutine by_handle_i4(handle)
      import :: c_int32_t
      implicit none
      integer(c_int32_t), intent(in) :: handle(2)
    end subroutine by_handle_i4

    subroutine by_handle_i8(handle)
      import :: c_int64_t
      implicit none
      integer(c_int64_t), intent(in) :: handle(2)
    end subroutine by_handle_i8

    subroutine create_i4(handle, name)
      import :: c_int32_t
      implicit none
      integer(c_int32_t), intent(inout) :: handle(2)
      character(len=*), intent(in) :: name
    end subroutine create_i4

    subroutine create_i8(handle, name)
      import :: c_int64_t
      implicit none
      integer(c_int64_t), intent(inout) :: handle(2)
      character(len=*), intent(in) :: name
    end subroutine create_i8

    subroutine create_masked_i4(handle, name, number)
      import :: c_int32_t
      implicit none
      integer(c_int32_t), intent(inout) :: handle(2)
      character(len=*), intent(in) :: name
      integer(c_int32_t), intent(in) :: number
    end subroutine create_masked_i4

    subroutine create_masked_i8(handle, name, number)
      import :: c_int64_t
      implicit none
      integer(c_int64_t), intent(inout) :: handle(2)
      character(len=*), intent(in) :: name
      integer(c_int64_t), intent(in) :: number
    end subroutine create_masked_i8

    subroutine create_numbered_i4(number, handle, name)
      import :: c_int32_t
      implicit none
      integer(c_int32_t), intent(in) :: number
      integer(c_int32_t), intent(inout) :: handle(2)
      character(len=*), intent(in) :: name
    end subroutine create_numbered_i4

    subroutine create_numbered_i8(number, handle, name)
      import :: c_int64_t
      implicit none
      integer(c_int64_t), intent(in) :: number
      integer(c_int64_t), intent(inout) :: handle(2)
      character(len=*), intent(in) :: name
    end subroutine create_numbered_i8

    subroutine event_i4(handle, value)
      import :: c_double, c_int32_t
      implicit none
      integer(c_int32_t), intent(in) :: handle(2)
      real(c_double), intent(in) :: value
    end subroutine event_i4

    subroutine event_i8(handle, value)
      import :: c_double, c_int64_t
      implicit none
      integer(c_int64_t), intent(in) :: handle(2)
      real(c_double), intent(in) :: value
    end subroutine event_i8

    subroutine number_i4(number)
      import :: c_int32_t
      implicit none
      integer(c_int32_t), intent(in) :: number
    end subroutine number_i4

    subroutine number_i8(number)
      import :: c_int64_t
      implicit none
      integer(c_int64_t), intent(in) :: number
    end subroutine number_i8

    subroutine name_and_number_i4(name, number)
      import :: c_int32_t
      implicit none
      character(len=*), intent(in) :: name
      integer(c_int32_t), intent(in) :: number
    end subroutine name_and_number_i4

    subroutine name_and_number_i8(name, number)
      import :: c_int64_t
      implicit none
      character(len=*), intent(in) :: name
      integer(c_int64_t), intent(in) :: number
    end subroutine name_and_number_i8

    subroutine message_i4(tag, peer, bytes)
      import :: c_int32_t
      implicit none
      integer(c_int32_t), intent(in) :: tag, peer, bytes
    end subroutine message_i4

    subroutine message_i8(tag, peer, bytes)
      import :: c_int64_t
      implicit none
      integer(c_int64_t), intent(in) :: tag, peer, bytes
    end subroutine message_i8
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
  procedure(by_name) :: tau_pure_start, tau_pure_stop, tau_static_phase_start
  procedure(by_name) :: tau_static_phase_stop, tau_enable_group_name, tau_disable_group_name
  procedure(by_name) :: tau_db_dump_prefix, tau_profile_snapshot
  procedure(counted) :: tau_dynamic_timer_start, tau_dynamic_timer_stop, tau_dynamic_phase_start
  procedure(counted) :: tau_dynamic_phase_stop
  procedure(name_and_value) :: tau_metadata
  procedure(optional_message) :: tau_profile_exit

  procedure(by_handle_i4) :: tau_profile_start, tau_profile_stop, tau_phase_start, tau_phase_stop
  procedure(by_handle_i8) :: tau_profile_start_, tau_profile_stop_, tau_phase_start_
  procedure(by_handle_i8) :: tau_phase_stop_
  procedure(create_i4) :: tau_profile_timer, tau_phase_create_static, tau_profile_timer_dynamic
  procedure(create_i4) :: tau_phase_create_dynamic, tau_register_event, tau_register_context_event
  procedure(create_i8) :: tau_profile_timer_, tau_phase_create_static_, tau_profile_timer_dynamic_
  procedure(create_i8) :: tau_phase_create_dynamic_, tau_register_event_
  procedure(create_i8) :: tau_register_context_event_
  procedure(create_masked_i4) :: tau_profile_timer_group
  procedure(create_masked_i8) :: tau_profile_timer_group_
  procedure(create_numbered_i4) :: tau_profile_dynamic_iter, tau_phase_dynamic_iter
  procedure(create_numbered_i8) :: tau_profile_dynamic_iter_, tau_phase_dynamic_iter_
  procedure(event_i4) :: tau_event, tau_context_event
  procedure(event_i8) :: tau_event_, tau_context_event_
  procedure(number_i4) :: tau_profile_set_node, tau_profile_set_context, tau_enable_group
  procedure(number_i4) :: tau_disable_group, tau_set_interrupt_interval, tau_memdbg_protect_above
  procedure(number_i4) :: tau_memdbg_protect_below, tau_memdbg_protect_free
  procedure(number_i8) :: tau_profile_set_node_, tau_profile_set_context_, tau_enable_group_
  procedure(number_i8) :: tau_disable_group_, tau_set_interrupt_interval_
  procedure(number_i8) :: tau_memdbg_protect_above_, tau_memdbg_protect_below_
  procedure(number_i8) :: tau_memdbg_protect_free_
  procedure(name_and_number_i4) :: tau_profile_snapshot_1l, tau_profile_param_1l
  procedure(name_and_number_i8) :: tau_profile_snapshot_1l_, tau_profile_param_1l_
  procedure(message_i4) :: tau_trace_sendmsg, tau_trace_recvmsg, tau_trace_sendmessage
  procedure(message_i4) :: tau_trace_recvmessage
  procedure(message_i8) :: tau_trace_sendmsg_, tau_trace_recvmsg_, tau_trace_sendmessage_
  procedure(message_i8) :: tau_trace_recvmessage_

  interface tau_profile_start
    procedure :: tau_profile_start, tau_profile_start_
  end interface tau_profile_start
  interface tau_profile_stop
    procedure :: tau_profile_stop, tau_profile_stop_
  end interface tau_profile_stop
  interface tau_phase_start
    procedure :: tau_phase_start, tau_phase_start_
  end interface tau_phase_start
  interface tau_phase_stop
    procedure :: tau_phase_stop, tau_phase_stop_
  end interface tau_phase_stop
  interface tau_profile_timer
    procedure :: tau_profile_timer, tau_profile_timer_
  end interface tau_profile_timer
  interface tau_phase_create_static
    procedure :: tau_phase_create_static, tau_phase_create_static_
  end interface tau_phase_create_static
  interface tau_profile_timer_dynamic
    procedure :: tau_profile_timer_dynamic, tau_profile_timer_dynamic_
  end interface tau_profile_timer_dynamic
  interface tau_phase_create_dynamic
    procedure :: tau_phase_create_dynamic, tau_phase_create_dynamic_
  end interface tau_phase_create_dynamic
  interface tau_register_event
    procedure :: tau_register_event, tau_register_event_
  end interface tau_register_event
  interface tau_register_context_event
    procedure :: tau_register_context_event, tau_register_context_event_
  end interface tau_register_context_event
  interface tau_profile_timer_group
    procedure :: tau_profile_timer_group, tau_profile_timer_group_
  end interface tau_profile_timer_group
  interface tau_profile_dynamic_iter
    procedure :: tau_profile_dynamic_iter, tau_profile_dynamic_iter_
  end interface tau_profile_dynamic_iter
  interface tau_phase_dynamic_iter
    procedure :: tau_phase_dynamic_iter, tau_phase_dynamic_iter_
  end interface tau_phase_dynamic_iter
  interface tau_event
    procedure :: tau_event, tau_event_
  end interface tau_event
  interface tau_context_event
    procedure :: tau_context_event, tau_context_event_
  end interface tau_context_event
  interface tau_profile_set_node
    procedure :: tau_profile_set_node, tau_profile_set_node_
  end interface tau_profile_set_node
  interface tau_profile_set_context
    procedure :: tau_profile_set_context, tau_profile_set_context_
  end interface tau_profile_set_context
  interface tau_enable_group
    procedure :: tau_enable_group, tau_enable_group_
  end interface tau_enable_group
  interface tau_disable_group
    procedure :: tau_disable_group, tau_disable_group_
  end interface tau_disable_group
  interface tau_set_interrupt_interval
    procedure :: tau_set_interrupt_interval, tau_set_interrupt_interval_
  end interface tau_set_interrupt_interval
  interface tau_memdbg_protect_above
    procedure :: tau_memdbg_protect_above, tau_memdbg_protect_above_
  end interface tau_memdbg_protect_above
  interface tau_memdbg_protect_below
    procedure :: tau_memdbg_protect_below, tau_memdbg_protect_below_
  end interface tau_memdbg_protect_below
  interface tau_memdbg_protect_free
    procedure :: tau_memdbg_protect_free, tau_memdbg_protect_free_
  end interface tau_memdbg_protect_free
  interface tau_profile_snapshot_1l
    procedure :: tau_profile_snapshot_1l, tau_profile_snapshot_1l_
  end interface tau_profile_snapshot_1l
  interface tau_profile_param_1l
    procedure :: tau_profile_param_1l, tau_profile_param_1l_
  end interface tau_profile_param_1l
  interface tau_trace_sendmsg
    procedure :: tau_trace_sendmsg, tau_trace_sendmsg_
  end interface tau_trace_sendmsg
  interface tau_trace_recvmsg
    procedure :: tau_trace_recvmsg, tau_trace_recvmsg_
  end interface tau_trace_recvmsg
  interface tau_trace_sendmessage
    procedure :: tau_trace_sendmessage, tau_trace_sendmessage_
  end interface tau_trace_sendmessage
  interface tau_trace_recvmessage
    procedure :: tau_trace_recvmessage, tau_trace_recvmessage_
  end interface tau_trace_recvmessage
end module libphase_tau
