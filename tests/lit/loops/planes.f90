! A level's coefficient, or a statement for the diagonal, leaves a nest as wide as all its parallel loops.
! RUN: %compare %s
! LAUNCHES-AT-MOST: 12
program planes
  implicit none
  integer, allocatable :: a(:, :, :), weight(:), pair(:, :), edge(:, :)
  integer :: n, depth, i, j, k, up
  n = 120 + command_argument_count()
  depth = 34 + command_argument_count()
  allocate (a(n, n, depth), pair(n, n), weight(depth), edge(2, 4))
  do k = 1, depth
    weight(k) = mod(k, 5)
  end do
  do k = 1, depth
    up = weight(k) + 1
    do j = 1, n
      do i = 1, n
        a(i, j, k) = up*i + j ! parallel
      end do
    end do
  end do
  do j = 1, n
    pair(j, j) = -1
    do i = j + 1, n
      pair(i, j) = 0 ! parallel
      do k = 1, depth
        pair(i, j) = pair(i, j) + abs(a(i, 1, k) - a(j, 2, k))
      end do
      pair(j, i) = pair(i, j)
    end do
  end do
  edge = reshape([1, 9, 10, 30, 20, 60, 61, 60], [2, 4])
  do i = 1, n
    do k = 1, 4 ! parallel
      pair(i, edge(1, k):edge(2, k)) = pair(i, edge(1, k):edge(2, k)) + k
    end do
  end do
  print *, sum(a), sum(pair)
end program
