! Neighbouring loops hand their reductions on, on the device. Every value is exact in any order.
! RUN: %compare %s
! RUN: %f90cuda --no-gpu --explain -O2 -c %s -o %t.o 2>&1 | FileCheck %s
program relayed_sums
  implicit none
  integer, parameter :: n = 4096
  real(8) :: a(n), x(n), r(n), p(n), q(n), grid(64, 64), rho
  integer :: i, round
  a = [(2**mod(i, 2), i=1, n)]
  grid = reshape([(mod(i, 9) - 4, i=1, n)], [64, 64])
  do round = 1, 4
    x = 0; r = 1; p = 1; rho = 3*n
    ! The original order overflows; and in the next round it meets a NaN.
    if (round == 2) a(1:4) = huge(a)*[1, 1, -1, -1]
    if (round == 3) a(7) = a(1)*2 - a(1)*2
    call descend(merge(0, n, round == 4), a, x, r, p, q, rho)
    print *, rho, x(1), x(n), r(2), p(n)
  end do
  call centre(grid, 64)
  print *, grid(1, 1), grid(64, 64)
  call shift_by(grid, a, n)
  call scale_positive(grid, 64)
  print *, grid(1, 1), grid(64, 64)
  call cut(grid, 64)
  print *, sum(grid)
end program

subroutine descend(n, a, x, r, p, q, rho)
  implicit none
  integer :: n, i
  real(8) :: a(n), x(n), r(n), p(n), q(n), rho, previous, d, alpha
  ! CHECK: :[[@LINE+1]]:{{.*}} lines [[@LINE+1]] to [[@LINE+13]] keep their reductions on the GPU
  q = a*p ! parallel
  d = 0
  do i = 1, n
    d = d + p(i)*q(i) ! parallel
  end do
  alpha = rho/d
  previous = rho
  do i = 1, n
    x(i) = x(i) + alpha*p(i) ! parallel
    r(i) = r(i) - alpha*q(i)
  end do
  rho = dot_product(r, r)
  p = r + (rho/previous)*p ! parallel
  print *, d, alpha, previous
end subroutine

subroutine centre(grid, n)
  implicit none
  integer :: n
  real(8) :: grid(n, n), mean, spread
  ! CHECK: :[[@LINE+1]]:{{.*}} keep their reductions on the GPU
  mean = sum(grid)/size(grid)
  grid = grid - mean
  spread = sum(grid**2)
  print *, mean, spread
end subroutine

subroutine shift_by(grid, other, n)
  implicit none
  integer :: n
  real(8) :: grid(n), other(n), least
  ! CHECK: :[[@LINE+1]]:{{.*}} keep their reductions on the GPU
  least = minval(other)
  grid = grid - least ! parallel
end subroutine

subroutine scale_positive(grid, n)
  implicit none
  integer :: n
  real(8) :: grid(n, n)
  grid = grid*count(grid > 0) ! parallel
end subroutine

! The host needs this total for the next loop's bounds.
subroutine cut(grid, n)
  implicit none
  integer :: n, i, last
  real(8) :: grid(n*n)
  ! CHECK: :[[@LINE+1]]:{{.*}} COUNT runs in parallel{{$}}
  last = count(grid > 0)
  do i = 1, last
    grid(i) = last ! parallel
  end do
end subroutine
