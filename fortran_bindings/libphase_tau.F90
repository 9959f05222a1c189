! Checked interfaces for TAU's routines, which also link with no USE at all.
!
! A routine with integer arguments is generic, so that default INTEGER may have
! 4 or 8 bytes. Its two forms need two linker symbols, which are spellings of one
! function that takes both. Only TAU_ALLOC has a function of its own for 8 bytes,
! to take sizes past 2 GiB. No binding label is tau_x or tau_x_, since compilers
! would then refuse a file that also calls the routine with no USE.
!
#if defined(__GFORTRAN__) && __GNUC__ < 12 && !defined(PHASE_EXTERNAL_NAMES)
#define PHASE_EXTERNAL_NAMES
#endif
#ifdef PHASE_EXTERNAL_NAMES
! In this form a routine that reads a string is a plain external one, since
! gfortran before 12 rejects CHARACTER(*) in a BIND(C) interface. It gets its
! symbol from its own name, which is tau_x for 4 bytes and tau_x_ for 8.
#define BOUND_TO(label)
#define AND(length)
#define STRING(name, length) character(kind=c_char, len=*), intent(in) :: name
#else
! Every routine is BIND(C). One that reads a string needs an interface body of
! its own: after a PROCEDURE statement, gfortran 12 passes a descriptor in the
! first call only.
!
! Each string has a last argument that is always absent. It stands where a call
! through an EXTERNAL dummy procedure puts the hidden length, and so tells the
! library whether the string comes with a descriptor.
#define BOUND_TO(label) bind(c, name=label)
#define AND(length) , length
#define STRING(name, length) character(kind=c_char, len=*), intent(in) :: name; type(absent), intent(in), optional :: length
#endif
module libphase_tau
  use, intrinsic :: iso_c_binding, only: c_char, c_double, c_int32_t, c_int64_t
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

  ! Private, so that no call can have an argument of this type.
  type, bind(c) :: absent
    integer(c_int32_t) :: unused
  end type absent

  abstract interface
    subroutine no_arguments() bind(c)
      implicit none
    end subroutine no_arguments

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
  end interface

  procedure(no_arguments), bind(c, name='tau_profile_init__') :: tau_profile_init
  procedure(no_arguments), bind(c, name='tau_register_thread__') :: tau_register_thread
  procedure(no_arguments), bind(c, name='tau_enable_instrumentation__') :: tau_enable_instrumentation
  procedure(no_arguments), bind(c, name='tau_disable_instrumentation__') :: tau_disable_instrumentation
  procedure(no_arguments), bind(c, name='tau_enable_all_groups__') :: tau_enable_all_groups
  procedure(no_arguments), bind(c, name='tau_disable_all_groups__') :: tau_disable_all_groups
  procedure(no_arguments), bind(c, name='tau_report_statistics__') :: tau_report_statistics
  procedure(no_arguments), bind(c, name='tau_report_thread_statistics__') :: tau_report_thread_statistics
  procedure(no_arguments), bind(c, name='tau_db_dump__') :: tau_db_dump
  procedure(no_arguments), bind(c, name='tau_db_dump_incr__') :: tau_db_dump_incr
  procedure(no_arguments), bind(c, name='tau_db_purge__') :: tau_db_purge
  procedure(no_arguments), bind(c, name='tau_track_memory_here__') :: tau_track_memory_here
  procedure(no_arguments), bind(c, name='tau_track_memory__') :: tau_track_memory
  procedure(no_arguments), bind(c, name='tau_track_memory_footprint__') :: tau_track_memory_footprint
  procedure(no_arguments), bind(c, name='tau_track_memory_footprint_here__') :: tau_track_memory_footprint_here
  procedure(no_arguments), bind(c, name='tau_track_memory_headroom__') :: tau_track_memory_headroom
  procedure(no_arguments), bind(c, name='tau_track_memory_headroom_here__') :: tau_track_memory_headroom_here
  procedure(no_arguments), bind(c, name='tau_track_load__') :: tau_track_load
  procedure(no_arguments), bind(c, name='tau_track_load_here__') :: tau_track_load_here
  procedure(no_arguments), bind(c, name='tau_enable_tracking_memory__') :: tau_enable_tracking_memory
  procedure(no_arguments), bind(c, name='tau_disable_tracking_memory__') :: tau_disable_tracking_memory
  procedure(no_arguments), bind(c, name='tau_enable_tracking_memory_headroom__') :: tau_enable_tracking_memory_headroom
  procedure(no_arguments), bind(c, name='tau_disable_tracking_memory_headroom__') :: tau_disable_tracking_memory_headroom
  procedure(no_arguments), bind(c, name='tau_enable_tracking_load__') :: tau_enable_tracking_load
  procedure(no_arguments), bind(c, name='tau_disable_tracking_load__') :: tau_disable_tracking_load
  procedure(no_arguments), bind(c, name='tau_enable_tracking_power__') :: tau_enable_tracking_power
  procedure(no_arguments), bind(c, name='tau_disable_tracking_power__') :: tau_disable_tracking_power
  procedure(no_arguments), bind(c, name='tau_track_power__') :: tau_track_power
  procedure(no_arguments), bind(c, name='tau_track_power_here__') :: tau_track_power_here
  procedure(no_arguments), bind(c, name='tau_online_dump__') :: tau_online_dump
  procedure(no_arguments), bind(c, name='tau_track_mpi_t__') :: tau_track_mpi_t
  procedure(no_arguments), bind(c, name='tau_enable_tracking_mpi_t__') :: tau_enable_tracking_mpi_t
  procedure(no_arguments), bind(c, name='tau_disable_tracking_mpi_t__') :: tau_disable_tracking_mpi_t

  procedure(by_handle_i4), bind(c, name='tau_profile_start__') :: profile_start_i4
  procedure(by_handle_i8), bind(c, name='tau_profile_start___') :: profile_start_i8
  procedure(by_handle_i4), bind(c, name='tau_profile_stop__') :: profile_stop_i4
  procedure(by_handle_i8), bind(c, name='tau_profile_stop___') :: profile_stop_i8
  procedure(by_handle_i4), bind(c, name='tau_phase_start__') :: phase_start_i4
  procedure(by_handle_i8), bind(c, name='tau_phase_start___') :: phase_start_i8
  procedure(by_handle_i4), bind(c, name='tau_phase_stop__') :: phase_stop_i4
  procedure(by_handle_i8), bind(c, name='tau_phase_stop___') :: phase_stop_i8
  procedure(event_i4), bind(c, name='tau_event__') :: plain_event_i4
  procedure(event_i8), bind(c, name='tau_event___') :: plain_event_i8
  procedure(event_i4), bind(c, name='tau_context_event__') :: context_event_i4
  procedure(event_i8), bind(c, name='tau_context_event___') :: context_event_i8
  procedure(number_i4), bind(c, name='tau_profile_set_node__') :: profile_set_node_i4
  procedure(number_i8), bind(c, name='tau_profile_set_node___') :: profile_set_node_i8
  procedure(number_i4), bind(c, name='tau_profile_set_context__') :: profile_set_context_i4
  procedure(number_i8), bind(c, name='tau_profile_set_context___') :: profile_set_context_i8
  procedure(number_i4), bind(c, name='tau_enable_group__') :: enable_group_i4
  procedure(number_i8), bind(c, name='tau_enable_group___') :: enable_group_i8
  procedure(number_i4), bind(c, name='tau_disable_group__') :: disable_group_i4
  procedure(number_i8), bind(c, name='tau_disable_group___') :: disable_group_i8
  procedure(number_i4), bind(c, name='tau_set_interrupt_interval__') :: set_interrupt_interval_i4
  procedure(number_i8), bind(c, name='tau_set_interrupt_interval___') :: set_interrupt_interval_i8
  procedure(number_i4), bind(c, name='tau_memdbg_protect_above__') :: memdbg_protect_above_i4
  procedure(number_i8), bind(c, name='tau_memdbg_protect_above___') :: memdbg_protect_above_i8
  procedure(number_i4), bind(c, name='tau_memdbg_protect_below__') :: memdbg_protect_below_i4
  procedure(number_i8), bind(c, name='tau_memdbg_protect_below___') :: memdbg_protect_below_i8
  procedure(number_i4), bind(c, name='tau_memdbg_protect_free__') :: memdbg_protect_free_i4
  procedure(number_i8), bind(c, name='tau_memdbg_protect_free___') :: memdbg_protect_free_i8
  procedure(message_i4), bind(c, name='tau_trace_sendmsg__') :: trace_sendmsg_i4
  procedure(message_i8), bind(c, name='tau_trace_sendmsg___') :: trace_sendmsg_i8
  procedure(message_i4), bind(c, name='tau_trace_recvmsg__') :: trace_recvmsg_i4
  procedure(message_i8), bind(c, name='tau_trace_recvmsg___') :: trace_recvmsg_i8
  procedure(message_i4), bind(c, name='tau_trace_sendmessage__') :: trace_sendmessage_i4
  procedure(message_i8), bind(c, name='tau_trace_sendmessage___') :: trace_sendmessage_i8
  procedure(message_i4), bind(c, name='tau_trace_recvmessage__') :: trace_recvmessage_i4
  procedure(message_i8), bind(c, name='tau_trace_recvmessage___') :: trace_recvmessage_i8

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

  interface
    subroutine tau_start(name AND(length)) BOUND_TO('phase_bind_tau_start')
      import
      implicit none
      STRING(name, length)
    end subroutine tau_start

    subroutine tau_stop(name AND(length)) BOUND_TO('phase_bind_tau_stop')
      import
      implicit none
      STRING(name, length)
    end subroutine tau_stop

    subroutine tau_static_timer_start(name AND(length)) BOUND_TO('phase_bind_tau_static_timer_start')
      import
      implicit none
      STRING(name, length)
    end subroutine tau_static_timer_start

    subroutine tau_static_timer_stop(name AND(length)) BOUND_TO('phase_bind_tau_static_timer_stop')
      import
      implicit none
      STRING(name, length)
    end subroutine tau_static_timer_stop

    subroutine tau_pure_start(name AND(length)) BOUND_TO('phase_bind_tau_pure_start')
      import
      implicit none
      STRING(name, length)
    end subroutine tau_pure_start

    subroutine tau_pure_stop(name AND(length)) BOUND_TO('phase_bind_tau_pure_stop')
      import
      implicit none
      STRING(name, length)
    end subroutine tau_pure_stop

    subroutine tau_static_phase_start(name AND(length)) BOUND_TO('phase_bind_tau_static_phase_start')
      import
      implicit none
      STRING(name, length)
    end subroutine tau_static_phase_start

    subroutine tau_static_phase_stop(name AND(length)) BOUND_TO('phase_bind_tau_static_phase_stop')
      import
      implicit none
      STRING(name, length)
    end subroutine tau_static_phase_stop

    subroutine tau_enable_group_name(name AND(length)) BOUND_TO('phase_bind_tau_enable_group_name')
      import
      implicit none
      STRING(name, length)
    end subroutine tau_enable_group_name

    subroutine tau_disable_group_name(name AND(length)) BOUND_TO('phase_bind_tau_disable_group_name')
      import
      implicit none
      STRING(name, length)
    end subroutine tau_disable_group_name

    subroutine tau_db_dump_prefix(name AND(length)) BOUND_TO('phase_bind_tau_db_dump_prefix')
      import
      implicit none
      STRING(name, length)
    end subroutine tau_db_dump_prefix

    subroutine tau_profile_snapshot(name AND(length)) BOUND_TO('phase_bind_tau_profile_snapshot')
      import
      implicit none
      STRING(name, length)
    end subroutine tau_profile_snapshot

    subroutine tau_dynamic_timer_start(unused, name AND(length)) BOUND_TO('phase_bind_tau_dynamic_timer_start')
      import
      implicit none
      type(*), intent(in) :: unused(*)
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: unused
      !DIR$ IGNORE_TKR unused
      STRING(name, length)
    end subroutine tau_dynamic_timer_start

    subroutine tau_dynamic_timer_stop(unused, name AND(length)) BOUND_TO('phase_bind_tau_dynamic_timer_stop')
      import
      implicit none
      type(*), intent(in) :: unused(*)
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: unused
      !DIR$ IGNORE_TKR unused
      STRING(name, length)
    end subroutine tau_dynamic_timer_stop

    subroutine tau_dynamic_phase_start(unused, name AND(length)) BOUND_TO('phase_bind_tau_dynamic_phase_start')
      import
      implicit none
      type(*), intent(in) :: unused(*)
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: unused
      !DIR$ IGNORE_TKR unused
      STRING(name, length)
    end subroutine tau_dynamic_phase_start

    subroutine tau_dynamic_phase_stop(unused, name AND(length)) BOUND_TO('phase_bind_tau_dynamic_phase_stop')
      import
      implicit none
      type(*), intent(in) :: unused(*)
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: unused
      !DIR$ IGNORE_TKR unused
      STRING(name, length)
    end subroutine tau_dynamic_phase_stop

    subroutine tau_metadata(name, value AND(name_length) AND(value_length)) BOUND_TO('phase_bind_tau_metadata')
      import
      implicit none
      STRING(name, name_length)
      STRING(value, value_length)
    end subroutine tau_metadata

    ! The message is never read, so it needs no length.
    subroutine tau_profile_exit(message) bind(c, name='tau_profile_exit__')
      import
      implicit none
      character(kind=c_char), intent(in), optional :: message(*)
    end subroutine tau_profile_exit
  end interface

  interface tau_profile_timer
    subroutine tau_profile_timer(handle, name AND(length)) BOUND_TO('phase_bind_tau_profile_timer')
      import
      implicit none
      integer(c_int32_t), intent(inout) :: handle(2)
      STRING(name, length)
    end subroutine tau_profile_timer

    subroutine tau_profile_timer_(handle, name AND(length)) BOUND_TO('phase_bind_tau_profile_timer_i8')
      import
      implicit none
      integer(c_int64_t), intent(inout) :: handle(2)
      STRING(name, length)
    end subroutine tau_profile_timer_
  end interface tau_profile_timer

  interface tau_phase_create_static
    subroutine tau_phase_create_static(handle, name AND(length)) BOUND_TO('phase_bind_tau_phase_create_static')
      import
      implicit none
      integer(c_int32_t), intent(inout) :: handle(2)
      STRING(name, length)
    end subroutine tau_phase_create_static

    subroutine tau_phase_create_static_(handle, name AND(length)) BOUND_TO('phase_bind_tau_phase_create_static_i8')
      import
      implicit none
      integer(c_int64_t), intent(inout) :: handle(2)
      STRING(name, length)
    end subroutine tau_phase_create_static_
  end interface tau_phase_create_static

  interface tau_profile_timer_dynamic
    subroutine tau_profile_timer_dynamic(handle, name AND(length)) BOUND_TO('phase_bind_tau_profile_timer_dynamic')
      import
      implicit none
      integer(c_int32_t), intent(inout) :: handle(2)
      STRING(name, length)
    end subroutine tau_profile_timer_dynamic

    subroutine tau_profile_timer_dynamic_(handle, name AND(length)) BOUND_TO('phase_bind_tau_profile_timer_dynamic_i8')
      import
      implicit none
      integer(c_int64_t), intent(inout) :: handle(2)
      STRING(name, length)
    end subroutine tau_profile_timer_dynamic_
  end interface tau_profile_timer_dynamic

  interface tau_phase_create_dynamic
    subroutine tau_phase_create_dynamic(handle, name AND(length)) BOUND_TO('phase_bind_tau_phase_create_dynamic')
      import
      implicit none
      integer(c_int32_t), intent(inout) :: handle(2)
      STRING(name, length)
    end subroutine tau_phase_create_dynamic

    subroutine tau_phase_create_dynamic_(handle, name AND(length)) BOUND_TO('phase_bind_tau_phase_create_dynamic_i8')
      import
      implicit none
      integer(c_int64_t), intent(inout) :: handle(2)
      STRING(name, length)
    end subroutine tau_phase_create_dynamic_
  end interface tau_phase_create_dynamic

  interface tau_register_event
    subroutine tau_register_event(handle, name AND(length)) BOUND_TO('phase_bind_tau_register_event')
      import
      implicit none
      integer(c_int32_t), intent(inout) :: handle(2)
      STRING(name, length)
    end subroutine tau_register_event

    subroutine tau_register_event_(handle, name AND(length)) BOUND_TO('phase_bind_tau_register_event_i8')
      import
      implicit none
      integer(c_int64_t), intent(inout) :: handle(2)
      STRING(name, length)
    end subroutine tau_register_event_
  end interface tau_register_event

  interface tau_register_context_event
    subroutine tau_register_context_event(handle, name AND(length)) BOUND_TO('phase_bind_tau_register_context_event')
      import
      implicit none
      integer(c_int32_t), intent(inout) :: handle(2)
      STRING(name, length)
    end subroutine tau_register_context_event

    subroutine tau_register_context_event_(handle, name AND(length)) BOUND_TO('phase_bind_tau_register_context_event_i8')
      import
      implicit none
      integer(c_int64_t), intent(inout) :: handle(2)
      STRING(name, length)
    end subroutine tau_register_context_event_
  end interface tau_register_context_event

  interface tau_profile_timer_group
    subroutine tau_profile_timer_group(handle, name, number AND(length)) BOUND_TO('phase_bind_tau_profile_timer_group')
      import
      implicit none
      integer(c_int32_t), intent(inout) :: handle(2)
      integer(c_int32_t), intent(in) :: number
      STRING(name, length)
    end subroutine tau_profile_timer_group

    subroutine tau_profile_timer_group_(handle, name, number AND(length)) BOUND_TO('phase_bind_tau_profile_timer_group_i8')
      import
      implicit none
      integer(c_int64_t), intent(inout) :: handle(2)
      integer(c_int64_t), intent(in) :: number
      STRING(name, length)
    end subroutine tau_profile_timer_group_
  end interface tau_profile_timer_group

  interface tau_profile_dynamic_iter
    subroutine tau_profile_dynamic_iter(number, handle, name AND(length)) BOUND_TO('phase_bind_tau_profile_dynamic_iter')
      import
      implicit none
      integer(c_int32_t), intent(in) :: number
      integer(c_int32_t), intent(inout) :: handle(2)
      STRING(name, length)
    end subroutine tau_profile_dynamic_iter

    subroutine tau_profile_dynamic_iter_(number, handle, name AND(length)) BOUND_TO('phase_bind_tau_profile_dynamic_iter_i8')
      import
      implicit none
      integer(c_int64_t), intent(in) :: number
      integer(c_int64_t), intent(inout) :: handle(2)
      STRING(name, length)
    end subroutine tau_profile_dynamic_iter_
  end interface tau_profile_dynamic_iter

  interface tau_phase_dynamic_iter
    subroutine tau_phase_dynamic_iter(number, handle, name AND(length)) BOUND_TO('phase_bind_tau_phase_dynamic_iter')
      import
      implicit none
      integer(c_int32_t), intent(in) :: number
      integer(c_int32_t), intent(inout) :: handle(2)
      STRING(name, length)
    end subroutine tau_phase_dynamic_iter

    subroutine tau_phase_dynamic_iter_(number, handle, name AND(length)) BOUND_TO('phase_bind_tau_phase_dynamic_iter_i8')
      import
      implicit none
      integer(c_int64_t), intent(in) :: number
      integer(c_int64_t), intent(inout) :: handle(2)
      STRING(name, length)
    end subroutine tau_phase_dynamic_iter_
  end interface tau_phase_dynamic_iter

  interface tau_profile_snapshot_1l
    subroutine tau_profile_snapshot_1l(name, number AND(length)) BOUND_TO('phase_bind_tau_profile_snapshot_1l')
      import
      implicit none
      integer(c_int32_t), intent(in) :: number
      STRING(name, length)
    end subroutine tau_profile_snapshot_1l

    subroutine tau_profile_snapshot_1l_(name, number AND(length)) BOUND_TO('phase_bind_tau_profile_snapshot_1l_i8')
      import
      implicit none
      integer(c_int64_t), intent(in) :: number
      STRING(name, length)
    end subroutine tau_profile_snapshot_1l_
  end interface tau_profile_snapshot_1l

  interface tau_profile_param_1l
    subroutine tau_profile_param_1l(name, number AND(length)) BOUND_TO('phase_bind_tau_profile_param_1l')
      import
      implicit none
      integer(c_int32_t), intent(in) :: number
      STRING(name, length)
    end subroutine tau_profile_param_1l

    subroutine tau_profile_param_1l_(name, number AND(length)) BOUND_TO('phase_bind_tau_profile_param_1l_i8')
      import
      implicit none
      integer(c_int64_t), intent(in) :: number
      STRING(name, length)
    end subroutine tau_profile_param_1l_
  end interface tau_profile_param_1l

  interface tau_alloc
    subroutine tau_alloc(array, line, bytes, name AND(length)) BOUND_TO('phase_bind_tau_alloc')
      import
      implicit none
      type(*), intent(in) :: array(*)
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: array
      !DIR$ IGNORE_TKR array
      integer(c_int32_t), intent(in) :: line, bytes
      STRING(name, length)
    end subroutine tau_alloc

    subroutine tau_alloc_i8(array, line, bytes, name AND(length)) BOUND_TO('phase_bind_tau_alloc_i8')
      import
      implicit none
      type(*), intent(in) :: array(*)
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: array
      !DIR$ IGNORE_TKR array
      integer(c_int64_t), intent(in) :: line, bytes
      STRING(name, length)
    end subroutine tau_alloc_i8
  end interface tau_alloc

  interface tau_dealloc
    subroutine tau_dealloc(array, line, name AND(length)) BOUND_TO('phase_bind_tau_dealloc')
      import
      implicit none
      type(*), intent(in) :: array(*)
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: array
      !DIR$ IGNORE_TKR array
      integer(c_int32_t), intent(in) :: line
      STRING(name, length)
    end subroutine tau_dealloc

    subroutine tau_dealloc_(array, line, name AND(length)) BOUND_TO('phase_bind_tau_dealloc_i8')
      import
      implicit none
      type(*), intent(in) :: array(*)
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: array
      !DIR$ IGNORE_TKR array
      integer(c_int64_t), intent(in) :: line
      STRING(name, length)
    end subroutine tau_dealloc_
  end interface tau_dealloc
end module libphase_tau
