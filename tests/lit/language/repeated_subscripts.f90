! A vector subscript may repeat its entries, although the standard forbids that. The stores keep their order.
! RUN: %compare %s
! RUN: %f90cuda --no-gpu -O2 --explain -c %s -o %t.o 2>&1 | FileCheck %s
program repeated_subscripts
  implicit none
  integer, parameter :: n = 20000
  integer :: bin(n), order(n), values(n), counts(50), last(50), table(50, 3), moved(n), corners(4, n), own(4), i
  do i = 1, n
    bin(i) = mod(i*i/7, 50) + 1 ! parallel
    order(i) = n + 1 - i
    values(i) = mod(i*37, 1001)
  end do
  counts = 0
  counts(bin) = counts(bin) + values ! parallel
  last = 0
  last(bin) = values
  print *, counts(::7), last(::7)
  where (values > 500) last(bin) = -values
  table = 0
  table(bin, 2) = values + 1
  forall (i=2:3) table(bin, i) = values + table(1, i - 1)
  print *, last(::7), table(::7, :)
  last(bin) = last(bin(n:1:-1)) + values
  print *, last(::7)
  ! gfortran counts each update of a repeated entry if the list is a variable, but only the last if it is a column.
  do i = 1, n
    corners(:, i) = mod([i, i + 1, i + 7, i + 1 + mod(i, 2)], 50) + 1 ! parallel
  end do
  do i = 1, n
    own = corners(:, i) ! parallel
    counts(own) = counts(own) + [1, 2, 3, 4]*values(i)
  end do
  do i = 1, n
    table(corners(:, i), :) = table(corners(:, i), :) + spread([1, 2, 3, 4]*values(i), 2, 3) ! parallel
  end do
  where (values > 900) counts(bin) = counts(bin) + 1
  last(corners(2, :)) = last(corners(2, :)) + values
  print *, counts(::7), table(::7, :), last(::7)
  ! These need no order.
  last(bin) = 7 ! parallel
  ! CHECK: :[[@LINE+1]]:3: remark: array assignment runs in parallel, as 3 kernels, if a test at run time allows
  moved(order) = values ! parallel
  print *, sum(last), moved(::5000)
end program
