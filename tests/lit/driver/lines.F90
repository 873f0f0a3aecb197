! Errors, backtraces and debug information name the user's file and lines.
!
! RUN: rm -rf %t && mkdir %t && cd %t && cp %s lines.F90
! RUN: %f90cuda --no-gpu -g lines.F90
! RUN: not env F90CUDA_TARGET=sim ./a.out 2>&1 | FileCheck %s
! RUN: not env F90CUDA_TARGET=serial ./a.out 2>&1 | FileCheck %s
! RUN: llvm-dwarfdump --debug-info --debug-line a.out | FileCheck %s --check-prefix=DWARF --implicit-check-not=host.f90
! DWARF: DW_AT_name ("lines.F90")
!
! As a build system does it, in two steps:
! RUN: %f90cuda -E lines.F90 -o lines-pp.f90 && %f90cuda --no-gpu -g -fpreprocessed lines-pp.f90
! RUN: not env F90CUDA_TARGET=sim ./a.out 2>&1 | FileCheck %s
#define N 1000
subroutine fail(a)
  integer :: a(N)
  integer, allocatable :: b(:)
  a = a + 1
  allocate (b(a(1)))
  ! CHECK: At line [[@LINE+2]] of file lines.F90
  ! CHECK: at {{.*}}lines.F90:[[@LINE+1]]
  allocate (b(a(2)))
end subroutine

program lines
  integer :: a(N), i
  do i = 1, N
    a(i) = i
  end do
  ! CHECK: at {{.*}}lines.F90:[[@LINE+1]]
  call fail(a)
end program
