! Solves Laplace's equation on the unit cube with trilinear finite elements, for
! several boundary conditions, and compares each result with the exact one.
!
! The TAU calls are written as in OpenCMISS: no USE, no init call, and an #ifdef
! around each. Build with -DTAUPROF and -lphase, or with neither.
module laplace_equations
  use, intrinsic :: iso_fortran_env, only: dp => real64, ip => int32
  implicit none
  private
  public :: dp, ip, mesh_type, mesh_create, equations_assemble, equations_solve, exact_solution

  integer(ip), parameter :: corner(3, 8) = reshape([0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, &
                                                    0, 0, 1, 1, 0, 1, 0, 1, 1, 1, 1, 1], [3, 8])

  type :: mesh_type
    integer(ip) :: side                      ! nodes along an edge
    real(dp), allocatable :: position(:, :)  ! (axis, node)
    integer(ip), allocatable :: nodes(:, :)  ! (corner, element)
    logical, allocatable :: is_fixed(:)
  end type mesh_type

contains

  subroutine mesh_create(elements_per_edge, mesh)
    integer(ip), intent(in) :: elements_per_edge
    type(mesh_type), intent(out) :: mesh
    integer(ip) :: node, element, at(3), stride(3)

#ifdef TAUPROF
    call tau_static_phase_start('Mesh create')
#endif
    mesh%side = elements_per_edge + 1
    stride = [1_ip, mesh%side, mesh%side**2]
    allocate (mesh%position(3, mesh%side**3), mesh%is_fixed(mesh%side**3), mesh%nodes(8, elements_per_edge**3))
    element = 0
    do node = 1, mesh%side**3
      at = mod((node - 1)/stride, mesh%side)
      mesh%position(:, node) = real(at, dp)/elements_per_edge
      mesh%is_fixed(node) = any(at == 0 .or. at == elements_per_edge)
      if (any(at == elements_per_edge)) cycle
      element = element + 1
      mesh%nodes(:, element) = node + matmul(stride, corner)
    end do
#ifdef TAUPROF
    call tau_track_memory_here()
    call tau_static_phase_stop('Mesh create')
#endif
  end subroutine mesh_create

  ! The derivatives of the eight basis functions at a Gauss point of the unit element.
  pure function basis_gradients(point) result(gradients)
    integer(ip), intent(in) :: point
    real(dp) :: gradients(3, 8), xi(3), factor(3)
    integer(ip) :: basis

    xi = 0.5_dp + (corner(:, point) - 0.5_dp)/sqrt(3.0_dp)
    do basis = 1, 8
      factor = merge(xi, 1 - xi, corner(:, basis) == 1)
      gradients(:, basis) = (2*corner(:, basis) - 1)*product(factor)/factor
    end do
  end function basis_gradients

  subroutine element_stiffness(position, stiffness)
    real(dp), intent(in) :: position(3, 8)
    real(dp), intent(out) :: stiffness(8, 8)
    real(dp) :: extent(3), gradients(3, 8)
    integer(ip) :: point
#ifdef TAUPROF
    character(len=16) :: label
    integer(ip), save :: gauss_phase(2) = 0
#endif

    extent = position(:, 8) - position(:, 1)
    stiffness = 0
    do point = 1, 8
#ifdef TAUPROF
      label = 'Gauss point '//achar(iachar('0') + point)
      call tau_phase_create_dynamic(gauss_phase, label)
      call tau_phase_start(gauss_phase)
#endif
      gradients = basis_gradients(point)/spread(extent, 2, 8)
      stiffness = stiffness + matmul(transpose(gradients), gradients)*product(extent)/8
#ifdef TAUPROF
      call tau_phase_stop(gauss_phase)
#endif
    end do
  end subroutine element_stiffness

  ! matrix(i, j, k, node) couples a node to its neighbour at the offset (i, j, k).
  subroutine equations_assemble(mesh, matrix)
    type(mesh_type), intent(in) :: mesh
    real(dp), allocatable, intent(out) :: matrix(:, :, :, :)
    real(dp) :: stiffness(8, 8)
    integer(ip) :: element, row, column, offset(3)

#ifdef TAUPROF
    call tau_static_phase_start('Assemble')
#endif
    allocate (matrix(-1:1, -1:1, -1:1, mesh%side**3), source=0.0_dp)
    do element = 1, size(mesh%nodes, 2, ip)
      call element_stiffness(mesh%position(:, mesh%nodes(:, element)), stiffness)
      do row = 1, 8
        do column = 1, 8
          offset = corner(:, column) - corner(:, row)
          associate (coupling => matrix(offset(1), offset(2), offset(3), mesh%nodes(row, element)))
            coupling = coupling + stiffness(row, column)
          end associate
        end do
      end do
    end do
