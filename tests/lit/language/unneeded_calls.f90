! A function whose value is not needed is called as often as in gfortran's build.
! RUN: %compare %s
program unneeded_calls
  implicit none
  integer, parameter :: n = 1000
  integer :: k(n), i, calls
  calls = 0
  do i = 1, n
    k(i) = size(three())
  end do
  print *, calls
  do i = 1, n
    k(i) = 1**one()
  end do
  print *, calls
  do i = 1, n
    k(i) = 2**one()
  end do
  print *, calls
  do i = 1, n
    k(i) = one()**0 + iand(one(), 0)
  end do
  print *, calls
  do i = 1, n
    k(i) = 2**silent(i) + size(k) ! parallel
  end do
  print *, sum(k)
contains
  function three()
    integer :: three(3)
    calls = calls + 1
    three = 1
  end function

  integer function one()
    calls = calls + 1
    one = 1
  end function

  pure integer function silent(i)
    integer, intent(in) :: i
    silent = mod(i, 5)
  end function
end program
