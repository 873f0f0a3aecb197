! F90CUDA_VERIFY finds a false promise of independence, and F90CUDA_SERIAL turns the region off.
! RUN: %f90cuda --no-gpu -O2 %s -o %t && gfortran -O2 %s -o %t.reference
! RUN: export F90CUDA_TARGET=sim
! RUN: F90CUDA_VERIFY=1 not %t 1 2>&1 | FileCheck %s --check-prefix=GRID
! RUN: F90CUDA_VERIFY=1 not %t 2 2>&1 | FileCheck %s --check-prefix=COMPONENT
! RUN: F90CUDA_VERIFY=1 not %t 3 2>&1 | FileCheck %s --check-prefix=DUMMY
! RUN: F90CUDA_VERIFY=1 F90CUDA_VERIFY_TOLERANCE=2 %t 1 2>&1 | grep 'note: verified'

! RUN: %t.reference 1 > %t.expected
! RUN: %t 1 | not diff %t.expected -
! RUN: F90CUDA_SERIAL=verify.f90 %t 1 | diff %t.expected -
! RUN: F90CUDA_SERIAL=other.f90:3,trust/verify.f90:37 %t 1 2> %t.messages | diff %t.expected -
! RUN: grep "warning: F90CUDA_SERIAL has 'other.f90:3', but no region there was reached" %t.messages
! RUN: F90CUDA_SERIAL=verify.f90:1-33,ify.f90,verify.f90:42-99 %t 1 | not diff %t.expected -
! RUN: F90CUDA_SERIAL=verify.f90:9-x not %t 1 2>&1 | grep "has 'verify.f90:9-x', but takes FILE"
! RUN: F90CUDA_VERIFY=yes not %t 1 2>&1 | grep "F90CUDA_VERIFY is 'yes', but must be 0 or 1"
! RUN: F90CUDA_VERIFY_TOLERANCE=-1 not %t 1 2>&1 | grep "F90CUDA_VERIFY_TOLERANCE is '-1'"
program verify
  implicit none
  type :: body
    integer :: tag(2)
    complex :: z(2)
  end type
  type(body) :: bodies(-5:60)
  real(8) :: u(0:40, -2:50)
  integer :: counts(100), from(100), i, j
  character :: which
  call get_command_argument(1, which)
  from = [(i - 1, i=1, 100)]
  u = 1
  counts = 1
  select case (which)
  case ('1')
    ! GRID: error: {{.*}}verify.f90:[[@LINE+2]]-[[@LINE+6]]: u({{[0-9]+}}, 2) is 1.5 on sim, but 2 in the original
    !f90cuda parallel
    do j = 1, 50
      do i = 3, 40
        u(i, j) = u(i, from(j)) + 0.5d0
      end do
    end do
  case ('2')
    bodies = body(7, (1, -1))
    ! COMPONENT: bodies({{[0-9]+}})%z(2) is (2, -2) on sim, but ({{[0-9]+}}, -{{[0-9]+}}) in the original code
    !f90cuda parallel
    do i = 1, 60
      bodies(i)%z(2) = bodies(from(i))%z(2) + (1, -1)
    end do
  case default
    call add_up(counts, from, 100)
  end select
  print *, sum(u), sum(counts)
contains
  subroutine add_up(x, before, n)
    integer :: n, x(*), before(n), k
    ! DUMMY: x({{[0-9]+}}) is 2 on sim, but {{[0-9]+}} in the original code{{$}}
    !f90cuda parallel
    do k = 2, n
      x(k) = x(before(k)) + 1
    end do
  end subroutine
end program
