! RUN: %compare %S/Inputs/library.f90 %s
! RUN: rm -rf %t && mkdir %t && cd %t
! RUN: %f90cuda --no-gpu --explain -c %S/Inputs/library.f90 %s 2>&1 | FileCheck %s
program other_files
  use library
  implicit none
  integer :: a(200), i
  call prepare()
  do i = 1, 200
    a(i) = scaled(i) ! parallel
  end do
  do i = 1, 200
    a(i) = a(i) + hidden(i) ! parallel
  end do
  ! CHECK: other_files.f90:[[@LINE+1]]:{{.*}} 'counted' keeps state in 'calls'
  do i = 1, 200
    a(i) = a(i)*counted() ! serial: saved-state
  end do
  call report()
contains
  ! The region above uses 'factor' too, which must keep its name here.
  subroutine report()
    print *, a(::23), factor
  end subroutine
end program
