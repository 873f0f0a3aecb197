! The host weighs a sparse row by its own bounds, so short rows cost no calls, and do not keep later loops from threads.
! RUN: %compare %s
! RUN: %f90cuda --no-gpu -O2 %s -o %t
! RUN: env F90CUDA_TARGET=sim F90CUDA_VERIFY=1 %t
! RUN: env F90CUDA_TARGET=auto F90CUDA_PROFILE=1 %t 2>&1 | FileCheck %s --implicit-check-not='in vain'
! CHECK: bounds_from_elements.f90:[[# @LINE + 23]]-
program bounds_from_elements
  implicit none
  integer, allocatable :: first(:)
  real(8), allocatable :: values(:)
  real(8) :: carried
  integer :: rows, i, k
  rows = 3000 + command_argument_count()
  allocate (values(400*rows), source=1d0)
  allocate (first(rows + 1))
  do i = 1, rows + 1
    first(i) = merge(size(values) + 1, 3*i - 2, i > rows) ! parallel
  end do
  carried = 0
  do i = 1, rows
    if (i == rows) print *, carried
    carried = mod(carried + values(3*i - 2), 7d0)
    call scale_row(i)
  end do
  print *, values(1), values(size(values))
contains
  subroutine scale_row(row)
    integer, intent(in) :: row
    do k = first(row), first(row + 1) - 1
      values(k) = values(k)*carried + 1 ! parallel
    end do
  end subroutine
end program
