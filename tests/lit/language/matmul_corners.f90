! The launcher reads an integer element with constant subscripts itself. MATMUL needs its address, not its value.
! RUN: %compare %s
program matmul_corners
  implicit none
  integer, parameter :: n = 70
  integer :: a(n, n), b(n, n), c(n, n), i, j
  do concurrent (i = 1:n, j = 1:n)
    a(i, j) = mod(i + 3*j, 7)
    b(i, j) = mod(i*j, 5)
  end do
  c = matmul(a, b)*a(1, 1) + b(2, 1) ! parallel
  print *, sum(c), c(3, 9)
end program
