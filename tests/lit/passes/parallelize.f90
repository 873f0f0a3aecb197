! The listings after the passes that make loops parallel.
! RUN: rm -rf %t && mkdir %t && cd %t && %f90cuda --no-gpu -c --emit-passes=. %s
! RUN: FileCheck %s --check-prefix=FUSE < parallelize.*[0-9]-fuse.txt
! RUN: FileCheck %s --check-prefix=PARALLELIZE < parallelize.*[0-9]-parallelize.txt
! RUN: FileCheck %s --check-prefix=WATCH-ORDER < parallelize.*[0-9]-watch-order.txt
! RUN: FileCheck %s --check-prefix=REFUSALS < parallelize.refusals.txt

! FUSE: require max(tExtent1,0)==max(cExtent1,0)
! FUSE-NEXT: body
! FUSE-NEXT:   do i = 0, tExtent1-1
! FUSE-NEXT:     tElement = a(i+1)+b(i+1)
! FUSE-NEXT:     c(i+1) = tElement*a(i+1)
subroutine neighbours(a, b, c, n)
  integer :: n
  real :: a(n), b(n), c(n), t(n)
  t = a + b
  c = t*a
end subroutine

! PARALLELIZE: temporary real(4) w_2(1:100)
! PARALLELIZE: w_2(i) = u(i,j)
! PARALLELIZE: u(i,j) = w_2(101-i)
! PARALLELIZE: call scan: max(n,0) from kAdded(1)
! PARALLELIZE-NEXT: do i = 1, n [distinct stores to y]
! PARALLELIZE-NEXT:   k_2 = k+kAdded(i)
subroutine work_array(u, n, m)
  integer :: n, m, i, j
  real :: u(n, m), w(100)
  do j = 1, m
    do i = 1, 100
      w(i) = u(i, j)
    end do
    do i = 1, 100
      u(i, j) = w(101 - i)
    end do
  end do
end subroutine

subroutine compaction(x, y, n, k)
  integer :: n, i, k
  real :: x(n), y(n)
  do i = 1, n
    if (x(i) > 0) then
      k = k + 1
      y(k) = x(i)
    end if
  end do
end subroutine

! WATCH-ORDER:   sAtMost = sAtMost+abs(operand)
! WATCH-ORDER-NEXT:   s = s+operand
! WATCH-ORDER-NEXT: if .not.ieee_is_finite(sAtMost)
! WATCH-ORDER-NEXT:   abandon
subroutine summed(v, n, s)
  integer :: n, i
  real(8) :: v(n), s
  do i = 1, n
    s = s + v(i)
  end do
end subroutine

! REFUSALS: [[#@LINE+4]]:3: dependence: 'r(i-1)' reads what 'r(i)' wrote {{.*}} [in parallel, at line [[#@LINE+5]]]
subroutine recurrence(r, n)
  integer :: n, i
  real :: r(n)
  do i = 2, n
    r(i) = r(i - 1)*r(i)
  end do
end subroutine

! PARALLELIZE: do j = 2, n [wavefront]
subroutine relax(u, n)
  integer :: n, i, j
  real :: u(0:n + 1, n)
  do j = 2, n
    do i = 1, n
      u(i, j) = u(i - 1, j) + u(i + 1, j - 1)
    end do
  end do
end subroutine

! PARALLELIZE: do i = 1, n [independent, prepares]
! PARALLELIZE-NEXT: aOld(i+1) = a(i+1)
! PARALLELIZE: a(i) = aOld(i+1)
subroutine shift(a, n)
  integer :: n, i
  real :: a(n + 1)
  do i = 1, n
    a(i) = a(i + 1)
  end do
end subroutine

! PARALLELIZE: do i = 1, min(p-1,n) [distinct stores to a]
! PARALLELIZE: a(p) = a(p)/a(p)
subroutine normalize(a, n, p)
  integer :: n, p, i
  real :: a(n)
  do i = 1, n
    a(i) = a(i)/a(p)
  end do
end subroutine

! PARALLELIZE: do i = 1, n [by levels in x]
subroutine substitute(x, parent, n)
  integer :: n, parent(n), i
  real :: x(n)
  do i = 1, n
    x(i) = x(i)/2 + x(parent(i))
  end do
end subroutine
