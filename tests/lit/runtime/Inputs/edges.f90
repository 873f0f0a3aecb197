subroutine set_edges(u, n, step)
  implicit none
  integer :: n, step, u(0:n + 1, 0:n + 1), i
  do i = 1, n
    u(i, 0) = step + i
  end do
  do i = 1, n
    u(0, i) = u(n, i) + u(i, 0)
  end do
end subroutine

subroutine take_interior(u, v, n)
  implicit none
  integer :: n, u(0:n + 1, 0:n + 1), v(n, n)
  u(1:n, 1:n) = v
end subroutine
