! gfortran calls a function even if its result is multiplied by zero.
! RUN: %compare %s
module counting
  implicit none
  integer :: calls = 0, tally(400) = 0
contains
  integer function next()
    calls = calls + 1
    tally(calls) = -tally(calls)
    next = calls
  end function
end module

program folded_calls
  use counting
  implicit none
  integer, parameter :: weight = 0
  integer :: a(400), i
  tally = tally + 5 ! parallel
  a = weight*next()
  do i = 1, 300
    a(i) = i + next()*weight
  end do
  print *, calls, sum(tally), sum(a)
end program
