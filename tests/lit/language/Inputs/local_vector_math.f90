program local_vector_math
  implicit none
  real, allocatable :: x(:)
  real :: t
  integer :: i
  allocate (x(4000 + command_argument_count()), source=0.0)
  x = exp(x)
  do concurrent(i=1:size(x)) local(t)
    t = 2*x(i)
    x(i) = t
  end do
  print *, nint(sum(x))
end program
