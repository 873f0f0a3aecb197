! Five statistics of one array. The rate counts two passes over it. Arguments: n steps
program moments
  use harness
  implicit none
  real(dp), allocatable :: x(:)
  real(dp) :: start, lowest, highest, mean, variance, total
  integer :: n, m, steps, step, i
  n = argument(1); steps = argument(2)
  allocate (x(n))
  do i = 1, n
    x(i) = 1000 + mod(i, 10007)*0.03125d0 - mod(i, 613)*0.5d0
  end do
  total = 0
  start = now()
  do step = 1, steps
    m = n - step
    lowest = minval(x(:m))
    highest = maxval(x(:m))
    mean = sum(x(:m))/m
    variance = sum((x(:m) - mean)**2)/m
    total = total + lowest + highest + mean + variance
  end do
  call report('moments', 16d0*n*steps, 'GB/s', start)
  print *, 'Maximum', highest, maxloc(x)
  print *, 'Minimum', lowest, minloc(x)
  print *, 'Mean', mean
  print *, 'Variance', variance
  print *, 'StdDev', sqrt(variance)
  print *, 'total', total
end program
