! Each step makes four small launches, from two files and with a changing scalar. They soon go as one.
! RUN: %compare %S/Inputs/edges.f90 %s
! LAUNCHES-AT-MOST: 1000
program repeated_launches
  implicit none
  integer, parameter :: n = 100
  integer :: u(0:n + 1, 0:n + 1), v(n, n), step, i, j, seen
  u = 1
  seen = 0
  do step = 1, 600
    call set_edges(u, n, step)
    do j = 1, n
      do i = 1, n
        v(i, j) = mod(u(i - 1, j) + 3*u(i + 1, j) + 5*u(i, j - 1) + 7*u(i, j + 1) + u(i, j), 1009) ! parallel
      end do
    end do
    call take_interior(u, v, n)
    seen = mod(3*seen + u(1 + mod(step, n), 2), 100003)
  end do
  print *, seen, sum(u)
end program
