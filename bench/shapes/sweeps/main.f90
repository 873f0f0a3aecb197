! Over-relaxation in place, whose fronts are narrow on a small grid.
program sweeps
  implicit none
  real(8), allocatable :: u(:, :)
  integer :: n, steps, step, i, j

  read *, n, steps
  allocate (u(0:n + 1, 0:n + 1))
  u = 0
  u(0, :) = 1
  do step = 1, steps
    do j = 1, n
      do i = 1, n
        u(i, j) = 0.4d0*(u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1)) - 0.6d0*u(i, j)
      end do
    end do
  end do
  print *, sum(u)
end program
