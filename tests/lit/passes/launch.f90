! The listings after the passes that make the plan and complete the launcher.
! RUN: rm -rf %t && mkdir %t && cd %t && %f90cuda --no-gpu -c --emit-passes=. %s
! RUN: FileCheck %s --check-prefix=PLAN < launch.*[0-9]-plan.txt
! RUN: FileCheck %s --check-prefix=INTERFACE < launch.*[0-9]-interface.txt
! RUN: FileCheck %s --check-prefix=CAPTURES < launch.*[0-9]-captures.txt
! RUN: FileCheck %s --check-prefix=TUNE < launch.*[0-9]-tune.txt
! RUN: FileCheck %s --check-prefix=FORECAST < launch.*[0-9]-forecast.txt
! RUN: FileCheck %s --check-prefix=ALLOCATIONS < launch.*[0-9]-allocations.txt
! RUN: FileCheck %s --check-prefix=LAUNCHES < launch.*[0-9]-launches.txt
! RUN: FileCheck %s --check-prefix=ACCUMULATE < launch.*[0-9]-accumulate.txt
! RUN: FileCheck %s --check-prefix=RELAY < launch.*[0-9]-relay.txt

! PLAN: on a device
! PLAN-NEXT:   launch 0
! PLAN-NEXT: on the cpu
! PLAN-NEXT:   launch 1
! PLAN-NEXT: parallelism max(2,max(n,0)*max(n,0))
! INTERFACE: interface
! INTERFACE-NEXT:   n at word 0
! INTERFACE-NEXT:   new_ at word 1 [written]
! INTERFACE-NEXT:   weight at word 6
! INTERFACE-NEXT:   old at word 7
! CAPTURES: captures: value n, output new_, value weight, input old
! TUNE: schedule: device map [batch 4, 32-bit form]
! TUNE: wide indices: i, j
! TUNE: schedule: device map [batch 4, mergeable]
! FORECAST: forecast [launches 1, no doubles, vectorizes, may be held]
! FORECAST-NEXT:   over jValues1 = 1:n:1
! FORECAST-NEXT:     over iValues2 = 1:n:1
! FORECAST-NEXT:       overwrites new_(iValues2, jValues1)
! FORECAST-NEXT:       reads old(iValues2 + -1, jValues1)
! FORECAST:       work, iCount2 times: 9 operations, 8 bytes
! FORECAST: perhaps writes f(?)
subroutine stencil(new, old, n, weight)
  integer :: n, i, j
  real :: new(n, n), old(0:n + 1, 0:n + 1), weight
  do j = 1, n
    do i = 1, n
      new(i, j) = weight*(old(i - 1, j) + old(i + 1, j) + old(i, j - 1) + old(i, j + 1))
    end do
  end do
end subroutine

! ALLOCATIONS: on a device
! ALLOCATIONS: allocate: shared value
! LAUNCHES: or exchange ring and value
! LAUNCHES: trips of level 1 at most those of 1:loop(1,n,1):1
subroutine rotated(ring)
  real, allocatable :: ring(:)
  ring = cshift(ring, 1)
end subroutine

subroutine triangle(t, n)
  integer :: n, i, j
  real :: t(n, n)
  do j = 1, n
    do i = 1, j
      t(i, j) = 0
    end do
  end do
end subroutine

! ACCUMULATE: tallied: f
! ACCUMULATE: f(from(e)) += 1.0
! ACCUMULATE-NEXT: f(to(e)) += -1.0
subroutine forces(f, from, to, n)
  integer :: n, e, from(n), to(n)
  real :: f(*)
  do e = 1, n
    f(from(e)) = f(from(e)) + 1
    f(to(e)) = f(to(e)) - 1
  end do
end subroutine

! RELAY: keeps on the device: sumAtMost, sum
! RELAY-NEXT: with its totals
! RELAY: takes from the device: sumAtMost, sum
subroutine share_out(x, n)
  integer :: n
  real :: x(n)
  x = x/sum(x)
end subroutine
