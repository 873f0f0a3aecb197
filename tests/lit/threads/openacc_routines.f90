! gfortran's OpenACC library has a device just when a directive would have run. Without one ACC_WAIT_ALL
! crashes, and ACC_INIT does after the program's first directive. ACC_SHUTDOWN takes the device away again.
! RUN: %compare %S/Inputs/openacc_callees.f %s --flags '-fopenacc -foffload=disable'
! RUN: rm -rf %t && mkdir %t && cd %t
! RUN: %f90cuda --no-gpu -c --explain -fopenacc %S/Inputs/openacc_callees.f 2>&1 | FileCheck %s
! CHECK: file left to gfortran: {{.*}}'-foffload=disable' prevents
program openacc_routines
  use openacc
  use openacc_callees
  implicit none
  integer, parameter :: n = 300
  integer :: a(n, n), b(n, n), i, j, step
  a = 1

  do j = 1, n
    if (a(1, j) < 0) then ! serial: inner-openacc
      !$acc update self(a)
    end if
    a(:, j) = j
  end do
  call restart

  do j = 1, n
    b(1, j) = 0 ! serial: inner-openacc
    !$acc parallel loop async(1)
    do i = 1, n ! parallel
      a(i, j) = a(i, j) + i*j
    end do
  end do
  call finish

  ! These two are fused.
  do j = 1, n ! parallel
    do i = 1, n
      b(i, j) = a(i, j) - i
    end do
  end do
  !$acc parallel loop collapse(2)
  do j = 1, n ! parallel
    do i = 1, n
      a(i, j) = b(i, j) + j
    end do
  end do
  call finish

  !$acc data copy(a)
  do j = 1, n ! parallel
    !$acc parallel loop
    do i = 1, n
      a(i, j) = a(i, j) - j
    end do
  end do
  !$acc end data
  call finish

  do step = 2, 4
    a(step, 1) = a(step - 1, 1)
    select case (step)
    case (3)
      !$acc wait
    end select
  end do
  call finish

  do j = 1, n
    call add_index(a(:, j), n) ! serial: inner-openacc
  end do
  call finish

  do j = 1, n
    call negate(a(1, j), n)
  end do
  call finish

  call add_index(a(:, 1), 2)
  call finish

  call only_waits
  call finish
contains
  subroutine finish
    procedure(), pointer :: unseen
    external :: acc_wait_all_h
    unseen => acc_wait_all_h
    call unseen()
    if (acc_async_test(1)) call acc_wait_all()
    call acc_delete(a)
    print *, sum(int(a, 8))
    call restart
  end subroutine

  subroutine restart
    call acc_init(acc_device_host)
    call acc_shutdown(acc_device_host)
  end subroutine
end program
