! OpenMP's loops become regions, and keep their directives for when they run as written.
! RUN: %compare %s --flags '-O2 -fopenmp -foffload=disable'
! MOVES-AT-MOST: 20000
module solver
  implicit none
  integer, parameter :: n = 200
contains
  subroutine sweep(u, v, total, threads)
    integer :: u(n, n), v(n, n), total, threads
    integer :: i, j, pass, factor, t, row(n), offset
    total = 0
    !$omp parallel default(none) shared(u, v, offset) &
    !$omp   private(i, j, pass, &
    !$omp& factor) reduction(+:total) num_threads(threads)
    do pass = 1, 3
      factor = 2*pass + 1
      !$omp single
      offset = pass
      !$omp end single
      !$omp do private(t) collapse(2) schedule(dynamic, 64)
      do j = 1, n ! parallel
        do i = 1, n
          t = factor*u(i, j) + offset
          v(i, j) = mod(t, 101)
          total = total + v(i, j)
        end do
      end do
      !$omp end do nowait
      !$omp barrier
      if (pass /= 2) then
        !$omp do private(row)
        do j = 1, n ! parallel
          row = v(:, j)
          u(:, j) = row(n:1:-1)
        end do
      else
        !$omp workshare
        u = u + v ! parallel
        where (u > 100) u = 0
        !$omp end workshare
      end if
    end do
    !$omp end parallel
  end subroutine
end module

program adopted
  use solver
  implicit none
  integer, allocatable :: u(:, :), v(:, :)
  integer :: i, j, k, step, total, last, counts(0:100), shift
  allocate (u(n, n), v(n, n))
  !$omp parallel do
  do j = 1, n ! parallel
    do i = 1, n
      u(i, j) = mod(i*j, 17)
    end do
  end do
  counts = 0
  do step = 1, 3
    call sweep(u, v, total, 3)
    shift = step
    !$omp parallel do simd firstprivate(shift) lastprivate(last)
    do k = 1, n ! parallel
      last = u(k, k) + shift
      v(k, 1) = last
    end do
    !$omp end parallel do simd
    !$omp parallel do
    do j = 1, n ! parallel
      do i = 1, n
        !$omp atomic update
        counts(u(i, j)) = counts(u(i, j)) + 1
      end do
    end do
    !$omp target data map(tofrom: u)
    !$omp target teams distribute parallel do reduction(+:total) map(to: v(1:n, 1:n))
    do j = 1, n ! parallel
      total = total + u(1, j) + v(j, 1)
    end do
    !$omp target teams distribute
    do j = 1, n ! parallel
      !$omp parallel do
      do i = 1, n
        u(i, j) = mod(u(i, j) + j, 101)
      end do
    end do
    !$omp end target data
    print *, total, last, sum(u), sum(counts*counts)
  end do
end program
