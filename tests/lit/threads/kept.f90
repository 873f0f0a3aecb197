! Constructs that one thread would run differently keep their meaning, between regions that use the same arrays.
! RUN: %compare %s --flags '-O2 -fopenmp'
program kept
  use omp_lib
  implicit none
  integer, parameter :: n = 4000
  integer, allocatable :: a(:)
  integer :: i, t, count, partial, total, step
  call omp_set_dynamic(.false.)
  call omp_set_num_threads(4)
  allocate (a(n))
  a = 1 ! parallel
  do step = 1, 2
    ! The originals of private variables keep their values.
    i = -7
    t = 5
    !$omp parallel do private(t)
    do i = 1, n
      t = a(i) + i
      a(i) = t
    end do
    print *, i, t
    call stir

    ! Every thread runs these.
    count = 0
    !$omp parallel reduction(+:count)
    count = count + a(3)
    !$omp end parallel
    !$omp parallel
    !$omp atomic
    a(1) = a(1) + 1
    !$omp end parallel
    print *, count, a(1)
    call stir

    ! Each thread has its own count.
    t = 0
    !$omp parallel do firstprivate(t) schedule(static)
    do i = 1, n
      t = t + 1
      a(i) = a(i) + t
    end do
    call stir
    call own_counts
    call stir
    call own_arrays
    call stir

    total = 0
    !$omp parallel private(partial)
    partial = 0
    !$omp do schedule(static)
    do i = 1, n
      partial = partial + a(i)
    end do
    !$omp critical (adding)
    total = max(total, partial)
    !$omp end critical (adding)
    !$omp end parallel
    print *, total

    !$omp parallel sections
    !$omp section
    a(:10) = 0
    !$omp section
    a(11:20) = 1
    !$omp end parallel sections
    call stir
    call by_thread
    call stir
  end do
contains
  subroutine stir
    a = mod(3*a + 1, 1009) ! parallel
    print *, sum(a)
  end subroutine

  subroutine own_counts
    integer :: j, seen
    !$omp parallel private(seen)
    seen = 0
    !$omp do schedule(static)
    do j = 1, n
      seen = seen + 1
      a(j) = a(j) + seen
    end do
    !$omp end parallel
  end subroutine

  subroutine own_arrays
    integer :: j, mine(n)
    !$omp parallel private(mine)
    !$omp do schedule(static)
    do j = 1, n
      mine(j) = a(j) + 2
    end do
    !$omp do schedule(static)
    do j = 1, n
      a(j) = mine(j)*2
    end do
    !$omp end parallel
  end subroutine

  ! These loops are adopted, but cannot be regions.
  subroutine by_thread
    integer :: j, teams
    !$omp parallel private(teams) num_threads(3)
    teams = 10
    !$omp do schedule(static, 5)
    do j = 1, n
      a(j) = a(j) + omp_get_thread_num() + teams*omp_get_num_threads()
    end do
    !$omp end parallel
    call stir
    !$omp parallel do
    do j = 1, n, 100
      call bump(a(j))
    end do
  end subroutine

  subroutine bump(x)
    integer :: x
    x = x + merge(1, 2, omp_in_parallel())
  end subroutine
end program
