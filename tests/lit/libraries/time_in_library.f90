! The runtime passes these calls on. The profile gives their time to the library, and not to the runtime.
! REQUIRES: lapack
! UNSUPPORTED: sanitizers, conda
! RUN: %f90cuda --no-gpu -O2 %s -lblas -o %t
! RUN: env F90CUDA_PROFILE=1 %t 2>&1 | FileCheck %s
program time_in_library
  implicit none
  integer, parameter :: n = 500
  real(8), allocatable :: a(:, :), c(:, :)
  real :: start, now
  allocate (a(n, n), c(n, n), source=1d0)
  call cpu_time(start)
  now = start
  do while (now - start < 0.3)
    ! CHECK: time_in_library.f90:{{.*}}, in lib{{[a-z]*}}blas
    call dgemm('n', 'n', n, n, n, 1d0, a, n, a, n, 0d0, c, n)
    call cpu_time(now)
  end do
  print *, c(1, 1)
end program
