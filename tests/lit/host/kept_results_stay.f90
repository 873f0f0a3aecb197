! The results that a region reads in place of calls do not pass through the host.
! RUN: %compare %s
! MOVES-AT-MOST: 2000
module operators
  implicit none
  type state
    real, allocatable :: x(:)
  end type
contains
  pure type(state) function squared(s)
    type(state), intent(in) :: s
    squared%x = s%x**2
  end function
  pure function smoothed(s) result(y)
    type(state), intent(in) :: s
    real :: y(size(s%x))
    y = (s%x + cshift(s%x, 1))/2
  end function
  function counted(s, calls) result(y)
    type(state), intent(in) :: s
    integer, intent(inout) :: calls
    real :: y(size(s%x))
    calls = calls + 1
    print *, 'call', calls
    y = s%x*calls
  end function
end module

program kept_results_stay
  use operators
  implicit none
  type(state) :: s
  real, allocatable :: copy(:)
  integer :: i, step, calls = 0
  allocate (s%x(100000))
  do i = 1, size(s%x)
    s%x(i) = mod(i, 4)/4. ! parallel
  end do
  do step = 1, 3
    s%x = s%x/2 + smoothed(squared(s))/4 ! device
    copy = counted(s, calls) ! device
  end do
  print *, maxval(copy), calls
  print *, maxval(smoothed(squared(s)) - s%x) ! device
end program
