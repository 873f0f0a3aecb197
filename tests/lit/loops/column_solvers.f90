! Work arrays and recurrences inside a parallel loop: in SIMD lanes on the CPU, and with batched loads on a device.
! RUN: %compare %s
! RUN: %f90cuda --no-gpu --emit=%t -c %s -o %t.o
! RUN: FileCheck %s < %t/column_solvers.cpp
! RUN: FileCheck %s --check-prefix=DEVICE < %t/column_solvers.cu
! CHECK: struct Nest_solve_
! CHECK: firstLane += mostLanes
! DEVICE: struct Loop_solve_
! DEVICE: Next = 
! DEVICE: Ahead(ahead)
program column_solvers
  implicit none
  integer :: levels(6) = [1, 2, 7, 41, 90, 700], case
  do case = 1, size(levels)
    call solve(301, levels(case), mod(case, 2) == 0)
  end do
  call solve(3, 40000, .true.)
  call fixed(261, 37 + command_argument_count())
contains
  subroutine solve(n, m, twice)
    integer, intent(in) :: n, m
    logical, intent(in) :: twice
    real(8) :: t(n, m), d(m), x(m), scale
    integer :: i, k, last(n)
    forall (i=1:n, k=1:m) t(i, k) = 1 + mod(i*k, 17)
    do i = 1, n ! parallel
      x = t(i, :)
      d = 4 + 1/x
      scale = 0.5d0 + i
      do k = 2, m
        d(k) = d(k) - 1/d(k - 1)
        x(k) = x(k) + x(k - 1)/d(k - 1)
      end do
      if (twice) then
        do k = m - 1, 1, -1
          x(k) = (x(k) + x(k + 1))/d(k)
        end do
      else
        do k = 3, m, 2
          x(k) = x(k - 2)/3 + x(k - 1) + x(k)/scale
        end do
      end if
      if (x(1) < 0) stop 'negative'
      do k = 1, m
        t(i, k) = x(k)
      end do
      last(i) = k
    end do
    print *, m, sum(t), t(1, 1), t(n, m), sum(last)
  end subroutine

  subroutine fixed(n, m)
    integer, intent(in) :: n, m
    integer :: a(n, 40), w(0:40), i, k, j, total
    forall (i=1:n, k=1:40) a(i, k) = mod(i + k*k, 23)
    total = 0
    do i = n, 1, -1 ! parallel
      w = i
      ! Two trips back, a store under a test, and a load after its store.
      do k = 2, m
        w(k) = mod(w(k - 2) + 3*w(k - 1) + a(i, k), 1009)
      end do
      do k = 1, m
        if (a(i, k) > 9) w(k) = mod(w(k - 1) + w(k), 101)
        a(i, k) = a(i, k) + w(k)
        total = total + a(i, k)
      end do
      do k = 1, m
        do j = 1, k - 1
          w(k) = mod(w(k) + w(j)*a(i, j), 103)
        end do
      end do
      ! The next element still has its old value.
      do k = 1, m
        w(k) = w(k + 1) - w(k - 1)
      end do
      a(i, 40) = w(m)
    end do
    print *, total, sum(a), a(::50, 40)
  end subroutine
end program
