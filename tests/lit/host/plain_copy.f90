! While nothing is on a device, a loop runs as a copy without notices, at the user's lines.
! RUN: %compare %s --args 3
! RUN: %compare %s --args 300
! RUN: rm -rf %t.code && %f90cuda --no-gpu -g --emit=%t.code %s -o %t
! RUN: grep -v '^#' %t.code/plain_copy.host.f90 | FileCheck %s
! RUN: not %t -3 2>&1 | FileCheck %s --check-prefix=FAILS
program plain_copy
  implicit none
  type point
    integer :: x(2)
  end type
  type(point), allocatable :: points(:)
  integer :: n, i, step
  character(9) :: text
  call get_command_argument(1, text)
  read (text, *) n
  allocate (points(abs(n)), source=point([1, 2]))
  do step = 1, 3
    ! CHECK: {{^ *}}if (f90cuda_resident == 0) then
    ! CHECK-NEXT: do i = 1, size(points)
    ! CHECK-NEXT: associate
    ! CHECK-NEXT: p%x = p%x + i
    do i = 1, size(points) ! parallel
      associate (p => points(i))
        p%x = p%x + i
        ! FAILS: plain_copy.f90:[[@LINE+1]]
        if (p%x(1) > 0 .and. n < 0) error stop 'negative'
      end associate
    end do
    ! A name cannot be given twice.
    ! CHECK-NOT: {{^ *}}if (f90cuda_resident == 0) then
    named: do i = 1, size(points) ! parallel
      associate (p => points(i))
        p%x = mod(p%x*3, 1001)
      end associate
    end do named
  end do
  ! CHECK: {{^ *}}end do named
  ! CHECK: {{^ *}}if (f90cuda_resident == 0) then
  ! CHECK-NEXT: {{^ *}}do {{ *}}i
  ! CHECK-NEXT: associate
  do 10 step = 1, 2
    do 10, i = 2, size(points)
      associate (p => points(i))
        p%x = mod(p%x*points(i - 1)%x, 997)
      end associate
10 continue
  print *, points(1), points(abs(n))
end program
