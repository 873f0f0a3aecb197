! Nests that are tiled by hand are one launch each, whatever the tiles' size.
! RUN: %compare %s
! LAUNCHES-AT-MOST: 10
program tiles
  implicit none
  integer, allocatable :: a(:, :), b(:, :), c(:, :)
  integer :: n, edge, i, j, k, i0, j0, k0
  n = 150 + command_argument_count()
  edge = 16 + command_argument_count()
  allocate (a(n, n), b(n, n), c(n, n))
  do concurrent(i=1:n, j=1:n)
    a(i, j) = mod(i + 3*j, 11)
    c(i, j) = 1
  end do
  do j0 = 1, n, 32
    do i0 = 1, n, 32
      do j = j0, min(n, j0 + 31)
        do i = i0, min(n, i0 + 31)
          b(i, j) = a(j, i) ! parallel
        end do
      end do
    end do
  end do
  do j0 = 1, n, edge
    do k0 = 1, n, edge
      do i0 = 1, n, edge
        do j = j0, min(j0 + edge - 1, n)
          do k = k0, min(k0 + edge - 1, n)
            do i = i0, min(i0 + edge - 1, n)
              c(i, j) = mod(3*c(i, j) + a(i, k)*b(k, j), 1009) ! parallel
            end do
          end do
        end do
      end do
    end do
  end do
  print *, sum(b), sum(c)
end program
