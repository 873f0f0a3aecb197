! Seeded random numbers, masks and a histogram. Arguments: n steps
program montecarlo
  use harness
  implicit none
  real(dp), allocatable :: x(:), y(:)
  integer, allocatable :: seed(:)
  integer(int64) :: inside, bins(16)
  real(dp) :: start, u, v, area
  integer :: n, steps, step, i, b, words
  n = argument(1); steps = argument(2)
  call random_seed(size=words)
  seed = [(104729*i + 7, i=1, words)]
  call random_seed(put=seed)
  allocate (x(n), y(n))
  call random_number(x)
  start = now()
  do step = 1, steps
    call random_number(y)
  end do
  call report('random', 1d0*n*steps, 'GRand/s', start)
  inside = count(x*x + y*y < 1)
  where (x > y)
    x = x - y
  elsewhere
    x = y - x
  end where
  bins = 0
  start = now()
  do step = 1, steps
    do i = 1, n
      b = 1 + int(16*x(i))
      bins(b) = bins(b) + 1
    end do
  end do
  call report('histogram', 8d0*n*steps, 'GB/s', start)
  area = 0
  do i = 1, n
    call random_number(u)
    call random_number(v)
    area = area + exp(-u*v)
  end do
  call random_number(u)
  print *, 'inside', inside
  print '(a,16(1x,i0))', 'bins', bins
  print *, 'area', area/n
  print *, 'next', u
end program
