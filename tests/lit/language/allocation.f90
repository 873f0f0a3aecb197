! RUN: %compare --foreign %S/Inputs/digests.f90 %s
! The bounds that assignment gives an allocatable array.
program allocation
  use digests
  implicit none
  integer, parameter :: n = 100
  integer :: i, none
  integer, parameter :: table(0:n) = [(i, i = 0, n)]
  integer :: a(-3:n)
  integer, allocatable :: b(:), m(:, :)
  real(8), allocatable :: x(:)
  none = 0
  a = [(i, i = -3, n)]
  b = a ! parallel
  print *, lbound(b), ubound(b)
  b = 2*a ! parallel
  print *, lbound(b), ubound(b)
  b = a(1:) ! parallel
  print *, lbound(b), ubound(b)
  b = table
  print *, lbound(b), ubound(b)
  b = [b(2:), b]
  call show('grown', b)
  b = a(5:none)
  print *, lbound(b), ubound(b)
  x = a
  print *, lbound(x), ubound(x)
  deallocate (x)
  x = real(a, 8)
  print *, lbound(x), ubound(x)
  m = spread(a, 2, 3) ! parallel
  m = transpose(m)
  print *, lbound(m), ubound(m)
  call show('m', [m])
end program
