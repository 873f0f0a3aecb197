! RUN: %f90cuda --no-gpu --explain -O2 %s -o %t 2>&1 | FileCheck %s --check-prefix=REMARK
! RUN: env F90CUDA_TARGET=sim %t | FileCheck %s
! RUN: env F90CUDA_TARGET=cpu %t | FileCheck %s
program locality
  implicit none
  integer :: a(100), i, own, start, pair(2), total, largest
  own = -1
  start = 10
  total = 0
  largest = 0
  ! REMARK: locality.f90:[[@LINE+1]]:{{.*}} runs in parallel
  do concurrent (i = 1:100) local(own, pair) local_init(start) reduce(+:total) reduce(max:largest)
    own = 2*i
    start = start + own
    pair = [start, 1]
    a(i) = sum(pair)
    total = total + a(i)
    largest = max(largest, own)
  end do
  ! CHECK: -1 10 211 11200 200
  print '(*(i0, 1x))', own, start, a(100), total, largest
end program
