! OpenACC's routines find a device although no directive has run as written, and ACC_INIT finds none.
! RUN: %compare %s --flags '-O2 -cpp -fopenacc -foffload=disable'
! RUN: %compare %s --flags '-O2 -cpp -fopenacc -foffload=disable -DINIT'
! RUN: %compare %s --flags '-O2 -cpp -fopenacc -foffload=disable -DUNSEEN'
! RUN: %f90cuda --no-gpu -c --explain -cpp -fopenacc %s -o %t.o 2>&1 | FileCheck %s
! CHECK: file left to gfortran: {{.*}}'-foffload=disable' prevents
program openacc_routines
  use openacc
  implicit none
  integer, parameter :: n = 300
  integer :: a(n, n), i, j
  procedure(), pointer :: finish
  external :: acc_wait_all_h
  a = 1
#ifdef INIT
  call acc_init(acc_device_host)
#endif
#ifdef UNSEEN
  finish => acc_wait_all_h
  !$acc enter data copyin(a)
  call finish()
#endif
  do j = 1, n ! parallel
    !$acc parallel loop async(1)
    do i = 1, n
      a(i, j) = a(i, j) + i*j
    end do
  end do
  if (acc_async_test(1)) call acc_wait_all()
  print *, sum(a)
  call acc_delete(a)
  call starts_with_directive
  print *, sum(a)
contains
  subroutine starts_with_directive
    integer :: row, column
    !$acc kernels async(2)
    do column = 1, n ! parallel
      do row = 1, n
        a(row, column) = row + column
      end do
    end do
    !$acc end kernels
  end subroutine
end program
