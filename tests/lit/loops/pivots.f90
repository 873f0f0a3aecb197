! Loops are split around the row and column that all their iterations read.
! RUN: %compare %s
program pivots
  implicit none
  integer, allocatable :: d(:, :), a(:)
  integer :: n, i, j, k
  n = 70 + command_argument_count()
  allocate (d(n, n), a(-5:2000))
  d = reshape([(mod(i*i, 89), i=1, n*n)], [n, n])
  a = [(mod(11*i, 53), i=-5, 2000)]
  do k = 1, n, 9
    do j = 1, n
      do i = 1, n
        d(i, j) = mod(d(i, j) + 2*d(i, k) + d(k, j), 101) ! parallel
      end do
    end do
  end do
  ! The pivot lies before the loop's range, at both its ends, inside it, and after it.
  do k = -5, 1999
    if (all(k /= [-5, 1, 700, 1500, 1999])) cycle
    do i = 1, 1500
      a(i) = mod(3*a(i) + a(k), 1009) ! parallel
    end do
  end do
  print *, sum(d), d(n, n), sum(a), a(1500)
end program
