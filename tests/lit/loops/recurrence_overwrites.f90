! What a recurrence stores before it reads it is not uploaded. Its starting plane is, and so is what it reads ahead.
! RUN: %compare %s
! MOVES-AT-MOST: 600000
program recurrence_overwrites
  implicit none
  integer, parameter :: n = 1000, m = 100
  integer, allocatable :: up(:, :), down(:, :), ahead(:, :)
  integer :: i, k, seed
  allocate (up(n, m), down(n, m), ahead(n, m))
  seed = 1
  do i = 1, n
    seed = mod(seed*75, 65537)
    up(i, 1) = seed
    down(i, m) = seed + 1
    ahead(i, :) = seed
  end do
  do k = 2, m ! parallel
    do i = 1, n
      up(i, k) = mod(3*up(i, k - 1) + k, 1009)
    end do
  end do
  do i = 1, n ! parallel
    do k = m - 1, 1, -1
      down(i, k) = mod(5*down(i, k + 1) + up(i, k), 1013)
    end do
  end do
  do i = 1, n ! parallel
    do k = 2, m - 1
      ahead(i, k) = mod(ahead(i, k - 1) + ahead(i, k + 1), 1019)
    end do
  end do
  print *, sum(up), sum(down), sum(ahead)
end program
