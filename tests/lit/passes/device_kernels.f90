! The listings after the passes on a device's kernels.
! RUN: rm -rf %t && mkdir %t && cd %t && %f90cuda --no-gpu -c --emit-passes=. %s
! RUN: FileCheck %s --check-prefix=LOCAL-BINS < device_kernels.*[0-9]-local-bins.txt
! RUN: FileCheck %s --check-prefix=LAYOUT < device_kernels.*[0-9]-layout.txt
! RUN: FileCheck %s --check-prefix=HOIST-LOADS < device_kernels.*[0-9]-hoist-loads.txt
! RUN: FileCheck %s --check-prefix=SHARE-LOADS < device_kernels.*[0-9]-share-loads.txt
! RUN: FileCheck %s --check-prefix=LOAD-EARLY < device_kernels.*[0-9]-load-early.txt
! RUN: FileCheck %s --check-prefix=ALIGN < device_kernels.*[0-9]-align.txt
! RUN: FileCheck %s --check-prefix=PREFETCH < device_kernels.*[0-9]-prefetch.txt
! RUN: FileCheck %s --check-prefix=SPECULATE < device_kernels.*[0-9]-speculate.txt
! RUN: FileCheck %s --check-prefix=PIPELINE-LOOPS < device_kernels.*[0-9]-pipeline-loops.txt

! LAYOUT: schedule: device map [lanes 2, batch 4]
! LAYOUT-NEXT: streams: store a(i+1), load b(i+1), load c(i+1)
subroutine triad(a, b, c, n)
  integer :: n
  real(8) :: a(n), b(n), c(n)
  a = b + 3*c
end subroutine

! HOIST-LOADS:   xOwn = x(i)
! HOIST-LOADS-NEXT: do j = 1, n
! HOIST-LOADS-NEXT:   if j/=i
! HOIST-LOADS-NEXT:     f(i) = f(i)*(x(j)-xOwn)+1.0
subroutine pairs(x, f, n)
  integer :: n, i, j
  real :: x(n), f(n)
  do i = 1, n
    do j = 1, n
      if (j /= i) f(i) = f(i)*(x(j) - x(i)) + 1
    end do
  end do
end subroutine

! SHARE-LOADS: massBefore = mass(i)
! SHARE-LOADS-NEXT: do k = 1, 3
! SHARE-LOADS-NEXT:   v(k,i) = v(k,i)/massBefore
subroutine components(v, mass, n)
  integer :: n, i, k
  real :: v(3, n), mass(n)
  do i = 1, n
    do k = 1, 3
      v(k, i) = v(k, i)/mass(i)
    end do
    mass(i) = 1
  end do
end subroutine

! LOAD-EARLY: qBefore = q(i,j)
! LOAD-EARLY-NEXT: p(i,j) = p(i,j)+1.0
! LOAD-EARLY-NEXT: q(i,j) = 2.0*qBefore
! ALIGN: aligned on: p(1,1)
subroutine two_fields(p, q, n)
  integer :: n, i, j
  real :: p(n, n), q(n, n)
  do j = 1, n
    do i = 1, n
      p(i, j) = p(i, j) + 1
      q(i, j) = 2*q(i, j)
    end do
  end do
end subroutine

! PREFETCH: prefetches: density(i-1,j)
subroutine upwind(flux, speed, density, n)
  integer :: n, i, j, donor
  real :: flux(n, n), speed(n, n), density(0:n, n)
  do j = 1, n
    do i = 1, n
      if (speed(i, j) > 0) then
        donor = i - 1
      else
        donor = i
      end if
      flux(i, j) = speed(i, j)*density(donor, j)
    end do
  end do
end subroutine

! SPECULATE: speculates
! SPECULATE-NEXT: body
! SPECULATE-NEXT:   share(i) = speculation.quotient(100,whole(i))
subroutine checked(share, whole, n)
  integer :: n, i, share(n), whole(n)
  do i = 1, n
    share(i) = 100/whole(i)
    if (share(i) < 0) stop 1
  end do
end subroutine

! PIPELINE-LOOPS: wAhead({{.*}}) = w(i,
! PIPELINE-LOOPS: t(i,k) = [[LATEST:tOwn.*]]
! PIPELINE-LOOPS-NEXT: tNext = [[LATEST]]
subroutine sweep(t, w, n, m)
  integer :: n, m, i, k
  real :: t(n, m), w(n, m)
  do i = 1, n
    do k = 2, m
      t(i, k) = t(i, k - 1)*w(i, k)
    end do
  end do
end subroutine

! LOCAL-BINS: tallyOwn(bin) = 0
! LOCAL-BINS: if tallyOwn(bin)/=0
! LOCAL-BINS-NEXT: tally(bin) = tally(bin)+tallyOwn(bin)
subroutine batches(n, total)
  integer :: n, total, tally(0:9), batch, draw, seed
  tally = 0
  do batch = 1, n
    seed = batch
    do draw = 1, n
      seed = mod(75*seed + 74, 65537)
      total = total + seed
      tally(mod(seed, 10)) = tally(mod(seed, 10)) + 1
    end do
  end do
  total = total + maxval(tally)
end subroutine
