! Transformational intrinsics chained in array expressions. Arguments: n steps
program dense
  use harness
  implicit none
  real(dp), allocatable :: a(:, :), b(:, :), kept(:), running(:)
  real(dp) :: start
  integer :: n, steps, step, i, j
  n = argument(1); steps = argument(2)
  allocate (a(n, n), b(n, n))
  do concurrent(j=1:n, i=1:n)
    a(i, j) = 1 + mod(3*i + 5*j, 23)
    b(i, j) = 1 + mod(7*i + j, 19)
  end do
  a = a/spread(sum(a, dim=2), 2, n)
  start = now()
  do step = 1, steps
    b = 0.5d0*b + 0.125d0*(cshift(b, 1, 1) + cshift(b, -1, 1) + eoshift(b, 1, 1d0, 2) + transpose(b))
  end do
  call report('shifts', 16d0*n*n*steps, 'GB/s', start)
  kept = pack(b, a > 1d0/n)
  allocate (running(0:size(kept)))
  running(0) = 0
  do i = 1, size(kept)
    running(i) = running(i - 1) + kept(i)
  end do
  b = matmul(a, b)
  start = now()
  do step = 1, steps
    b = matmul(a, b)
  end do
  call report('matmul', 2d0*n*n*n*steps, 'GFlop/s', start)
  print *, 'kept', size(kept), running(size(kept)/2), running(size(kept))
  print *, 'sum', sum(b), any(b < 0), all(a > 0)
end program
