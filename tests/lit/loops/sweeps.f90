! The elements of an array statement are independent, but those of two of its executions need not be.
! RUN: %compare %s
program sweeps
  implicit none
  integer, parameter :: n = 50
  integer :: start(n, n), a(n, n), order(n), i, j
  start = reshape([(mod(i*7, 5), i=1, n*n)], [n, n])
  order = [(mod(i*7, n) + 1, i=1, n)]

  a = start
  do j = 2, n
    a(2:n, j) = a(1:n - 1, j - 1) + 1 ! parallel
  end do
  print *, sum(a), a(n, n)

  do j = 2, n
    a(:, j) = a(:, j - 1) + start(:, j) ! parallel
  end do
  print *, sum(a), a(n, n)

  do j = 2, n
    a(order, j) = mod(a(:, j - 1) + j, 101)
  end do
  print *, sum(a*start), a(n, n)

  do j = 2, n
    forall (i=1:n - 1) a(i, j) = a(i + 1, j - 1) - 3
  end do
  print *, sum(a*start), a(1, n)

  a = start
  do i = 1, n
    where (a(i, :) == 0)
      a(:, i) = i
    elsewhere (a(i, :) > 2)
      a(i, :) = 6
    end where
  end do
  print *, sum(a*start)
end program
