! F90CUDA_VERIFY allows for rounding, and the program goes on with the original code's results.
! RUN: %f90cuda --no-gpu -O2 %s -o %t && gfortran -O2 %s -o %t.reference && %t.reference > %t.expected
! RUN: export F90CUDA_VERIFY=1 OMP_NUM_THREADS=3
! RUN: F90CUDA_TARGET=sim %t 2> %t.messages | diff %t.expected -
! RUN: FileCheck %s < %t.messages
! RUN: F90CUDA_TARGET=cpu %t | diff %t.expected -
! RUN: %t | diff %t.expected -
! RUN: F90CUDA_TARGET=sim F90CUDA_VERIFY_TOLERANCE=0 not %t 2>&1 | FileCheck %s --check-prefix=EXACT
program verify_rounding
  implicit none
  real, allocatable :: x(:), m(:, :), p(:, :), kept(:)
  real(8) :: wave(1000), total
  integer :: i
  allocate (x(1000000), m(40, 40))
  call random_seed(put=[(i, i=1, 64)])
  call random_number(x)
  call random_number(m)
  x = 0.1 + x/100
  ! CHECK-NOT: SUM
  ! EXACT: error: {{.*}}:[[@LINE+1]]: SUM(...) is {{[0-9.]+}} on sim, but {{[0-9.]+}} in the original code
  print *, sum(x)

  ! gfortran gives these new storage.
  p = m
  p = matmul(m, m)
  kept = pack(x, x > 0.109)
  print *, p(3, 4), size(kept), kept(7)

  wave = [(2000*sin(i*8*atan(1d0)/1000), i=1, 1000)]
  print *, wave(10)
  total = 0
  ! CHECK: warning: {{.*}}:[[@LINE+1]]-[[@LINE+3]]: total is {{.*}}; that may be rounding, if it came from values near 1e+03
  do i = 1, 1000
    total = total + wave(i)
  end do
  print *, total
  ! CHECK-NEXT: note: verified {{[1-9][0-9]*}} executions of {{[1-9][0-9]*}} regions{{$}}
end program
