! The listings after lowering, and after each pass that simplifies.
! RUN: rm -rf %t && mkdir %t && cd %t && %f90cuda --no-gpu -c --emit-passes=. %s
! RUN: FileCheck %s --check-prefix=LOWER < simplify.*[0-9]-lower.txt
! RUN: FileCheck %s --check-prefix=LIVENESS < simplify.*[0-9]-liveness.txt
! RUN: FileCheck %s --check-prefix=TEMPORARY-SIZES < simplify.*[0-9]-temporary-sizes.txt
! RUN: FileCheck %s --check-prefix=MERGES < simplify.*[0-9]-merges.txt
! RUN: FileCheck %s --check-prefix=STRUCTURE-JUMPS < simplify.*[0-9]-structure-jumps.txt
! RUN: FileCheck %s --check-prefix=CLAMPS < simplify.*[0-9]-clamps.txt
! RUN: FileCheck %s --check-prefix=KNOWN-VALUES < simplify.*[0-9]-known-values.txt
! RUN: FileCheck %s --check-prefix=DEAD-CODE < simplify.*[0-9]-dead-code.txt
! RUN: FileCheck %s --check-prefix=FINAL-VALUES < simplify.*[0-9]-final-values.txt
! RUN: FileCheck %s --check-prefix=INDUCTIONS < simplify.*[0-9]-inductions.txt
! RUN: FileCheck %s --check-prefix=BLOCK-NUMBERS < simplify.*[0-9]-block-numbers.txt
! RUN: FileCheck %s --check-prefix=COPIES < simplify.*[0-9]-copies.txt
! RUN: FileCheck %s --check-prefix=OFFER < simplify.*[0-9]-offer.txt
! RUN: FileCheck %s --check-prefix=SETTLE < simplify.*[0-9]-settle.txt
! RUN: FileCheck %s --check-prefix=STATIC-LOCALS < simplify.*[0-9]-static-locals.txt
! RUN: FileCheck %s --check-prefix=COUNTABLE-TRIPS < simplify.*[0-9]-countable-trips.txt

! LOWER: do i = 1, n
! LOWER-NEXT:   twice = 2.0*b(i)
! LOWER-NEXT:   t = twice
! LOWER-NEXT:   a(i) = t
! LIVENESS: host real(4) t{{$}}
! LIVENESS-NEXT: host real(4) a(1:aExtent1) [live after]
subroutine lowering(a, b, n)
  integer :: n, i
  real :: a(n), b(n), t
  do i = 1, n
    t = twice(b(i))
    a(i) = t
  end do
contains
  real function twice(x)
    real, intent(in) :: x
    twice = 2*x
  end function
end subroutine

! TEMPORARY-SIZES: declare copied(1:5)
subroutine window(a, b, n)
  integer :: n, i
  real :: a(n), b(n)
  do i = 1, n
    a(i) = sum(copied(b(max(1, i - 2):min(n, i + 2))))
  end do
contains
  function copied(x)
    real, intent(in) :: x(:)
    real :: copied(size(x))
    copied = x
  end function
end subroutine

! MERGES: if h(i)>most
! MERGES-NEXT:   most = h(i)
subroutine peak(h, n, most)
  integer :: n, i, h(n), most
  do i = 1, n
    most = merge(h(i), most, h(i) > most)
  end do
end subroutine

! STRUCTURE-JUMPS: if .not.c(i)>0
! STRUCTURE-JUMPS-NEXT:   c(i) = 7
subroutine jumping(c, n)
  integer :: n, i, c(n)
  do i = 1, n
    if (c(i) > 0) goto 30
    c(i) = 7
30  continue
  end do
end subroutine

! KNOWN-VALUES: read loElement = lo(1)
! KNOWN-VALUES: do i = loElement, loElement_2
! KNOWN-VALUES-NEXT:   m = i-1
! KNOWN-VALUES-NEXT:   p(i) = q(i-1)
! DEAD-CODE: do i = loElement, loElement_2
! DEAD-CODE-NEXT:   p(i) = q(i-1)
subroutine shifted(p, q, lo, n)
  integer :: lo(2), n, i, m
  real :: p(n), q(n)
  do i = lo(1), lo(2)
    m = i - 1
    p(i) = q(m)
  end do
end subroutine

! INDUCTIONS:   z(k+(i-1)*2+2) = 0.0
! INDUCTIONS-NEXT: k = k+max(n,0)*2
subroutine counted(z, n, k)
  integer :: n, i, k
  real :: z(*)
  do i = 1, n
    k = k + 2
    z(k) = 0
  end do
end subroutine

! SETTLE: require .not.debug
! SETTLE-NEXT: body [may well decline]
! SETTLE-NEXT:   do i = 1, n
! SETTLE-NEXT:     y(i) = 0.0
subroutine chatty(y, n, debug)
  integer :: n, i
  logical :: debug
  real :: y(n)
  do i = 1, n
    if (debug) print *, i
    y(i) = 0
  end do
end subroutine

! STATIC-LOCALS: temporary real(4) w(1:50000)
! STATIC-LOCALS-NEXT: require .not.(-1)*m>=-39
subroutine large_local(u, n, m)
  integer :: n, m, j
  real :: u(n)
  do j = 1, n
    u(j) = filled(j)
  end do
contains
  real function filled(j)
    integer :: j, i
    real :: w(50000)
    do i = 1, m
      w(i) = i*j
    end do
    filled = w(40)
  end function
end subroutine

! COUNTABLE-TRIPS: require last<2305843009213693952.and.last>-2305843009213693952
subroutine strided(v, last)
  integer(8) :: last, far
  real :: v(*)
  do far = 1, last, 3
    v(far) = 0
  end do
end subroutine

! BLOCK-NUMBERS: do block = 0, max((n+width-1)/width,0)-1
! BLOCK-NUMBERS-NEXT:   starts(block+1) = block*width+1
subroutine blocked(starts, n, width)
  integer :: n, width, starts(*), first
  do first = 1, n, width
    starts((first - 1)/width + 1) = first
  end do
end subroutine

! COPIES: do term = 1, n
! COPIES-NEXT:   total = total+term
subroutine through_result(total, n)
  integer :: total, n, term
  do term = 1, n
    total = plus(total, term)
  end do
contains
  integer function plus(left, right)
    integer, intent(in) :: left, right
    plus = left + right
  end function
end subroutine

! OFFER: for the link
! OFFER: offer loc(planes(1,1)) [written]
subroutine waiting(planes, n)
  integer :: n, j
  real :: planes(8, n)
  do j = 1, n
    call elsewhere(planes(1, j))
  end do
end subroutine

! CLAMPS: last = min(first+7,n)
! CLAMPS-NEXT: do i = first, last
subroutine clamped(a, n)
  integer :: n, first, last, i
  real :: a(n)
  do first = 1, n, 8
    last = first + 7
    if (last > n) last = n
    do i = first, last
      a(i) = first
    end do
  end do
end subroutine

! FINAL-VALUES: flagged(i) = 0.0
! FINAL-VALUES-NEXT: if
! FINAL-VALUES-NEXT:   flag = 0
subroutine final_value(flagged, n, flag)
  integer :: n, flag, i
  real :: flagged(n)
  do i = 1, n
    flag = 1
    flagged(i) = 0
    flag = 0
  end do
end subroutine
