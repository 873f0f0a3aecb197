! Arithmetic rate: generations of the logistic map, in its stable range. Arguments: n generations
program logistic
  use harness
  implicit none
  real, allocatable :: x(:), r(:)
  real :: v
  real(dp) :: start
  integer :: n, generations, i, g
  n = argument(1); generations = argument(2)
  allocate (x(n), r(n))
  do i = 1, n
    x(i) = 0.1 + 0.8*mod(i, 1009)/1009.0
    r(i) = 2.1 + 0.7*mod(i, 499)/499.0
  end do
  start = now()
  do i = 1, n
    v = x(i)
    do g = 1, generations
      v = r(i)*v*(1 - v)
    end do
    x(i) = v
  end do
  call report('logistic', 3d0*n*generations, 'GFlop/s', start)
  print *, 'mean', sum(real(x, dp))/n
end program
