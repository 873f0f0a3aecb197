! The program's own OpenMP keeps its meaning, and its threads may call code that has regions and notices.
! RUN: %compare %s --flags '-O3 -fopenmp'
module work
  use omp_lib
  implicit none
  integer, parameter :: n = 3000, columns = 24
  integer, allocatable :: a(:, :), scratch(:)
  integer :: own(n), visits = 0
  !$omp threadprivate(own, scratch)
contains
  subroutine stir(x)
    integer :: x(:), i
    integer, allocatable :: copy(:)
    copy = x ! parallel
    do i = 1, size(x) ! parallel
      x(i) = mod(3*copy(size(x) + 1 - i) + i, 1009)
    end do
  end subroutine

  subroutine stir_all
    a = mod(7*a + 1, 1013) ! parallel
  end subroutine

  subroutine use_own(j)
    integer, intent(in) :: j
    own = a(:, j)
    call stir(own)
    scratch = own + j
    a(:, j) = scratch
  end subroutine

  subroutine orphaned
    integer :: j
    !$omp do
    do j = 1, columns
      a(:, j) = a(:, j) + j
    end do
  end subroutine

  subroutine threaded
    integer :: j, total
    total = 0
    !$omp parallel num_threads(4)
    !$omp do schedule(dynamic) reduction(+:total)
    do j = 1, columns
      call stir(a(:, j))
      call use_own(j)
      total = total + a(j, j)
    end do
    call orphaned
    !$omp single
    call stir_all
    do j = 1, columns
      !$omp task firstprivate(j)
      call stir(a(:, j))
      !$omp end task
    end do
    !$omp end single
    !$omp atomic
    visits = visits + 1
    !$omp end parallel
    print *, total, visits
  end subroutine
end module

program threads
  use work
  implicit none
  integer :: step
  integer(omp_lock_kind) :: lock
  call omp_set_dynamic(.false.)
  call omp_set_num_threads(5)
  call omp_init_lock(lock)
  allocate (a(n, columns), source=1)
  do step = 1, 3
    call stir_all
    call stir(a(:, step))
    call use_own(2)
    call orphaned
    call stir_all
    call threaded
    !$ print *, 'conditional', a(5, 5)
    print *, sum(a), omp_get_max_threads(), omp_in_parallel(), omp_get_wtime() >= 0, omp_test_lock(lock)
    call omp_unset_lock(lock)
  end do
end program
