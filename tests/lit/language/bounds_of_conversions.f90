! A conversion that changes nothing is still an expression, whose bounds start at one.
! RUN: %compare %s
program bounds_of_conversions
  implicit none
  integer, parameter :: n = 300
  real(8) :: u(0:n)
  complex(8) :: c(-2:n)
  integer :: k(5:n), i
  real(8), allocatable :: a(:), b(:), part(:)
  integer, allocatable :: whole(:), narrowed(:)
  u = [(i, i=0, n)]
  k = 3
  c = (1, 2)
  a = real(u, 8) ! parallel
  b = dble(u) ! parallel
  whole = int(k) ! parallel
  narrowed = int(k, 8)
  part = c%re
  print *, lbound(a), a(1), lbound(b), lbound(whole), lbound(narrowed), lbound(part)
  k = k + lbound(dble(u), 1)
  print *, k(n)
end program
