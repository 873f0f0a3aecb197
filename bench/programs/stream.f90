! Memory bandwidth: a triad in three spellings, a dot product and a norm. Arguments: n steps
program stream
  use harness
  implicit none
  real(dp), allocatable :: a(:), b(:), c(:)
  real(dp) :: start, dot, length
  integer :: n, steps, step, i
  n = argument(1); steps = argument(2)
  allocate (a(n), b(n), c(n))
  do i = 1, n
    a(i) = 0
    b(i) = 1 + mod(i, 17)/17d0
    c(i) = 2 - mod(i, 29)/29d0
  end do
  start = now()
  do step = 1, steps
    a = b + 0.25d0*c
  end do
  call report('triad-array', 24d0*n*steps, 'GB/s', start)
  start = now()
  do step = 1, steps
    do i = 1, n
      b(i) = 0.5d0*b(i) + 0.25d0*a(i)
    end do
  end do
  call report('triad-do', 24d0*n*steps, 'GB/s', start)
  start = now()
  do step = 1, steps
    do concurrent(i=1:n)
      c(i) = 0.5d0*c(i) + 0.25d0*b(i)
    end do
  end do
  call report('triad-concurrent', 24d0*n*steps, 'GB/s', start)
  dot = 0
  start = now()
  do step = 1, steps
    dot = dot + dot_product(a(step:), b(step:))
  end do
  call report('dot', 16d0*n*steps, 'GB/s', start)
  length = 0
  start = now()
  do step = 1, steps
    length = length + norm2(c(step:))
  end do
  call report('norm', 8d0*n*steps, 'GB/s', start)
  print *, 'dot', dot
  print *, 'norm', length
  print *, 'last', a(n), b(n), c(n)
end program
