! RUN: %compare %s
! RUN: rm -rf %t && mkdir %t && %f90cuda --no-gpu --emit=%t -c %s -o %t/narrow_work.o && FileCheck %s < %t/narrow_work.cpp
program narrow_work
  implicit none
  integer, allocatable :: grid(:, :), points(:, :)
  integer :: n, i, j, tile, shift(3), bins(0:9), total
  n = 70 + command_argument_count()
  allocate (grid(n, n), points(3, n))
  grid = 0
  ! A tile gets no more threads than it has points.
  ! CHECK: interval::mostTrips(0, interval::min(Interval(7),
  do tile = 1, n, 8
    do i = tile, min(tile + 8, n + 1) - 1
      grid(i, 1) = i + tile ! parallel
    end do
  end do
  do j = n, 2, -1
    do i = min(j + 2, n), max(j - 2, 1), -1
      grid(i, j) = i*j ! parallel
    end do
  end do
  print *, sum(grid)

  points = 1
  do i = 1, 200
    shift = [i, 2, 3]
    j = 1 + mod(points(1, 1 + mod(i, n)), n)
    points(:, j) = points(:, j) + shift ! serial: too-short
  end do
  print *, sum(points)

  ! Each thread has its own copy of a few bins.
  ! CHECK: Tally.addUp()
  bins = 1
  total = 0
  do j = 1, n
    do i = 1, n
      bins(mod(grid(i, j), 10)) = bins(mod(grid(i, j), 10)) + 1 ! parallel
      total = total + i
    end do
  end do
  print *, bins, total
end program
