module m
type t; real, allocatable :: a(:); end type
interface; pure module subroutine p(); end subroutine; end interface
contains
recursive real(8) function f(x) result(y)
integer, allocatable :: a(:), b(:)
#if A
!$ use omp_lib
#else
#endif
!$omp parallel do collapse(2) &
!$omp& private(j)
o: do i = 1, 2; do j = 1, 2
if (i > j) cycle o
!$omp atomic
y = y + 1
end do; end do o
!$omp end parallel do
allocate (a(2), b(3), stat=i)
block
if (x) then; call tau_start('a''b'); else if (y) then; return; else; goto 9; end if
select case (i); case (1); call move_alloc(a, b); case default; stop; end select
end block
!$acc kernels
where (a > 0) a = 1
!$acc end kernels
9 call tau_stop('a''b')
end function
end module
