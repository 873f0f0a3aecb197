! Blocks of columns whose sweeps have error branches, or an IF chain with no ELSE, still get a thread for each column.
! RUN: %compare %s
! RUN: rm -rf %t && mkdir %t && cd %t && %f90cuda --no-gpu -c --emit-passes=. %s
! RUN: FileCheck %s < checked_columns.*[0-9]-plan.txt
module sweeps
  implicit none
contains
  subroutine with_error(width, levels, t, place, table)
    integer, intent(in) :: width, levels, place(width), table(10)
    real, intent(inout) :: t(width, levels)
    real :: flux(width)
    integer :: i, k
    flux = 0
    do k = 1, levels
      do i = 1, width
        if (place(i) > 10) then
          print *, 'no such place', place(i), k, sum(t)
          return
        end if
        flux(i) = flux(i) + table(place(i))
      end do
      do i = 1, width
        t(i, k) = t(i, k) + flux(i)
      end do
    end do
  end subroutine

  subroutine with_chain(width, levels, t)
    integer, intent(in) :: width, levels
    real, intent(inout) :: t(width, levels)
    real :: flux(width), rate
    integer :: i, k
    flux = 0
    do k = 1, levels
      do i = 1, width
        if (t(i, k) < 5) then
          rate = 1
        else if (t(i, k) >= 5 .and. t(i, k) < 20) then
          rate = 2
        else if (t(i, k) >= 20) then
          rate = 3
        end if
        flux(i) = flux(i) + rate
      end do
      do i = 1, width
        t(i, k) = flux(i)
      end do
    end do
  end subroutine
end module

program checked_columns
  use sweeps
  implicit none
  real, allocatable :: t(:, :, :)
  integer, allocatable :: place(:, :)
  integer :: table(10), width, block, i, k, pass
  width = 16 + command_argument_count()
  allocate (t(width, 12, 100), place(width, 100))
  table = [(mod(3*i, 4), i=1, 10)]
  do concurrent(i=1:width, k=1:12, block=1:100)
    t(i, k, block) = mod(i*k + block, 29)
    if (k == 1) place(i, block) = mod(i + block, 10) + 1
  end do
  do pass = 1, 2
    ! CHECK: == line [[@LINE+3]], in parallel
    ! CHECK: parallel block
    ! CHECK-NEXT: parallel i
    do block = 1, 100
      call with_error(width, 12, t(:, :, block), place(:, block), table) ! parallel
    end do
    print *, sum(t)
    ! CHECK: == line [[@LINE+3]], in parallel
    ! CHECK: parallel block
    ! CHECK-NEXT: parallel i
    do block = 1, 100
      call with_chain(width, 12, t(:, :, block)) ! parallel
    end do
    print *, sum(t)
    ! The second pass takes the error branch, and has a value that no test of the chain lets through.
    place(3, 50) = 100000000
    t(7, 4, 20) = transfer(-1, 1.0)
  end do
end program
