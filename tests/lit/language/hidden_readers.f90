! RUN: %compare %s --foreign %S/Inputs/keeper.f90
! Values that look dead are read through a kept address, or by the next call.
module steps
  implicit none
  integer, parameter :: n = 20000
contains
  subroutine hand_over(x)
    real :: x(n)
    call keep(x, n)
  end subroutine

  subroutine relax(u, first)
    real, intent(inout) :: u(n)
    logical, intent(in) :: first
    real :: weights(n)
    if (first) then
      weights = u + 1 ! parallel
      u = 2*weights
    else
      u = u + weights
    end if
  end subroutine

  real function tabulated(i, first)
    integer, intent(in) :: i
    logical, intent(in) :: first
    real :: table(n)
    integer :: k
    if (first) then
      do k = 1, n
        table(k) = k
      end do
    end if
    tabulated = table(i)
  end function

  real function with_scratch(i)
    integer, intent(in) :: i
    real :: scratch(n)
    integer :: k
    do k = 1, 40
      scratch(k) = i + k
    end do
    with_scratch = sum(scratch(:40))
  end function
end module

program hidden_readers
  use steps
  implicit none
  real, external :: kept_value
  real :: x(n), u(n)
  integer :: i
  call hand_over(x)
  do i = 1, n
    x(i) = i ! parallel
  end do
  do i = 1, n
    u(i) = 3*x(i)
  end do
  print *, kept_value(5), u(5)
  call relax(u, .true.)
  call relax(u, .false.)
  print *, u(5), tabulated(1, .true.)
  do i = 1, n
    u(i) = tabulated(i, .false.)
  end do
  print *, u(5)
  do i = 1, n
    u(i) = with_scratch(i) ! parallel
  end do
  print *, u(5)
end program
