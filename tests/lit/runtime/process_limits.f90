! Threads start under a huge stack limit, OMP_PROC_BIND does not bind a program without OpenMP, and a program
! that is linked with -static never opens the CUDA driver.
! UNSUPPORTED: sanitizers
! RUN: %f90cuda --no-gpu -O2 %s -o %t
! RUN: (ulimit -s 1000000000 || true; env F90CUDA_TARGET=cpu OMP_NUM_THREADS=3 %t) | FileCheck %s
! RUN: env OMP_PROC_BIND=true %t | grep Cpus_allowed_list > %t.ours
! RUN: grep Cpus_allowed_list /proc/self/status | diff - %t.ours
! RUN: %f90cuda --no-gpu -O2 -static %s -o %t.static
! RUN: env F90CUDA_TARGET=cpu OMP_NUM_THREADS=3 %t.static | FileCheck %s
! RUN: not env F90CUDA_TARGET=gpu %t.static 2>&1 | FileCheck %s --check-prefix STATIC
! CHECK: sum 50005000
! CHECK: Threads:{{.}}3
! STATIC: no GPU can be used: a program that is linked with -static
program process_limits
  implicit none
  integer :: a(10000), i, status
  character(200) :: line
  do i = 1, size(a)
    a(i) = i
  end do
  print '(a, i0)', 'sum ', sum(a)
  open (10, file='/proc/self/status', action='read')
  do
    read (10, '(a)', iostat=status) line
    if (status /= 0) exit
    print '(a)', trim(line)
  end do
end program
