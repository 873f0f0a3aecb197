! Rounding, halting and underflow modes hold in every iteration, and loops are parallel again once they end.
! UNSUPPORTED: mismatched-libgfortran
! RUN: %compare %S/Inputs/guarded_loops.f90 %s
program ieee_modes
  use, intrinsic :: ieee_arithmetic
  implicit none
  integer, parameter :: n = 300000
  real(8), allocatable :: a(:), b(:), c(:)
  real(8) :: edge(64)
  integer :: i
  allocate (a(n), b(n), c(n))
  a = 1
  b = 3
  ! A launch as small as this may wait to be merged with others.
  do i = 1, 64
    edge(i) = a(i)/b(i) ! parallel
  end do
  call ieee_set_rounding_mode(ieee_up)
  call divide_where_possible(a, b, c, n)
  call ieee_set_rounding_mode(ieee_nearest)
  print *, count(c > 1d0/3), count(edge > 1d0/3)

  b(n - 3) = 0
  call ieee_set_halting_mode(ieee_usual, .true.)
  call divide_where_possible(a, b, c, n)
  call ieee_set_halting_mode(ieee_usual, .false.)
  print *, c(n - 3)

  a = 1d-300
  b = 1d-10
  call ieee_set_underflow_mode(.false.)
  call multiply(a, b, c, n)
  call ieee_set_underflow_mode(.true.)
  print *, count(c > 0)
  call multiply(a, b, c, n)
  print *, count(c > 0) ! parallel
end program
