! Rows of very different lengths, whose entries threads share.
! RUN: %compare %s
! RUN: %f90cuda --no-gpu --explain %s -o %t 2>&1 | FileCheck %s
! MOVES-AT-MOST: 1000
program ragged
  implicit none
  integer, parameter :: rows = 3000, giant = 70000
  integer :: first(rows + 1), column(giant + 3*rows), i, k, low, step
  do i = 1, rows + 1
    first(i) = 3*i - mod(i, 2) - 1 + merge(giant, 0, i > 1)
  end do
  column = 0
  ! CHECK: :[[@LINE+1]]:3: remark: loop runs in parallel{{.*}}sharing the inner loop
  do i = 1, rows ! parallel
    do k = first(i), first(i + 1) - 1
      column(k) = mod(i + k, 1000)
    end do
  end do
  print *, sum(column)

  ! An entry that ran twice would show here.
  do step = 1, 2
    ! CHECK: :[[@LINE+1]]:5: remark: loop runs in parallel{{.*}}sharing the inner loop
    do i = 1, rows ! parallel
      low = first(i)
      do k = low, first(i + 1) - 1
        column(k) = column(k) + mod(k - low, 5)
      end do
    end do
  end do
  print *, sum(column)

  ! The entries depend on each other, so a row is one thread's.
  ! CHECK-NOT: sharing the inner loop
  do i = 1, rows
    do k = first(i) + 1, first(i + 1) - 1
      column(k) = mod(column(k) + column(k - 1), 1000)
    end do
  end do
  print *, sum(column)

  ! Each row needs its first entry as it was, so a kernel of its own reads those.
  ! CHECK: ragged.f90:[[@LINE+1]]:{{.*}} sharing the inner loop, as 3 kernels
  do i = 1, rows
    low = column(first(i))
    do k = first(i), first(i + 1) - 1
      column(k) = column(k) - low
    end do
  end do
  print *, sum(column)
end program
