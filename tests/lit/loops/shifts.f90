! A loop that overwrites only what it has read already takes those values from a copy.
! RUN: %compare %s
program shifts
  implicit none
  integer, parameter :: n = 3000
  integer :: a(n), b(n), history(60, 50), i, j
  a = [(mod(7*i, 101), i=1, n)]
  b = a
  history = reshape(a, shape(history))
  do i = 1, n - 2
    a(i) = a(i) + a(i + 1) - a(i + 2) ! parallel
  end do
  do j = 50, 2, -1
    history(1, j) = history(2, j - 1) ! parallel
    do i = 60, 2, -1
      history(i, j) = history(i - 1, j - 1) + j
    end do
  end do
  ! One of the reads sees a new value.
  do i = 2, n - 1
    b(i) = mod(b(i + 1) + 3*b(i - 1), 97) ! serial: dependence
  end do
  print *, sum(a), a(n - 2), sum(history), history(60, 50), sum(b), i
end program
