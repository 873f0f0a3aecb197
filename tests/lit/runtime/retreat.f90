! Under `auto`, a heavy loop goes to the device in each step. The host's sweep after it makes so many calls that
! all data goes home and the tracking stops, in the middle of a procedure. The answers are gfortran's.
! RUN: gfortran -O2 %s -o %t.theirs && %t.theirs > %t.expected
! RUN: %f90cuda --no-gpu -O2 %s -o %t
! RUN: env F90CUDA_AUTO_DEVICE=sim XDG_CACHE_HOME=/nonexistent F90CUDA_PROFILE=1 %t > %t.actual 2> %t.profile
! RUN: diff %t.expected %t.actual
! RUN: FileCheck %s < %t.profile
! RUN: not grep 'foreign code' %t.profile
! CHECK-DAG: sim: the GPU is faster
! CHECK-DAG: its launcher has often been called in vain
! CHECK-DAG: whose call began while the GPU was not in use
program retreat
  implicit none
  integer, parameter :: n = 20000
  integer :: table(n), field(n), step, i
  do i = 1, n
    table(i) = mod(7*i, 13)
    field(i) = i
  end do
  do step = 1, 3
    call advance(table, field, n)
    print *, field(1), field(n/2), field(n)
  end do
end program

subroutine advance(table, field, n)
  implicit none
  integer :: n, table(n), field(n), work(64), i, round, total
  call mix(table, field, n)
  total = 0
  do round = 1, 1000000
    call stir(work, 3 + mod(round, 2), round)
    total = mod(total + work(2), 1009)
  end do
  field(1) = field(1) + total
  call mix(table, field, n)
end subroutine

subroutine mix(table, field, n)
  implicit none
  integer :: n, table(n), field(n), i, k
  do i = 1, n
    do k = 1, 400
      field(i) = mod(31*field(i) + table(i) + k, 10007)
    end do
  end do
end subroutine

subroutine stir(work, n, seed)
  implicit none
  integer :: n, work(n), seed, i
  do i = 1, n
    work(i) = mod(seed + i, 97)
  end do
end subroutine
