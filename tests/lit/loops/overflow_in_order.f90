! These sums overflow in the original order, and cancel in many others.
! RUN: %compare %s
program overflow_in_order
  implicit none
  integer, parameter :: n = 4096
  real(8) :: x(n), y(n), running(n), columns(n, 40), totals(40), total
  integer :: first(41), i, j
  x = 1
  x(n/2 - 1:n/2 + 2) = huge(x)*[1, 1, -1, -1]
  print *, x(1)
  total = 0
  do i = 1, n
    total = total + x(i)
    running(i) = total
  end do
  print *, running(n), total
  columns = spread(x, 2, 40)
  totals = sum(columns, 1) ! parallel
  print *, totals(1), totals(40)
  first = [(1 + j, j=0, 40)]
  do j = 1, 40
    totals(j) = 0 ! parallel
    do i = first(j), n
      totals(j) = totals(j) + x(i)
    end do
  end do
  print *, totals(1:4)
  y = 1
  print *, y(1)
  y = 2 - y
  total = sum(x*y)
  print *, total
  total = sum(y)/n
  y = y*total
  total = dot_product(x, y)
  print *, total
end program
