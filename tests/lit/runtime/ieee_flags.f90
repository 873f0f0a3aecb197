! A program that reads the exception flags sees those of its original code, in any file: none lost, none added.
! RUN: %compare %S/Inputs/guarded_loops.f90 %s --as-written
program ieee_flags
  use, intrinsic :: ieee_exceptions
  implicit none
  integer, parameter :: n = 300000
  real(8), allocatable :: a(:), b(:), c(:)
  logical :: raised(5)
  allocate (a(n), b(n), c(n))
  a = 1
  b = 2
  b(n - 3) = 0
  call ieee_set_flag(ieee_all, .false.)
  call divide_where_possible(a, b, c, n)
  call ieee_get_flag(ieee_all, raised)
  print *, raised, c(n - 3)
  a(n - 9) = 1d300
  call multiply(a, a, c, n)
  call ieee_get_flag(ieee_all, raised)
  print *, raised
end program
