! Each thread truncates its own total, so one thread would not do what three do.
! RUN: %compare %s --flags=-fopenmp
program truncating_total
  implicit none
  integer, parameter :: n = 600
  real :: x(n)
  integer :: total, i
  x = [(merge(2.5, -1.5, i <= n/3), i=1, n)] ! parallel
  total = 0
  !$omp parallel do reduction(+:total) num_threads(3) schedule(static)
  do i = 1, n
    total = total + x(i)
  end do
  print *, total
end program
