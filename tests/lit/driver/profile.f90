! The table names each transfer's array and what asked for it, and says whether the machine was tuned.
! UNSUPPORTED: sanitizers
! RUN: %f90cuda --no-gpu -O2 -g %s -o %t
! RUN: XDG_CACHE_HOME=%t.none F90CUDA_TARGET=sim F90CUDA_PROFILE=1 %t 2>&1 >/dev/null | FileCheck %s
! RUN: strip -g %t -o %t.bare
! RUN: F90CUDA_TARGET=sim F90CUDA_PROFILE=1 %t.bare 2>&1 | FileCheck %s --check-prefix=BARE
! RUN: PATH=%t.none F90CUDA_TARGET=sim F90CUDA_PROFILE=1 %t 2>&1 | FileCheck %s --check-prefix=NO-TOOL
! RUN: XDG_CACHE_HOME=%t.cache f90cuda-tune --quick --no-gpu --json | %python -m json.tool >/dev/null
! RUN: XDG_CACHE_HOME=%t.cache F90CUDA_PROFILE=1 %t 2>&1 | grep 'target auto, tuned'
program profile
  implicit none
  real(8), allocatable :: field(:)
  integer :: i, step
  allocate (field(100000))
  field = 1
  do step = 1, 5
    ! CHECK: target sim, not tuned
    ! CHECK: 0 0 0 5 {{.*}}profile.f90:[[@LINE+2]]-[[@LINE+4]]
    ! CHECK-NEXT: 5 sim: F90CUDA_TARGET says so
    do i = 1, size(field)
      field(i) = field(i) + step
    end do
    ! CHECK: what asked for it
    ! CHECK-NEXT: 4.000 5 host field, the host at profile.f90:[[@LINE+3]]
    ! BARE: host field, the host in {{MAIN__|main}} (-g shows the line)
    ! NO-TOOL: host field, the host, which reads it
    print *, field
  end do
end program
