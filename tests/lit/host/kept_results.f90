! Where a region cannot inline a PURE function, it still does the arithmetic on that function's array result.
! RUN: %compare %s
! RUN: %compare %s --flags '-O0'
! RUN: %compare %s --flags '-O3 -fstack-arrays'
module fields
  implicit none
  type field
    character(:), allocatable :: name
    real(8), allocatable :: values(:, :)
  end type
  interface operator(*)
    module procedure times
  end interface
  interface operator(.slope.)
    module procedure slope
  end interface
contains
  pure type(field) function times(a, b)
    type(field), intent(in) :: a, b
    times%name = a%name//b%name
    times%values = a%values*b%values
  end function
  pure function slope(f) result(d)
    type(field), intent(in) :: f
    real(8), allocatable :: d(:, :)
    allocate (d(0:size(f%values, 1) - 1, -3:size(f%values, 2) - 4))
    d = f%values - cshift(f%values, 1)
  end function
  pure subroutine nudge(f, change)
    type(field), intent(inout) :: f
    real(8), intent(in) :: change(:, :)
    f%values = f%values + change
  end subroutine
  pure recursive function powers(k, depth) result(p)
    integer, intent(in) :: k(:), depth
    integer :: p(size(k))
    p = k
    if (depth > 0) p = mod(k + 3*powers(k + 1, depth - 1), 1009) ! device
  end function
  pure recursive function waves(z, depth) result(w)
    complex, intent(in) :: z(:)
    integer, intent(in) :: depth
    complex, allocatable :: w(:)
    w = z*(0, 1)
    if (depth > 0) w = waves(w, depth - 1)
  end function
end module

program kept_results
  use fields
  implicit none
  integer, parameter :: n = 60
  type(field) :: u, v
  real(8), allocatable :: a(:, :), fresh(:, :)
  integer :: k(500), none(0), i, j, step
  complex :: z(300)
  u%name = 'u'
  v%name = 'v'
  allocate (u%values(n, n), v%values(n, n), a(n, n))
  do j = 1, n
    do i = 1, n
      u%values(i, j) = mod(i*j, 7)/8d0 ! parallel
      v%values(i, j) = mod(i + 2*j, 5)/4d0
    end do
  end do
  a = 0
  do step = 1, 3
    a = a + 2*slope(u*v) - (.slope. (v*v))/4 ! device
    call nudge(u, (slope(u*u) + abs(slope(u*v)))/8) ! device
    if (step == 2) a(2:, :) = a(:n - 1, :) + slope(field('w', 2*v%values(2:, :))) ! device
    print *, sum(slope(u*v)*a), a(3, 4) ! device
  end do

  ! The bounds start at one, whatever the function's are.
  fresh = slope(u*v) ! device
  print *, lbound(fresh), fresh(2, 2), sum(u%values)
  ! Each of two equal calls, and a call inside a reduction, must still be made.
  fresh = slope(v*u) + slope(v*u)*maxval(slope(u*u))
  print *, sum(abs(fresh))

  k = [(i, i=1, 500)]
  step = 0
10 k = k + powers(2*k, 3) ! device
  step = step + 1
  if (step < 2) go to 10
  k(500:1:-1) = powers(k, 1) ! device
  none = 1 + powers(none, 2)
  print *, sum(k), k(1), k(500)

  z = cmplx(k(:300), 1)
  z = conjg(waves(z, 2)) + z ! device
  print *, sum(z)
end program
