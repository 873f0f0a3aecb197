! One giant row among many must not turn every row into a launch.
! RUN: %compare %s
! MOVES-AT-MOST: 1000
program ragged
  implicit none
  integer, parameter :: rows = 3000, giant = 70000
  integer :: first(rows + 1), column(giant + 2*rows), i, k
  do i = 1, rows + 1
    first(i) = 2*i - 1 + merge(giant, 0, i > 1)
  end do
  column = 0
  do i = 1, rows ! parallel
    do k = first(i), first(i + 1) - 1
      column(k) = mod(i + k, 1000)
    end do
  end do
  print *, sum(column)
end program
