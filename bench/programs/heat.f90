! Heat flow in a box with insulated walls: a 7-point stencil. Arguments: n steps
program heat
  use harness
  implicit none
  real(dp), allocatable :: u(:, :, :), next(:, :, :), spare(:, :, :)
  real(dp) :: start
  integer :: n, steps, step, i, j, k
  n = argument(1); steps = argument(2)
  allocate (u(0:n + 1, 0:n + 1, 0:n + 1))
  do k = 0, n + 1
    do j = 0, n + 1
      do i = 0, n + 1
        u(i, j, k) = 2 + sin(0.3d0*i)*cos(0.2d0*j) + real(k, dp)/n
      end do
    end do
  end do
  next = u
  start = now()
  do step = 1, steps
    do k = 1, n
      do j = 1, n
        do i = 1, n
          next(i, j, k) = 0.4d0*u(i, j, k) + 0.1d0*(u(i - 1, j, k) + u(i + 1, j, k) &
                          + u(i, j - 1, k) + u(i, j + 1, k) + u(i, j, k - 1) + u(i, j, k + 1))
        end do
      end do
    end do
    next(0, :, :) = next(1, :, :); next(n + 1, :, :) = next(n, :, :)
    next(:, 0, :) = next(:, 1, :); next(:, n + 1, :) = next(:, n, :)
    next(:, :, 0) = next(:, :, 1); next(:, :, n + 1) = next(:, :, n)
    call move_alloc(u, spare); call move_alloc(next, u); call move_alloc(spare, next)
    if (mod(step, 10) == 0) print *, 'probe', step, u(n/2, n/2, n/2)
  end do
  call report('stencil', 16d0*n*n*n*steps, 'GB/s', start)
  print *, 'heat', sum(u(1:n, 1:n, 1:n))
  print *, 'change', maxval(abs(u - next))
end program
