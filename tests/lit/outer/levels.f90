! A loop over levels turns inside out only if its columns never meet.
! RUN: %compare %s
program levels
  implicit none
  integer, parameter :: n = 500, depth = 40
  integer :: p(n + 1, 0:depth), s(n + 1), i, k, edge
  p = 3
  s = 0
  do k = 1, depth
    edge = 2*k ! parallel
    do i = 1, n
      s(i) = p(i, k - 1) + edge + i
    end do
    do i = 1, n - 1
      p(i, k) = mod(s(i), 101)
    end do
  end do
  print *, sum(p), sum(s)
  do k = 1, depth
    edge = 3*k ! serial: dependence
    s(1:n) = p(1:n, k - 1) + edge
    p(1:n, k) = mod(s(2:n + 1), 101)
  end do
  print *, sum(p), sum(s)
  do k = 1, depth
    edge = p(1, k - 1) ! serial: dependence
    s(1:n) = p(1:n, k - 1) + edge
    p(1:n, k) = mod(s(1:n), 101)
  end do
  print *, sum(p), sum(s)
end program
