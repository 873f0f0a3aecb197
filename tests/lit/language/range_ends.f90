! Values that a type cannot hold, or only just, come out as gfortran's do.
! RUN: %compare %s --tolerance 1e-5
program range_ends
  implicit none
  integer, parameter :: n = 1000
  real :: x(n)
  real(8) :: y(n), zero, values(8)
  complex(8) :: z(n)
  integer :: k(n), i
  integer(2) :: short(n)
  integer(8) :: long(n)
  zero = command_argument_count()
  values = [3d9, -3d9, 5d9 + 0.4d0, 1d19, -1d19, zero/zero, 1/zero, 2147483647.6d0]
  y = [(values(mod(i, 8) + 1), i=1, n)]
  x = real(y)
  k = nint(y) ! parallel
  print *, k(:8)
  k = nint(x) ! parallel
  print *, k(:8)
  short = nint(y, 2) ! parallel
  long = nint(y, 8) ! parallel
  print *, short(:8), long(:8)
  k = int(y) ! parallel
  long = int(x, 8) ! parallel
  print *, k(:8), long(:8)
  k = floor(y) ! parallel
  long = ceiling(y, 8) ! parallel
  print *, k(:8), long(:8)
  z = cmplx(y, 1, 8)
  z = z**2 ! parallel
  print *, z(:8)
  k = [(mod(i, 8)*11 - 33, i=1, n)]
  k = ibset(shiftl(3, k), k) + merge(1, 0, btest(1234567, k)) ! parallel
  print *, k(:8)
  x = 1e-30
  print *, norm2(x) > 0 ! parallel
  x = 1e-22
  print *, norm2(x)*1e20 ! parallel
  x = 1e30
  print *, norm2(x) ! parallel
  do i = 1, n
    x(i) = 1.e-45*i
  end do
  do i = 1, n
    y(i) = (1d-300*4d-24)*i
  end do
  print *, x(n) > 0, y(n) > 0
end program
