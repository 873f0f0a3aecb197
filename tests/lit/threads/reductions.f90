! Each thread has its own part of a reduction, which shows if a loop does more than combine values into it.
! RUN: %compare %s --flags '-O2 -fopenmp'
program reductions
  use omp_lib
  implicit none
  integer, parameter :: n = 4000
  integer :: a(n), i, errors, most, total, bins(0:4)
  logical :: found
  call omp_set_dynamic(.false.)
  call omp_set_num_threads(4)
  a = [(mod(i*i, 13), i=1, n)]

  errors = 10
  !$omp parallel do reduction(+:errors) schedule(static)
  do i = 1, n
    if (a(i) == 4) errors = 1
  end do
  found = .true.
  !$omp parallel do reduction(.or.:found)
  do i = 1, n
    found = a(i) > 99
  end do
  most = 7
  !$omp parallel do reduction(+:most) schedule(static)
  do i = 1, n
    most = max(most, a(i))
  end do
  print *, errors, found, most
  total = 100
  !$omp parallel do reduction(+:total) schedule(static)
  do i = 1, n
    total = total + 1
    a(i) = total
  end do
  print *, total, a(1), a(n)

  found = .false.
  bins = 1
  !$omp parallel do reduction(max:most) reduction(.or.:found) reduction(-:total) reduction(+:bins)
  do i = 1, n
    if (most < a(i)) most = a(i) ! device
    if (a(i) == 77) found = .true.
    total = (2 + total) - a(i)
    bins(mod(a(i), 5)) = bins(mod(a(i), 5)) + 1
  end do
  print *, most, found, total, bins
end program
