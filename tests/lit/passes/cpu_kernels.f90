! The listings after the passes that choose schedules, and after those for the CPU.
! RUN: rm -rf %t && mkdir %t && cd %t && %f90cuda --no-gpu -c --emit-passes=. %s
! RUN: FileCheck %s --check-prefix=MAKE-KERNEL < cpu_kernels.*[0-9]-make-kernel.txt
! RUN: FileCheck %s --check-prefix=VECTORIZE < cpu_kernels.*[0-9]-vectorize.txt
! RUN: FileCheck %s --check-prefix=FLATTEN-LOADS < cpu_kernels.*[0-9]-flatten-loads.txt
! RUN: FileCheck %s --check-prefix=CHOOSE-SCHEDULE < cpu_kernels.*[0-9]-choose-schedule.txt
! RUN: FileCheck %s --check-prefix=STOP-SEARCHES < cpu_kernels.*[0-9]-stop-searches.txt
! RUN: FileCheck %s --check-prefix=COUNT-TRIPS < cpu_kernels.*[0-9]-count-trips.txt
! RUN: FileCheck %s --check-prefix=LOCKSTEP < cpu_kernels.*[0-9]-lockstep.txt

! MAKE-KERNEL: schedule: cpu nest of j, i
! MAKE-KERNEL-NEXT: parallel i = 1, n
! MAKE-KERNEL-NEXT: parallel j = 1, n
! MAKE-KERNEL-NEXT: fastest first: i, j
! MAKE-KERNEL-NEXT: private: t
! VECTORIZE: schedule: cpu nest of j, i [simd]
! VECTORIZE: do g = 1, steps [vectorizable]
subroutine transposed(a, b, n)
  integer :: n, i, j
  real :: a(n, n), b(n, n), t
  do i = 1, n
    do j = 1, n
      t = b(i, j)
      a(i, j) = t*t
    end do
  end do
end subroutine

! FLATTEN-LOADS: flat(flatLower1+i) = grid(gridLower1+i,gridLower2)
subroutine flattened(flat, grid)
  real, allocatable :: flat(:), grid(:, :)
  flat(:) = reshape(grid, [size(grid)])
end subroutine

! CHOOSE-SCHEDULE: schedule: histogram
! CHOOSE-SCHEDULE: schedule: rows, sharing k
! CHOOSE-SCHEDULE-NEXT: redo a row if: .not.ieee_is_finite(sAtMost)
! CHOOSE-SCHEDULE-NEXT: row state: i, s
! CHOOSE-SCHEDULE-NEXT: lengths from: first
subroutine tally(h, bin, n, m)
  integer :: n, m, i, h(m), bin(n)
  do i = 1, n
    h(bin(i)) = h(bin(i)) + 1
  end do
end subroutine

subroutine product(y, x, first, column, n)
  integer :: n, i, k, first(n + 1), column(*)
  real :: y(n), x(n), s
  do i = 1, n
    s = 0
    do k = first(i), first(i + 1) - 1
      s = s + x(column(k))
    end do
    y(i) = s
  end do
end subroutine

! STOP-SEARCHES: schedule: cpu nest of i [search]
! STOP-SEARCHES: reductions: or any
logical function found(c, n)
  integer :: n, c(n)
  found = any(c == 7)
end function

! COUNT-TRIPS: loopStarts = loopStarts+1
! COUNT-TRIPS-NEXT: do k = 1, limit
! COUNT-TRIPS-NEXT:   loopTrips = loopTrips+1
subroutine escape(z, n, limit)
  integer :: n, i, k, limit
  real :: z(n)
  do i = 1, n
    do k = 1, limit
      z(i) = z(i)**2 + 0.3
      if (z(i) > 2) exit
    end do
  end do
end subroutine

! LOCKSTEP: in lockstep
! LOCKSTEP-NEXT:   each lane [simd]
! LOCKSTEP-NEXT:     v = p(i)
! LOCKSTEP-NEXT:   shared do g = 1, steps
! LOCKSTEP-NEXT:     each lane [simd]
! LOCKSTEP-NEXT:       v = 3.7*v*(1.0-v)
! LOCKSTEP-NEXT:   each lane [simd]
! LOCKSTEP-NEXT:     p(i) = v
subroutine iterated(p, n, steps)
  integer :: n, i, g, steps
  real :: p(n), v
  do i = 1, n
    v = p(i)
    do g = 1, steps
      v = 3.7*v*(1 - v)
    end do
    p(i) = v
  end do
end subroutine
