! More than 2**31 elements, in one dimension and in two whose indices are default integers.
! RUN: %f90cuda --no-gpu -O2 %s -o %t
! RUN: F90CUDA_TARGET=cpu OMP_NUM_THREADS=2 F90CUDA_PROFILE=%t.cpu.json %t whole | FileCheck %s --check-prefixes=CHECK,WHOLE
! RUN: F90CUDA_TARGET=sim F90CUDA_PROFILE=%t.sim.json %t | FileCheck %s
! RUN: not grep '"serial": [1-9]' %t.cpu.json %t.sim.json
program huge_arrays
  implicit none
  integer, parameter :: side = 46400
  integer(1), allocatable, target :: line(:)
  integer(1), pointer, contiguous :: square(:, :)
  integer(8) :: n, i, total
  integer :: j
  n = int(side, 8)**2
  allocate (line(n))
  square(1:side, 1:side) => line

  ! sim takes minutes to visit every element.
  if (command_argument_count() > 0) then
    line = 1
    line(n - 5) = 3
    ! WHOLE: 2152959999 2152959995
    print *, count(line == 1, kind=8), maxloc(line, kind=8)
  end if

  do i = 2_8**31 - 999, n
    line(i) = int(mod(i, 100_8), 1)
  end do
  do j = side - 99, side
    square(side, j) = square(side - 1, j) + 2_1
  end do
  total = 0
  do i = n, 2_8**31, -side
    total = total + line(i)
  end do
  ! CHECK: 10100 49 101
  print *, total, line(2_8**31 + 1), square(side, side)
end program
