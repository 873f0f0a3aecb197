! Loops in a file that knows nothing of the floating-point environment.
subroutine divide_where_possible(a, b, c, n)
  implicit none
  integer :: n, i
  real(8) :: a(n), b(n), c(n), x
  do i = 1, n
    x = a(i)
    if (b(i) /= 0) x = x/b(i)
    c(i) = x
  end do
end subroutine

subroutine multiply(a, b, c, n)
  implicit none
  integer :: n
  real(8) :: a(n), b(n), c(n)
  c = a*b
end subroutine
