! A scan runs its loop twice. The copy that only counts is free of dependences, and the other is not.
! RUN: %compare %s --flags -O3
program scan_with_recurrence
  implicit none
  integer, parameter :: n = 200, m = 300
  integer :: a(-2:n, m), start(m), i, j, k, gap
  gap = 1 + command_argument_count()
  a = 1
  k = 0
  do j = 1, m ! parallel
    start(j) = k
    do i = 1, n
      a(i, j) = a(i - gap, j) + j
      k = k + mod(i*j, 3)
    end do
  end do
  print *, sum(a), sum(start), k
end program