#ifdef TAUPROF
    call tau_track_memory_here()
    call tau_static_phase_stop('Assemble')
#endif
  end subroutine equations_assemble

  subroutine multiply(mesh, matrix, vector, image)
    type(mesh_type), intent(in) :: mesh
    real(dp), intent(in) :: matrix(-1:, -1:, -1:, :), vector(:)
    real(dp), intent(out) :: image(:)
    integer(ip) :: node, j, k, middle

#ifdef TAUPROF
    call tau_start('Matrix times vector')
#endif
    image = 0
    do node = 1, mesh%side**3
      if (mesh%is_fixed(node)) cycle
      do k = -1, 1
        do j = -1, 1
          middle = node + (j + k*mesh%side)*mesh%side
          image(node) = image(node) + dot_product(matrix(:, j, k, node), vector(middle - 1:middle + 1))
        end do
      end do
    end do
#ifdef TAUPROF
    call tau_stop('Matrix times vector')
#endif
  end subroutine multiply

  ! Conjugate gradients. The field comes in with its boundary values set.
  subroutine equations_solve(mesh, matrix, field, iterations)
    type(mesh_type), intent(in) :: mesh
    real(dp), intent(in) :: matrix(:, :, :, :)
    real(dp), intent(inout) :: field(:)
    integer(ip), intent(out) :: iterations
    real(dp), allocatable :: residual(:), direction(:), image(:)
    real(dp) :: norm, last_norm, step

#ifdef TAUPROF
    call tau_static_phase_start('Conjugate gradients')
#endif
    allocate (residual, direction, image, mold=field)
    call multiply(mesh, matrix, -field, residual)
    direction = residual
    norm = sum(residual**2)
    iterations = 0
    do while (norm > 1e-18_dp)
      iterations = iterations + 1
      call multiply(mesh, matrix, direction, image)
      step = norm/dot_product(direction, image)
      field = field + step*direction
      residual = residual - step*image
      last_norm = norm
      norm = sum(residual**2)
      direction = residual + norm/last_norm*direction
    end do
#ifdef TAUPROF
    call tau_track_memory_here()
    call tau_static_phase_stop('Conjugate gradients')
#endif
  end subroutine equations_solve

  pure function exact_solution(mesh, waves) result(field)
    type(mesh_type), intent(in) :: mesh
    real(dp), intent(in) :: waves
    real(dp) :: field(size(mesh%position, 2))

    associate (k => waves*acos(-1.0_dp), x => mesh%position(1, :), y => mesh%position(2, :))
      field = sin(k*x)*sinh(k*y)/sinh(k)
    end associate
  end function exact_solution
end module laplace_equations

program laplace
  use laplace_equations, only: dp, ip, mesh_type, mesh_create, equations_assemble, equations_solve, exact_solution
  implicit none
  integer(ip), parameter :: load_cases = 12
  type(mesh_type) :: mesh
  real(dp), allocatable :: matrix(:, :, :, :), exact(:), field(:)
  real(dp) :: worst_error
  integer(ip) :: load_case, iterations
#ifdef TAUPROF
  character(len=12) :: label
  integer(ip) :: case_phase(2) = 0, iterations_event(2) = 0

  call tau_register_event(iterations_event, 'Iterations')
#endif

  call mesh_create(28_ip, mesh)
  call equations_assemble(mesh, matrix)
  allocate (exact(mesh%side**3), field(mesh%side**3))
  worst_error = 0
#ifdef TAUPROF
  call tau_static_phase_start('Solve')
#endif
  do load_case = 1, load_cases
#ifdef TAUPROF
    write (label, '(a, i2)') 'Load case ', load_case
    call tau_phase_create_dynamic(case_phase, label)
    call tau_phase_start(case_phase)
#endif
    exact(:) = exact_solution(mesh, 0.25_dp*load_case)
    field(:) = merge(exact, 0.0_dp, mesh%is_fixed)
    call equations_solve(mesh, matrix, field, iterations)
    worst_error = max(worst_error, maxval(abs(field - exact)))
#ifdef TAUPROF
    call tau_event(iterations_event, real(iterations, dp))
    call tau_phase_stop(case_phase)
#endif
  end do
  deallocate (matrix, exact, field)
#ifdef TAUPROF
  call tau_static_phase_stop('Solve')
  call tau_track_memory_here()
#endif

  print '(a, i0, a, es8.2)', 'Solved ', load_cases, ' load cases; the largest error is ', worst_error
  if (worst_error > 1e-2_dp) error stop 'the solution is wrong'
end program laplace
