! A callee's SAVE variable may be a constant, scratch, or state.
! RUN: %compare %s
program saving
  implicit none
  integer, parameter :: n = 3000
  integer :: a(n), i
  real(8) :: x(n)
  integer, external :: smoothed, counted, recalled
  real(8), external :: tariff
  do i = 1, n
    x(i) = tariff(i) ! parallel
  end do
  do i = 1, n
    a(i) = smoothed(i, 12) ! parallel
  end do
  print *, sum(x), sum(a)
  do i = 1, n
    a(i) = counted() ! serial: saved-state
  end do
  print *, sum(a)
  ! These calls store before they read, but the last one reads what they leave.
  do i = 1, n
    a(i) = recalled(i, .true.) ! serial: saved-state
  end do
  print *, sum(a), recalled(0, .false.)
end program

real(8) function tariff(k)
  integer :: k
  real(8) :: rate, steps(0:3)
  integer(8) :: mask = 255
  data rate/0.1/, steps(0), steps(2:3)/1.5d0, 2*4d0/, steps(1)/-1/
  tariff = rate*iand(int(k, 8), mask) + steps(mod(k, 4))
end function

integer function smoothed(k, width)
  integer :: k, width, i, last, window(20)
  save
  last = width - 1
  do i = 1, width
    window(i) = mod(k*i, 23)
  end do
  smoothed = 0
  do i = 1, last
    smoothed = smoothed + window(i)*window(i + 1)
  end do
end function

integer function counted()
  integer :: calls = 0
  calls = calls + 1
  counted = calls
end function

integer function recalled(k, refresh)
  integer :: k
  logical :: refresh
  integer, save :: memo(2)
  if (refresh) memo(1) = k
  recalled = memo(1)
end function
