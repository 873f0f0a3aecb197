! An element that serves as a temporary becomes a scalar. As an inner loop's bound it differs between lanes.
! RUN: %compare %s
program lockstep_bounds
  implicit none
  integer, parameter :: n = 500
  integer :: a(n), steps(2), i, k, v
  a = [(mod(7*i, 50), i = 1, n)]
  do i = 1, n ! parallel
    steps(1) = a(i) + 40
    v = i
    do k = 1, steps(1)
      v = mod(3*v + k, 1009)
    end do
    a(i) = v
  end do
  print *, sum(a)
end program
